// Package disk writes files so that a crash or a full disk leaves the old
// content or the new, never a part of either. A project's files are written
// through its Root, which no link leads out of.
package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// Write is Root.Write for one of the person's own files.
func Write(path string, data []byte) error { return Anywhere.Write(path, data) }

// WritePrivate replaces or makes a file of state or cache, which only the user
// may read. It does not wait for the disk, since hooks call it: after a power
// cut, a reader may find the file empty.
func WritePrivate(path string, data []byte) error {
	return Anywhere.replace(path, replacement{data: data, mode: 0o600})
}

// A replacement is what is to take a file's place.
type replacement struct {
	data     []byte
	mode     fs.FileMode // for a new file
	durable  bool
	expects  bool // the file must hold expected
	expected []byte

	folder *os.Root
	name   string // in folder
}

func (r Root) write(path string, next replacement) error {
	path, err := r.Resolve(path)
	if err != nil {
		return err
	}
	for {
		if err := r.replace(path, next); !errors.Is(err, errSwept) {
			return err
		}
	}
}

func (r Root) replace(path string, next replacement) (err error) {
	parent := filepath.Dir(path)
	next.name = filepath.Base(path)
	if next.folder, err = r.open(parent); errors.Is(err, fs.ErrNotExist) && !next.expects {
		if err = r.makeFolder(parent, next.mode|next.mode>>2&0o111); err == nil {
			next.folder, err = r.open(parent)
		}
	}
	if err == nil {
		defer next.folder.Close()
		if next.durable {
			sweep(parent, next.folder)
		}
		err = next.write()
	}
	if err != nil && !errors.Is(err, ErrChanged) {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return err
}

const temporaryPrefix, temporarySuffix = ".kelpie-", ".tmp"

var (
	swept    sync.Map // of folders
	errSwept = errors.New("its temporary file was removed")
)

// sweep removes what killed writers left in a folder. A writer that is alive
// starts again, and gets through, since a process sweeps a folder only once.
func sweep(path string, folder *os.Root) {
	once, _ := swept.LoadOrStore(path, new(sync.Once))
	if once, ok := once.(*sync.Once); ok {
		once.Do(func() {
			entries, _ := os.ReadDir(path) // the write reports a folder that is at fault
			for _, entry := range entries {
				if strings.HasPrefix(entry.Name(), temporaryPrefix) &&
					strings.HasSuffix(entry.Name(), temporarySuffix) {
					_ = folder.Remove(entry.Name())
				}
			}
		})
	}
}

func (r *replacement) write() (err error) {
	temporary := temporaryPrefix + strconv.FormatUint(rand.Uint64(), 36) + temporarySuffix
	file, err := r.folder.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(r.data)
	linked := false
	if r.durable {
		if old, missing := r.folder.Stat(r.name); missing == nil {
			r.mode, linked = old.Mode(), hasHardLinks(old)
			keepOwner(file, old)
		}
		err = errors.Join(err, file.Chmod(r.mode), file.Sync())
	}
	switch err = errors.Join(err, file.Close()); {
	case err != nil:
	case !r.isExpected(r.name):
		err = ErrChanged
	case linked:
		if err = r.rename(temporary, r.name+".kelpie-new"); err == nil {
			return r.overwrite(r.name + ".kelpie-new")
		}
	case r.expects && exchange(r.folder, temporary, r.name) == nil:
		err = r.review(temporary)
	default:
		if err = r.rename(temporary, r.name); err == nil {
			return nil
		}
	}
	_ = r.folder.Remove(temporary)
	return err
}

func (r *replacement) rename(temporary, name string) error {
	err := r.folder.Rename(temporary, name)
	if errors.Is(err, fs.ErrNotExist) {
		return errSwept
	}
	return err
}

// review looks at the file that an exchange displaced, and puts it back if a
// save came between the last look and the exchange.
func (r *replacement) review(displaced string) error {
	if r.isExpected(displaced) || r.folder.Rename(displaced, r.name) != nil {
		return nil
	}
	return ErrChanged
}

func (r *replacement) isExpected(name string) bool {
	if !r.expects {
		return true
	}
	if info, err := r.folder.Lstat(
		name,
	); err != nil || !info.Mode().IsRegular() ||
		info.Size() != int64(len(r.expected)) {
		return false
	}
	now, err := r.folder.ReadFile(name)
	return err == nil && bytes.Equal(now, r.expected)
}

// overwrite writes in place, since a rename would part a file from its hard
// links. The whole new text is on disk in backup until that is done.
func (r *replacement) overwrite(backup string) error {
	file, err := r.folder.OpenFile(r.name, os.O_WRONLY, 0)
	if err != nil {
		return errors.Join(err, r.folder.Remove(backup))
	}
	defer file.Close()
	// The file grows first, so that a full disk is met while the old text is whole.
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil && size < int64(len(r.data)) {
		if _, err = file.Write(r.data[size:]); err != nil {
			err = errors.Join(err, file.Truncate(size))
		}
	}
	if err != nil {
		return errors.Join(err, r.folder.Remove(backup))
	}
	_, err = file.WriteAt(r.data, 0)
	if err = errors.Join(err, file.Truncate(int64(len(r.data))), file.Sync()); err != nil {
		return fmt.Errorf("its new text is in %s: %w", backup, err)
	}
	return r.folder.Remove(backup)
}
