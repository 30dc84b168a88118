// Package disk writes files so that a crash or a full disk leaves the old
// content or the new, never a part of either.
package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"kelpie/rules/fspath"
)

// Write replaces or makes one of the user's files, durably. It keeps the
// file's mode, keeps symbolic and hard links to it, and makes missing folders.
func Write(path string, data []byte) error {
	path = fspath.Written(path)
	sweep(filepath.Dir(path))
	for {
		if err := replace(path, data, 0o644, true); !errors.Is(err, errSwept) {
			return err
		}
	}
}

const temporaryName = ".kelpie-*.tmp"

var (
	swept    sync.Map // of folders
	errSwept = errors.New("its temporary file was removed")
)

// sweep removes what killed writers left in a folder. A writer that is alive
// starts again, and gets through, since a process sweeps a folder only once.
func sweep(folder string) {
	once, _ := swept.LoadOrStore(folder, sync.OnceFunc(func() {
		entries, _ := os.ReadDir(folder) // the write reports a folder that is at fault
		for _, entry := range entries {
			if left, _ := filepath.Match(temporaryName, entry.Name()); left {
				_ = os.Remove(filepath.Join(folder, entry.Name()))
			}
		}
	}))
	if once, ok := once.(func()); ok {
		once()
	}
}

// WritePrivate replaces or makes a file of state or cache, which only the user
// may read. It does not wait for the disk, since hooks call it: after a power
// cut, a reader may find the file empty.
func WritePrivate(path string, data []byte) error { return replace(path, data, 0o600, false) }

func replace(path string, data []byte, mode fs.FileMode, durable bool) (err error) {
	folder := filepath.Dir(path)
	temporary, err := os.CreateTemp(folder, temporaryName)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(folder, mode|mode>>2&0o111); err == nil {
			temporary, err = os.CreateTemp(folder, temporaryName)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	_, err = temporary.Write(data)
	linked := false
	if durable {
		if old, missing := os.Stat(path); missing == nil {
			mode, linked = old.Mode(), hasHardLinks(old)
			keepOwner(temporary, old)
		}
		err = errors.Join(err, temporary.Chmod(mode), temporary.Sync())
	}
	target := path
	if linked {
		target += ".kelpie-new"
	}
	if err = errors.Join(err, temporary.Close()); err == nil {
		if err = os.Rename(temporary.Name(), target); errors.Is(err, fs.ErrNotExist) {
			err = errSwept
		}
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if linked {
		return overwrite(path, data, target)
	}
	return nil
}

// overwrite writes in place, since a rename would part a file from its hard
// links. The whole new text is on disk in backup until that is done.
func overwrite(path string, data []byte, backup string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return errors.Join(err, os.Remove(backup))
	}
	defer file.Close()
	// The file grows first, so that a full disk is met while the old text is whole.
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil && size < int64(len(data)) {
		if _, err = file.Write(data[size:]); err != nil {
			err = errors.Join(err, file.Truncate(size))
		}
	}
	if err != nil {
		return errors.Join(err, os.Remove(backup))
	}
	_, err = file.WriteAt(data, 0)
	if err = errors.Join(err, file.Truncate(int64(len(data))), file.Sync()); err != nil {
		return fmt.Errorf("cannot write %s, whose new text is in %s: %w", path, backup, err)
	}
	return os.Remove(backup)
}
