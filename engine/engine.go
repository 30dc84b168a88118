// Package engine is the front that every door asks. It takes a subject and an
// occasion, and runs one pipeline for every kind of rule:
//
//	subject -> checkers -> suppressions -> verdict -> result
//
// So the same text gives the same findings at every door. Paths are absolute, with
// links followed (fspath.Real). A check has no error result: what could not be
// checked is a notice beside the findings.
package engine

import (
	"context"
	"path/filepath"
	"sync"

	"kelpie/engine/cache"
	"kelpie/engine/check"
	"kelpie/engine/check/change"
	"kelpie/engine/check/fact"
	"kelpie/engine/check/gate"
	"kelpie/engine/check/loosened"
	"kelpie/engine/check/order"
	"kelpie/engine/check/prose"
	"kelpie/engine/check/script"
	"kelpie/engine/check/setting"
	"kelpie/engine/check/structural"
	"kelpie/engine/check/submission"
	"kelpie/engine/check/task"
	"kelpie/engine/check/text"
	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/engine/store"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/load"
)

// Options say how an Engine finds and runs rules.
type Options struct {
	Config string // use this configuration everywhere, and search for none
	Trust  bool   // run scripts without recorded consent
	Cache  bool   // reuse parsed rule files, and findings in Scan
	Shard  Shard  // the part of a scan to do
	// Shared reads only what everyone with a clone has.
	Shared bool
	// IgnoreBaseline reports the findings that a baseline accepts too.
	IgnoreBaseline bool
	// Choose, if set, gives the rules to run in place of those in force.
	Choose func(*rules.Set) []*rules.Rule
}

// An Engine is a view of the rules on disk, read as they are first needed and
// never again; make a new one to reload. It is safe for concurrent use.
type Engine struct {
	options Options
	loader  *load.Loader
	env     *check.Env
	// checkers are in the order in which they run, and byKind has them all.
	checkers []check.Checker
	byKind   map[rules.Kind]check.Checker
	// only, if set, is the project of every folder.
	only *Project

	trail     git.Trail // of the files that have moved
	baselines sync.Map  // of func() *baseline.List, by root
	rechecked sync.Map  // see recheck

	mutex    sync.Mutex
	projects map[*rules.Set]*Project
}

// New returns an engine that has read nothing yet.
func New(options Options) *Engine {
	e := &Engine{options: options, projects: map[*rules.Set]*Project{}}
	e.loader = load.New(options.Config).WithFetched(store.Packs.Path()).
		WithProvenance(git.Index{Cache: options.Cache}.Committed)
	if options.Shared {
		e.loader = e.loader.Shared()
	}
	if options.Cache {
		e.loader = e.loader.WithMemory(cache.OpenYAML)
	}
	e.env = &check.Env{
		Project:   func(dir string) *check.Project { return e.Project(dir).Project },
		Forbidden: e.forbidden, Trust: options.Trust, Cache: options.Cache,
		Run: func(ctx context.Context, subject check.Subject, on check.Occasion) []finding.Finding {
			return e.Run(ctx, subject, on).Findings
		},
		Covers: func(path string, wanted check.Filter) bool { return e.ProjectOf(path).Covers(path, wanted) },
		Needs:  e.Needs, IsSettings: e.IsSettings, Before: e.before,
	}
	// Scripts come first, so that the others see what they rewrite.
	e.register(script.New(e.env), rules.KindScript)
	e.register(structural.New(e.env), rules.KindStructural)
	e.register(text.New(e.env), rules.KindText)
	e.register(change.New(e.env), rules.KindChange)
	e.register(setting.New(e.env), rules.KindSetting)
	e.register(loosened.New(e.env), rules.KindLoosened)
	e.register(fact.New(e.env), rules.KindFact)
	e.register(prose.New(e.env), rules.KindProse)
	e.register(gate.New(e.env), rules.KindCommand, rules.KindTool)
	e.register(task.New(e.env), rules.KindTask)
	e.register(submission.New(e.env), rules.KindSubmission)
	e.register(order.New(e.env), rules.KindOrder)
	return e
}

func (e *Engine) register(checker check.Checker, kinds ...rules.Kind) {
	if e.checkers = append(e.checkers, checker); e.byKind == nil {
		e.byKind = map[rules.Kind]check.Checker{}
	}
	for _, kind := range kinds {
		e.byKind[kind] = checker
	}
}

// Env returns what checkers may ask of the engine, for a command that is about one kind of rule.
func (e *Engine) Env() *check.Env { return e.env }

// Needs says what a rule reads, what that costs and when it runs.
func (e *Engine) Needs(rule *rules.Rule) check.Needs { return e.byKind[rule.Kind()].Needs(rule) }

// Consent says why a rule may not run what it names, or returns nil.
func (e *Engine) Consent(rule *rules.Rule) error { return e.env.Consent(rule) }

// Project returns the rules for the files of a folder.
func (e *Engine) Project(dir string) *Project {
	if e.only != nil {
		return e.only
	}
	set := e.loader.Load(dir)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.projects[set] == nil {
		chosen := *set
		if e.options.Choose != nil {
			chosen.Rules = e.options.Choose(set)
		}
		e.projects[set] = e.newProject(&chosen)
	}
	return e.projects[set]
}

// ProjectOf returns the rules for a file.
func (e *Engine) ProjectOf(path string) *Project { return e.Project(filepath.Dir(path)) }

// Prepare readies a file's grammar and rules. On a goroutine of its own, it does
// so while the caller reads the rule files and writes its state.
func (e *Engine) Prepare(path string) {
	defer func() { _ = recover() }() // the check panics in the same way, and reports it
	if language := syntax.ForFile(path, nil); language != nil {
		_, _ = syntax.Parse(language, []byte("a(b)")) // pages in the parser
	}
	path = fspath.Real(path)
	for _, checker := range e.checkers {
		if slow, ok := checker.(interface{ Prepare(*check.Project, string) }); ok {
			slow.Prepare(e.ProjectOf(path).Project, path)
		}
	}
}
