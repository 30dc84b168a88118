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
// file's mode, keeps symbolic and hard links to it, and makes missing folders.
func Write(path string, data []byte) error {
	return replace(rules.WrittenPath(path), data, 0o644, true)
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
	linked := false
	if durable {
		if old, missing := os.Stat(path); missing == nil {
			mode, linked = old.Mode(), hasHardLinks(old)
			keepOwner(temporary, old)
		}
		err = errors.Join(err, temporary.Chmod(mode), temporary.Sync())
	}
	if err = errors.Join(err, temporary.Close()); err == nil && linked {
		return overwrite(path, data, temporary.Name())
	} else if err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
		return fmt.Errorf("cannot write %s: %w", path, err)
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
	_, err = file.Write(data)
	if err = errors.Join(err, file.Truncate(int64(len(data))), file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("cannot write %s, whose new text is in %s: %w", path, backup, err)
	}
	return os.Remove(backup)
}
