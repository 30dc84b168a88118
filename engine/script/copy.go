package script

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/store"
	"kelpie/rules/fspath"
)

// Past these, a project is not copied.
const (
	maxCopyFiles = 20_000
	maxCopyBytes = 512 << 20
)

// A Copy is a project in a temporary folder, with other text in some of its
// files. It lets a tool see an older or a staged version, with the settings and
// neighbours that it needs, while the user's files stay as they are.
type Copy struct{ from, to string }

// NewCopy copies the files, which lie below top. Each text of replaced stands in
// for its file, and nil leaves the file out. Installed dependencies are linked.
// Nothing else is, so that a tool's output cannot land in the real project.
func NewCopy(ctx context.Context, top string, files []string, replaced map[string][]byte) (*Copy, error) {
	if len(files) > maxCopyFiles {
		return nil, fmt.Errorf("the project has more than %d files, which is too many to copy", maxCopyFiles)
	}
	temporary, err := newFolder()
	if err != nil {
		return nil, err
	}
	c := &Copy{from: top, to: filepath.Join(fspath.Real(temporary), filepath.Base(top))}
	if err := c.fill(ctx, files, replaced); err != nil {
		c.Remove()
		return nil, err
	}
	return c, nil
}

// newFolder prefers the user's cache to the shared temporary folder, since tools
// look for settings in every folder above them. It clears what killed runs left.
func newFolder() (string, error) {
	if folder, err := store.Copies.NewFolder(""); err == nil {
		return folder, nil
	}
	return os.MkdirTemp("", "kelpie-copy-")
}

// Remove deletes the copy.
func (c *Copy) Remove() { _ = os.RemoveAll(filepath.Dir(c.to)) }

// Check does a job in the copy, and gives the outcome in the project's own paths.
func (c *Copy) Check(ctx context.Context, job Job) (Outcome, error) {
	diff := job.Diff
	job.Dir, job.Top, job.Files = c.Path(job.Dir), c.to, slices.Clone(job.Files)
	for i, path := range job.Files {
		job.Files[i] = c.Path(path)
	}
	// Cargo would take what it built from the copy for a build of the project.
	job.Env = append(slices.Clip(job.Env), "CARGO_TARGET_DIR="+filepath.Join(c.to, "target"))
	if diff != nil {
		job.Diff = func(path string) string { return diff(c.outside(path)) }
	}
	if err := os.MkdirAll(job.Dir, 0o700); err != nil {
		return Outcome{}, err
	}
	outcome, err := job.Check(ctx)
	for i, report := range outcome.Reports {
		outcome.Reports[i].Path, outcome.Reports[i].Message = c.outside(report.Path), c.outside(report.Message)
	}
	outcome.Rest = c.outside(outcome.Rest)
	return outcome, err
}

// Path returns where the copy keeps one of the project's files.
func (c *Copy) Path(path string) string { return filepath.Join(c.to, fspath.Relative(c.from, path)) }

func (c *Copy) outside(text string) string { return strings.ReplaceAll(text, c.to, c.from) }

func (c *Copy) fill(ctx context.Context, files []string, replaced map[string][]byte) error {
	folders := map[string]bool{}
	makeFolder := func(path string) error {
		if folders[filepath.Dir(path)] {
			return nil
		}
		for folder := filepath.Dir(path); fspath.Within(c.from, folder) && !folders[folder]; folder = filepath.Dir(folder) {
			folders[folder] = true
		}
		return os.MkdirAll(filepath.Dir(c.Path(path)), 0o700)
	}
	for path, text := range replaced {
		if text == nil {
			continue
		}
		mode := fs.FileMode(0o600)
		if info, err := os.Stat(path); err == nil {
			mode |= info.Mode().Perm()
		}
		if err := errors.Join(makeFolder(path), os.WriteFile(c.Path(path), text, mode)); err != nil {
			return err
		}
	}
	room := int64(maxCopyBytes)
	for _, path := range files {
		if _, isReplaced := replaced[path]; !isReplaced {
			if err := errors.Join(ctx.Err(), makeFolder(path), copyFile(path, c.Path(path), &room)); err != nil {
				return err
			}
		}
	}
	for folder := range folders {
		c.link(folder)
	}
	return nil
}

// copyFile passes over a file that has gone or cannot be read, as a tool would.
func copyFile(from, to string, room *int64) error {
	info, err := os.Lstat(from)
	if err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // see above
	}
	if *room -= info.Size(); *room < 0 {
		return fmt.Errorf("the project is over %d MiB, which is too large to copy", maxCopyBytes>>20)
	}
	original, err := os.Open(from)
	if err != nil {
		return nil //nolint:nilerr // see above
	}
	defer original.Close()
	duplicate, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(duplicate, original)
	return errors.Join(err, duplicate.Close())
}

// link gives a copied folder its own links and its installed dependencies.
// Where links cannot be made, the tool fails in the copy and says so.
func (c *Copy) link(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch target := path; {
		case entry.Type() == fs.ModeSymlink:
			if target = fspath.Real(path); fspath.Within(c.from, target) {
				target = c.Path(target)
			}
			_ = os.Symlink(target, c.Path(path))
		case entry.IsDir() && slices.Contains([]string{"node_modules", ".venv", "venv", "vendor"}, entry.Name()):
			_ = os.Symlink(target, c.Path(path))
		}
	}
}
