// Package disk writes files so that a crash or a full disk leaves the old
// content or the new, never a part of either.
package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"kelpie/rules"
)

// Write replaces or makes one of the user's files, durably. It keeps the
// file's mode, writes through a symbolic link and makes missing folders.
func Write(path string, data []byte) error {
	return replace(rules.RealPath(path), data, 0o644, true)
}

// WritePrivate replaces or makes a file of state or cache, which only the user
// may read. It does not wait for the disk, since hooks call it: after a power
// cut, a reader may find the file empty.
func WritePrivate(path string, data []byte) error { return replace(path, data, 0o600, false) }

func replace(path string, data []byte, mode fs.FileMode, durable bool) (err error) {
	folder := filepath.Dir(path)
	temporary, err := os.CreateTemp(folder, ".kelpie-*.tmp")
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(folder, mode|mode>>2&0o111); err == nil {
			temporary, err = os.CreateTemp(folder, ".kelpie-*.tmp")
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	_, err = temporary.Write(data)
	if durable {
		if old, missing := os.Stat(path); missing == nil {
			mode = old.Mode()
			keepOwner(temporary, old)
		}
		err = errors.Join(err, temporary.Chmod(mode), temporary.Sync())
	}
	if err = errors.Join(err, temporary.Close()); err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
