package walk

import (
	"context"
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
	if s == nil {
		return true
	}
	_, ok := s.admit(path, filepath.Base(path), false)
	return !ok
}

func (f *Filter) inside(top, folder string) *scope {
	s, known := f.folders[folder]
	if known {
		return s
	}
	inherited, ok := scope{}, true
	if folder != top && fspath.Within(top, folder) {
		outer := f.inside(top, filepath.Dir(folder))
		if ok = outer != nil; ok {
			inherited, ok = outer.admit(folder, filepath.Base(folder), true)
		}
	}
	if ok {
		s = new(f.enter(inherited, folder, holdsOnDisk(folder)))
	}
	f.folders[folder] = s
	return s
}

func holdsOnDisk(folder string) func(name string) bool {
	return func(name string) bool { return fspath.Exists(filepath.Join(folder, name)) }
}
