package rules

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// indexed returns the paths in a work tree's index that lie at, above or below
// name. Hooks ask this, so it starts no git.
func indexed(repo, name string) (paths []string, err error) {
	own, common := GitFolders(repo)
	hashSize := 20
	if config, _ := ReadFile(filepath.Join(common, "config"), 1<<20, ""); namesSHA256(string(config)) {
		hashSize = 32
	}
	files, _ := os.ReadDir(own) // without a git folder, nothing is tracked
	for _, file := range files {
		if file.Name() == "index" || strings.HasPrefix(file.Name(), "sharedindex.") { // a split index is in two parts
			found, fault := scanIndex(filepath.Join(own, file.Name()), hashSize, name)
			paths, err = append(paths, found...), errors.Join(err, fault)
		}
	}
	return paths, err
}

func namesSHA256(config string) bool {
	return strings.Contains(strings.Join(strings.Fields(strings.ToLower(config)), ""), "objectformat=sha256")
}

// scanIndex reads the format of gitformat-index(5), versions 2 to 4. Entries are
// sorted, so it stops once no spelling of name can follow.
func scanIndex(file string, hashSize int, name string) (paths []string, err error) {
	opened, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	in, fixed := bufio.NewReaderSize(opened, 16<<10), make([]byte, 40+hashSize+2)
	if _, err := io.ReadFull(in, fixed[:12]); err != nil {
		return nil, err
	}
	version, count := binary.BigEndian.Uint32(fixed[4:]), binary.BigEndian.Uint32(fixed[8:])
	if string(fixed[:4]) != "DIRC" || version < 2 || version > 4 {
		return nil, errors.ErrUnsupported
	}
	path, wanted := []byte{}, []byte(name)
	for range count {
		size, err := io.ReadFull(in, fixed)
		if err == nil && fixed[size-2]&0x40 != 0 { // extended flags
			_, err = in.Discard(2)
			size += 2
		}
		dropped := len(path)
		if version == 4 {
			dropped = indexNumber(in)
		}
		rest, cut := in.ReadSlice(0)
		if err != nil || cut != nil || dropped < 0 || dropped > len(path) {
			return nil, io.ErrUnexpectedEOF
		}
		path = append(path[:len(path)-dropped], rest[:len(rest)-1]...)
		if version < 4 {
			_, _ = in.Discard(-(size + len(rest)) & 7) // the next read fails if this did
		}
		if strings.HasPrefix(name, ".") && len(path) > 0 && path[0] > '.' {
			break
		}
		if name == "" || related(path, wanted) {
			paths = append(paths, string(path))
		}
	}
	return paths, nil
}

// related reports whether one slash-separated path is the other or lies below
// it, on a file system that ignores letter case.
func related(a, b []byte) bool {
	for same := true; same; {
		var first, other []byte
		first, a, _ = bytes.Cut(a, []byte("/"))
		other, b, _ = bytes.Cut(b, []byte("/"))
		if same = bytes.EqualFold(first, other); len(a) == 0 || len(b) == 0 {
			return same
		}
	}
	return false
}

// indexNumber reads git's variable-width integer.
func indexNumber(in *bufio.Reader) (number int) {
	for {
		digit, _ := in.ReadByte() // zero at the end, where the next read fails
		if number |= int(digit & 0x7f); digit < 0x80 {
			return number
		}
		number = (number + 1) << 7
	}
}
