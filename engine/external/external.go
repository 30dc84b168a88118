// Package external runs the rules that need another program: scripts, and prose
// for a judge.
//
// Nothing runs without consent, and no file of the user's is ever swapped for an
// older one: to learn what was there before a change, a script runs in a copy of
// the project. A failure costs only its own rule, and is a notice.
package external

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/engine/trust"
	"kelpie/engine/walk"
	"kelpie/rules"
)

// A Runner is what external rules need of the engine.
type Runner struct {
	Project func(dir string) Project
	// Unaccepted drops those of one file's findings that a baseline accepts.
	Unaccepted func([]finding.Finding) finding.Result
	// InShard reports whether this part of a run has a rule look at a file.
	InShard func(*rules.Set, *rules.Rule, string) bool
	Trust   bool // run scripts without recorded consent
	Cache   bool // outside hooks too, reuse verdicts
}

// A Project is the rules of a folder.
type Project struct {
	*rules.Set
	Reader
}

// A Reader answers the questions about a project's files that take a grammar.
type Reader interface {
	Subjects(rule *rules.Rule, path string, text []byte) bool
	Directives(file *source.File) []suppress.Directive
	HasSyntaxError(file *source.File) bool
}

func (u *Runner) projectOf(path string) Project { return u.Project(filepath.Dir(path)) }

// A Moment is the door, and the point of an agent's work, at which script and
// prose rules are asked for. It decides which of them run, and for how long.
type Moment int

// The moments.
const (
	InCheck Moment = iota
	InEditor
	AfterEdit
	AtStop
)

// An Occasion says why external rules are run.
type Occasion struct {
	At    Moment
	Agent string // the agent at work, which judges unless the user named another
	Judge bool   // the person asked for prose rules; a hook needs no asking
	// SoFar, if set, gives all that the conversation has changed.
	SoFar func() []source.Change
}

func (o Occasion) inHook() bool { return o.At == AfterEdit || o.At == AtStop }

// Wants reports whether a rule runs on the occasion.
func (o Occasion) Wants(rule *rules.Rule) bool {
	switch {
	case rule.Script != nil && o.inHook():
		return o.At == AtStop || !rule.Script.AtStop
	case rule.Script != nil:
		return !rule.Script.AgentsOnly && (o.At != InEditor || !o.Judge) // there, judging is a request of its own
	case rule.Prose != nil && o.inHook():
		return o.At == AtStop || rule.Prose.EveryEdit
	}
	return rule.Prose != nil && o.Judge
}

// An Outcome is what script and prose rules made of some changes.
type Outcome struct {
	finding.Result
	// Rewritten holds the new text of each file that a script changed.
	Rewritten []*source.File
	// Took is the time that each rule's script or judge was waited for.
	Took map[*rules.Rule]time.Duration
}

// Apply brings changes up to date with what scripts rewrote, for structural rules to judge.
func (x Outcome) Apply(changes []source.Change) {
	for _, file := range x.Rewritten {
		if index := slices.IndexFunc(changes, func(c source.Change) bool { return c.After != nil && c.After.Path == file.Path }); index >= 0 {
			changes[index].After = file
		}
	}
}

// Consent says why a rule may not run what it names, or returns nil.
func (u *Runner) Consent(rule *rules.Rule) error {
	if u.Trust || rule.Scripts() == nil {
		return nil
	}
	return trust.Examine(u.Project(rule.Origin.Root).Set, rule).Err()
}

// A Round is one run of the external rules over some files.
type Round struct {
	Occasion
	runner *Runner
	// changes are by the path that a file has now, or last had. A scan has none,
	// and reads a file only if something is said of it.
	changes  map[string]source.Change
	folders  []string // that a scan was given
	compares bool     // only new findings are wanted
	trial    bool     // of a rule on a test's case, with nothing silenced or remembered
	duties   []*duty
}

// A duty is one rule, and the files of a round that it covers.
type duty struct {
	*rules.Rule
	project Project
	paths   []string
}

// OverChanges plans a round that gives only what the changes created or, in the
// editor, all that is in the files.
func (u *Runner) OverChanges(changes []source.Change, occasion Occasion) *Round {
	r := &Round{Occasion: occasion, runner: u, changes: byPath(changes), compares: occasion.At != InEditor}
	for _, path := range slices.Sorted(maps.Keys(r.changes)) {
		r.assign(u.projectOf(path), path, cmp.Or(r.changes[path].After, r.changes[path].Before).Text)
	}
	return r
}

func byPath(changes []source.Change) map[string]source.Change {
	paths := make(map[string]source.Change, len(changes))
	for _, change := range changes {
		if change.Before != nil || change.After != nil {
			paths[change.Path()] = change
		}
	}
	return paths
}

// OverText plans a round that gives all that is in a text, saved or not.
func (u *Runner) OverText(file *source.File, occasion Occasion) *Round {
	r := u.OverChanges([]source.Change{{After: file}}, occasion)
	r.compares = false
	return r
}

// OverFiles plans a round that gives all that is in the files of a scan of some folders.
func (u *Runner) OverFiles(files []walk.Entry, folders []string, occasion Occasion) *Round {
	r := &Round{Occasion: occasion, runner: u, folders: folders}
	for _, entry := range files {
		r.assign(u.Project(entry.Home), entry.Path, nil)
	}
	return r
}

func (r *Round) assign(project Project, path string, text []byte) {
	for _, rule := range project.Rules {
		if !r.Wants(rule) || !project.Subjects(rule, path, text) || !r.runner.InShard(project.Set, rule, path) {
			continue
		}
		index := slices.IndexFunc(r.duties, func(d *duty) bool { return d.Rule == rule })
		if index < 0 {
			index, r.duties = len(r.duties), append(r.duties, &duty{Rule: rule, project: project})
		}
		r.duties[index].paths = append(r.duties[index].paths, path)
	}
}

// Run has the judge read what the scripts leave.
func (r *Round) Run(ctx context.Context) (x Outcome) {
	if len(r.duties) == 0 {
		return x
	}
	x.Took = map[*rules.Rule]time.Duration{}
	r.runScripts(ctx, &x)
	r.runProse(ctx, &x)
	finding.Sort(x.Findings)
	return x
}
