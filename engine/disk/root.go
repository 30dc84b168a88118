package disk

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/rules/fspath"
)

// A Root is the top folder of a project, with its links followed. Whoever made
// the project chose where its links lead, so nothing done through a Root changes
// a file outside it, or one of git's own.
type Root string

// Anywhere is the Root for the person's own files, whose links they made themselves.
const Anywhere Root = ""

// RootOf returns the Root of the repository that holds dir or, outside any, of dir.
func RootOf(dir string) Root {
	dir = fspath.Real(dir)
	return Root(cmp.Or(fspath.Repository(dir), dir))
}

// For returns the Root for a path that may be the person's own: Anywhere if it is
// spelled as one outside r or among their settings, and otherwise r.
func (r Root) For(path string) Root {
	if !fspath.Within(string(r), path) || fspath.Within(fspath.ConfigHome(), path) {
		return Anywhere
	}
	return r
}

// Resolve returns the file that a write to path would reach, or says why it may not.
func (r Root) Resolve(path string) (string, error) {
	target := fspath.Written(path)
	isGits := func(name string) bool { return strings.EqualFold(name, ".git") }
	parts := strings.Split(fspath.Relative(string(r), target), "/")
	if r == Anywhere || fspath.Within(string(r), target) && !slices.ContainsFunc(parts, isGits) {
		return target, nil
	}
	if target == path {
		return "", fmt.Errorf("%s is not among the project's files, so it was not changed", path)
	}
	return "", fmt.Errorf("%s is a link to %s, which is not among the project's files, so it was not changed",
		fspath.Relative(string(r), path), target)
}

// Write replaces or makes a file, durably. It keeps the file's mode, keeps
// symbolic and hard links to it, and makes missing folders.
func (r Root) Write(path string, data []byte) error {
	return r.write(path, replacement{data: data, mode: 0o644, durable: true})
}

// ErrChanged is why Replace left a file alone.
var ErrChanged = errors.New("it changed meanwhile")

// Replace is Write for a file that must still hold old. It gives way to a save
// that another program makes while it writes.
func (r Root) Replace(path string, old, data []byte) error {
	return r.write(path, replacement{data: data, mode: 0o644, durable: true, expects: true, expected: old})
}

// Remove deletes a file. If that is a link, it deletes the link.
func (r Root) Remove(path string) error {
	parent, err := r.Resolve(filepath.Dir(path))
	if err != nil {
		return err
	}
	folder, err := r.open(parent)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Remove(filepath.Base(path))
}

// open goes through os.Root, so a link that is planted after Resolve leads nowhere either.
func (r Root) open(folder string) (*os.Root, error) {
	if r == Anywhere {
		return os.OpenRoot(folder)
	}
	top, err := os.OpenRoot(string(r))
	if err != nil {
		return nil, err
	}
	defer top.Close()
	return top.OpenRoot(r.below(folder))
}

func (r Root) makeFolder(folder string, mode os.FileMode) error {
	if r == Anywhere {
		return os.MkdirAll(folder, mode)
	}
	top, err := os.OpenRoot(string(r))
	if err != nil {
		return err
	}
	defer top.Close()
	return top.MkdirAll(r.below(folder), mode)
}

func (r Root) below(path string) string { return cmp.Or(fspath.Relative(string(r), path), ".") }
