// Package engine is the front that every door asks: it opens projects and
// checks a file, a change or a tool call. Package conversation builds on it.
//
// All matching, filtering, suppressing and wording happens at or below here, so
// the same text gives the same findings at every door. Paths are absolute, with
// links followed (fspath.Real). A check has no error result: what could not
// be checked is a notice beside the findings.
package engine

import (
	"path/filepath"
	"sync"

	"kelpie/engine/baseline"
	"kelpie/engine/cache"
	"kelpie/engine/git"
	"kelpie/rules"
	"kelpie/rules/load"
)

// Options say how an Engine finds and runs rules.
type Options struct {
	Config string // use this configuration everywhere, and search for none
	Trust  bool   // run scripts without recorded consent
	Cache  bool   // reuse parsed rule files, and findings in Scan
	Shard  Shard  // the part of a scan to do
	// IgnoreBaseline reports the findings that a baseline accepts too.
	IgnoreBaseline bool
	// OnlyChanges spares asking git where a baseline's files went, since a change
	// brings a moved file's earlier text with it.
	OnlyChanges bool
	// Choose, if set, gives the rules to run in place of those in force.
	Choose func(*rules.Set) []*rules.Rule
}

// An Engine is a view of the rules on disk, read as they are first needed and
// never again; make a new one to reload. It is safe for concurrent use.
type Engine struct {
	options   Options
	loader    *load.Loader
	baselines baseline.Store
	trail     git.Trail // of the files that have moved

	mutex    sync.Mutex
	projects map[*rules.Set]*Project
}

// New returns an engine that has read nothing yet.
func New(options Options) *Engine {
	loader := load.New(options.Config).WithProvenance(git.Index{Cache: options.Cache}.Committed)
	if options.Cache {
		loader = loader.WithMemory(cache.OpenYAML)
	}
	return &Engine{options: options, loader: loader, projects: map[*rules.Set]*Project{}}
}

// Project returns the rules for the files of a folder.
func (e *Engine) Project(dir string) *Project {
	set := e.loader.Load(dir)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.projects[set] == nil {
		e.projects[set] = newProject(set, e.options.Choose)
	}
	return e.projects[set]
}

// ProjectOf returns the rules for a file.
func (e *Engine) ProjectOf(path string) *Project { return e.Project(filepath.Dir(path)) }
