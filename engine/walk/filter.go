package walk

import (
	"context"
	"os"
	"path/filepath"

	"kelpie/rules/fspath"
)

// A Filter tells whether Files would pass over a file, without listing any
// folder. It is for one goroutine.
type Filter struct {
	walker
	folders map[string]*scope // nil for a folder that is ignored
}

// NewFilter returns a filter that has read nothing yet.
func NewFilter(ctx context.Context) *Filter {
	return &Filter{walker{ctx: ctx}, map[string]*scope{}}
}

// Ignores reports whether a walk from top leaves out a file, which need not exist.
func (f *Filter) Ignores(top, path string) bool {
	s := f.inside(top, filepath.Dir(path))
	return s == nil || s.ignores(path, filepath.Base(path), false)
}

func (f *Filter) inside(top, folder string) *scope {
	s, known := f.folders[folder]
	if known {
		return s
	}
	if s = (&scope{}); folder != top && fspath.Within(top, folder) {
		s = f.inside(top, filepath.Dir(folder))
		if name := filepath.Base(folder); s != nil && (isHistory(name) || s.ignores(folder, name, true)) {
			s = nil
		}
	}
	if s != nil {
		s = new(f.enter(*s, folder, holdsOnDisk(folder)))
	}
	f.folders[folder] = s
	return s
}

func holdsOnDisk(folder string) func(name string) bool {
	return func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return err == nil
	}
}
