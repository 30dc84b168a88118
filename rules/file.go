package rules

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// ReadFile reads a regular file of at most limit bytes, and never waits on a
// pipe. setting names what raises the limit. The error leaves out the path.
func ReadFile(path string, limit int, setting string) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, withoutPath(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > int64(limit):
		return nil, TooLarge(limit, setting)
	}
	return ReadAll(file, int(info.Size()), limit, setting)
}

// ReadAll is ReadFile for a stream, which is expected to hold about size bytes.
func ReadAll(stream io.Reader, size, limit int, setting string) ([]byte, error) {
	text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := text.ReadFrom(io.LimitReader(stream, int64(limit)+1)); err != nil {
		return nil, withoutPath(err)
	}
	if text.Len() > limit {
		return nil, TooLarge(limit, setting)
	}
	return text.Bytes(), nil
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// TooLarge is the refusal of input past a size limit.
func TooLarge(limit int, setting string) error {
	size := fmt.Sprintf("%d bytes", limit)
	if limit%(1<<20) == 0 {
		size = fmt.Sprintf("%d MiB", limit>>20)
	}
	return fmt.Errorf("it is over the limit of %s; raise %s in config.yml", size, setting)
}

// ConfigHome is the folder of the user's own rules, packs and settings.
func ConfigHome() string { return userFolder("XDG_CONFIG_HOME", ".config", "kelpie") }

// StateHome is the folder for trust, conversations and statistics.
func StateHome() string { return userFolder("XDG_STATE_HOME", ".local/state", "kelpie") }

// CacheHome is the folder for whatever can be worked out again.
func CacheHome() string { return userFolder("XDG_CACHE_HOME", ".cache", "kelpie") }

// userFolder follows the XDG base directory specification on every system.
// Without a home it is a path below which nothing can be read or made.
func userFolder(variable, fallback, name string) string {
	if base := os.Getenv(variable); filepath.IsAbs(base) {
		return filepath.Join(base, name)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		home = os.DevNull
	}
	return filepath.Join(home, fallback, name)
}

// MaxPath is the longest path that Linux opens. Looking above each part of a far longer one takes minutes.
const MaxPath = 4096

// RealPath makes path absolute and follows its links, as far as it exists.
// Every door names files this way, so one file has one set of rules.
func RealPath(path string) string {
	if !filepath.IsAbs(path) {
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if len(path) > MaxPath {
		return filepath.Clean(path)
	}
	parent, name := filepath.Split(path)
	if parent = trimSeparator(parent); parent == path {
		return path
	}
	return filepath.Join(RealPath(parent), name)
}

// WrittenPath is the file that a write to path would reach. Unlike RealPath, it
// also follows a link to a file that is not there yet.
func WrittenPath(path string) string {
	const maxLinks = 40
	for range maxLinks {
		path = RealPath(path)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + string(filepath.Separator) + target
		}
		path = target
	}
	return path
}

// trimSeparator drops a final separator without cleaning, which would undo a
// ".." before the link in front of it is followed.
func trimSeparator(path string) string {
	if len(path) > len(filepath.VolumeName(path))+1 {
		return path[:len(path)-1]
	}
	return path
}
