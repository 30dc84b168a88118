package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"kelpie/engine/memo"
	"kelpie/engine/process"
	"kelpie/engine/secret"
	"kelpie/engine/store"
	"kelpie/rules/fspath"
	"kelpie/rules/linter"
)

// Past these, a project is not copied.
const (
	MaxCopyFiles = 20_000
	maxCopyBytes = 512 << 20
)

// A scratch is a private folder that is gone when kelpie ends, however it ends.
type scratch struct {
	path    string
	release func()
}

// newScratch prefers the user's cache to the shared temporary folder, since tools
// look for settings in every folder above them. It clears what a power cut left.
// Tools' caches go by paths, so one use gets the same folder again unless another run has it.
func newScratch(use ...string) (*scratch, error) {
	store.Copies.Prune(nil)
	path := store.Copies.Path(memo.KeyOf(use...).String()[:16])
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Mkdir(path, 0o700))
	if err != nil {
		path, err = store.Copies.NewFolder("")
	}
	if err != nil {
		if path, err = os.MkdirTemp("", "kelpie-copy-"); err != nil {
			return nil, err
		}
	}
	return &scratch{fspath.Real(path), process.RemoveAtExit(path)}, nil
}

func (s *scratch) remove() {
	_ = os.RemoveAll(s.path)
	s.release()
}

// A replica is a copy of a project with other text in some of its files. It lets
// a tool see an older or a staged version, with the settings and neighbours that
// it needs. A nil one stands for the project itself.
type replica struct {
	*scratch
	from, to string
	layout   *Layout
	linter   *linter.Linter  // if kelpie knows what the tool reads
	checked  map[string]bool // the files that the tool is run for
	room     atomic.Int64    // in bytes
	lacks    atomic.Bool     // some file of the project
}

// newReplica copies the files that the jobs may need. Installed dependencies are
// linked. Nothing else is, so that a tool's output cannot land in the real project.
func newReplica(ctx context.Context, jobs []Job, texts map[string][]byte) (*replica, error) {
	layout := jobs[0].Layout
	r := &replica{from: layout.Top, layout: layout, linter: jobs[0].Linter, checked: map[string]bool{}}
	for _, j := range jobs {
		for _, path := range j.Files {
			r.checked[path] = true
		}
	}
	files := slices.DeleteFunc(slices.Clone(layout.Files()), func(path string) bool {
		_, isReplaced := texts[path]
		return isReplaced || !r.needs(path, jobs[0].named)
	})
	if len(files) > MaxCopyFiles {
		return nil, fmt.Errorf("the project has more than %d files, which is too many to copy", MaxCopyFiles)
	}
	var err error
	if r.scratch, err = newScratch(r.from, jobs[0].Script.Linter, jobs[0].Script.String()); err != nil {
		return nil, err
	}
	r.to = filepath.Join(r.path, filepath.Base(r.from))
	r.room.Store(maxCopyBytes)
	if err := r.fill(ctx, files, texts, jobs[0].named); err != nil {
		r.remove()
		return nil, err
	}
	return r, nil
}

func (r *replica) remove() {
	if r != nil {
		r.scratch.remove()
	}
}

// inside returns where the copy keeps one of the project's files.
func (r *replica) inside(path string) string {
	if r == nil || !fspath.Within(r.from, path) {
		return path
	}
	return r.to + path[len(r.from):]
}

// outside puts the project's own paths back into a text.
func (r *replica) outside(text string) string {
	if r == nil {
		return text
	}
	return strings.ReplaceAll(text, r.to, r.from)
}

// env keeps a tool in the copy from the project's own code and builds.
func (r *replica) env(j Job) []string {
	env := []string{"CARGO_TARGET_DIR=" + filepath.Join(r.to, "target")} // any script may run cargo
	if installs := r.layout.editableInstalls(j.Dir); installs != nil {
		for i, folder := range installs {
			installs[i] = r.inside(folder)
		}
		installs = append(installs, filepath.SplitList(os.Getenv("PYTHONPATH"))...)
		env = append(env, "PYTHONPATH="+strings.Join(installs, string(os.PathListSeparator)))
	}
	if j.Linter != nil {
		env = append(env, fill(j.Linter.CopyEnv, "{cache}", j.cache(j.Linter.Name+" in a copy"))...)
	}
	return env
}

// needs leaves out credentials, unless they are what is checked, and whatever a named linter does not read.
func (r *replica) needs(path string, named bool) bool {
	if r.checked[path] {
		return true
	}
	return (!named || r.linter.Reads == nil || r.reads(filepath.Base(path))) &&
		!secret.Named(fspath.Relative(r.from, path))
}

func (r *replica) reads(name string) bool {
	return r.linter.Files.Match(name) || r.linter.Reads.Match(name)
}

func (r *replica) fill(ctx context.Context, files []string, texts map[string][]byte, named bool) error {
	folders := map[string]bool{}
	makeFolder := func(path string) error {
		if folders[filepath.Dir(path)] {
			return nil
		}
		for _, folder := range r.layout.upward(filepath.Dir(path)) {
			folders[folder] = true
		}
		return os.MkdirAll(filepath.Dir(r.inside(path)), 0o700)
	}
	for path, text := range texts {
		if text == nil || !fspath.Within(r.from, path) || !r.needs(path, named) ||
			!r.checked[path] && secret.Holds(text) {
			continue
		}
		mode := fs.FileMode(0o600)
		if info, err := os.Stat(path); err == nil {
			mode |= info.Mode().Perm()
		}
		if err := errors.Join(makeFolder(path), os.WriteFile(r.inside(path), text, mode)); err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, path := range files {
		if err := errors.Join(ctx.Err(), makeFolder(path)); err != nil {
			group.Go(func() error { return err })
			break
		}
		group.Go(func() error { return r.copyFile(path, r.inside(path)) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	neighbours := neighbours{replica: r, texts: texts, folders: folders, left: maxIgnored}
	for folder := range folders {
		neighbours.bring(folder)
	}
	if !named {
		r.lendHistory()
	}
	return nil
}

// copyFile passes over a file that has gone or cannot be read, as a tool would.
func (r *replica) copyFile(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // see above
	}
	if r.room.Add(-info.Size()) < 0 {
		return fmt.Errorf("the project is over %d MiB, which is too large to copy", maxCopyBytes>>20)
	}
	text, err := os.ReadFile(from)
	if err != nil || !r.checked[from] && secret.Holds(text) {
		r.lacks.Store(true)
		return nil //nolint:nilerr // see above
	}
	return os.WriteFile(to, text, info.Mode().Perm()|0o600)
}

// lendHistory makes the copy a repository that borrows the project's objects, so
// that "git grep" works in it and nothing that git does there reaches the real one.
func (r *replica) lendHistory() {
	if fspath.Repository(r.from) != r.from {
		return
	}
	own, common := fspath.GitFolders(r.from)
	history := filepath.Join(r.to, ".git")
	// Where a step fails, git fails in the copy and says so.
	info := filepath.Join(history, "objects", "info")
	_ = os.MkdirAll(info, 0o700)
	_ = os.WriteFile(filepath.Join(info, "alternates"), []byte(filepath.Join(common, "objects")), 0o600)
	_ = os.CopyFS(filepath.Join(history, "refs"), os.DirFS(filepath.Join(common, "refs")))
	for name, folder := range map[string]string{"HEAD": own, "index": own, "packed-refs": common, "shallow": common} {
		_ = r.copyFile(filepath.Join(folder, name), filepath.Join(history, name))
	}
}
