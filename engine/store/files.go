package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/lockedfile"

	"kelpie/engine/disk"
)

// inFolder makes a file's folders if create finds them missing, which spares the usual case a system call.
func inFolder[T any](folder string, create func() (T, error)) (T, error) {
	made, err := create()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(folder, 0o700); err == nil {
			return create()
		}
	}
	return made, err
}

// Open opens a file of the store, and makes it if need be.
func Open(path string, flags int) (*os.File, error) {
	return inFolder(filepath.Dir(path), func() (*os.File, error) { return os.OpenFile(path, os.O_CREATE|flags, 0o600) })
}

// NewFile makes a file with a fresh name in the area, as os.CreateTemp does.
func (a Area) NewFile(pattern string) (*os.File, error) {
	a.Prune(nil)
	return inFolder(a.Path(), func() (*os.File, error) { return os.CreateTemp(a.Path(), pattern) })
}

// NewFolder makes a folder with a fresh name in the area, as os.MkdirTemp does.
func (a Area) NewFolder(pattern string) (string, error) {
	a.Prune(nil)
	return inFolder(a.Path(), func() (string, error) { return os.MkdirTemp(a.Path(), pattern) })
}

// Lock waits for a lock on a file of the store. The system releases it if its holder dies.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	file := flock.New(path)
	_, err = inFolder(filepath.Dir(path), func() (bool, error) { return file.TryLockContext(ctx, 5*time.Millisecond) })
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return func() { _ = file.Unlock() }, nil
}

// OpenLocked opens a file of the store to read and write, once nobody else has it open so. For a lock that is held
// only for an instant, that is quicker than Lock.
func OpenLocked(path string) (*lockedfile.File, error) {
	return inFolder(filepath.Dir(path), func() (*lockedfile.File, error) {
		return lockedfile.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	})
}

// Probe says why state cannot be written, if it cannot.
func Probe() error {
	path := filepath.Join(Home(), "doctor.tmp")
	return errors.Join(disk.WritePrivate(path, nil), os.RemoveAll(path))
}
