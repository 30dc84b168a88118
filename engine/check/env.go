package check

import (
	"context"
	"path/filepath"
	"sync"

	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/engine/trust"
	"kelpie/rules"
)

// An Env is what checkers may ask of the front.
type Env struct {
	// Project returns the rules for the files of a folder.
	Project func(dir string) *Project
	// Forbidden reports whether a rule keeps agents from reading a file.
	Forbidden func(path string) bool
	// Run returns the new findings of every kind of rule, Needs is any rule's, and Covers any kind's.
	Run    func(context.Context, Subject, Occasion) []finding.Finding
	Needs  func(*rules.Rule) Needs
	Covers func(path string, wanted Filter) bool
	// IsSettings reports whether a file has a say in the rules. Before returns the rules from before some of those
	// changed.
	IsSettings func(path string) bool
	Before     func([]source.Change) *Env

	Trust bool // run programs without recorded consent
	Cache bool // outside hooks too, reuse slow answers

	// Looks holds what kinds have read from the disk, under keys of their own, until Refresh.
	Looks sync.Map

	resolvers sync.Map // by a project's top
}

// ProjectOf returns the rules for a file.
func (e *Env) ProjectOf(path string) *Project { return e.Project(filepath.Dir(path)) }

// Consent says why a rule may not run what it names, or returns nil.
func (e *Env) Consent(rule *rules.Rule) error {
	if e.Trust || rule.Scripts() == nil {
		return nil
	}
	return trust.Examine(e.Project(rule.Origin.Root).Set, rule).Err()
}

// Mark marks the findings that have no mark yet, as messages about places. It parses each of their files once.
func (e *Env) Mark(findings []finding.Finding) {
	unmarked := map[*source.File][]*finding.Finding{}
	for i := range findings {
		if found := &findings[i]; found.Mark.Print == 0 {
			unmarked[found.File] = append(unmarked[found.File], found)
		}
	}
	for file, group := range unmarked {
		var tree *syntax.Tree
		if file != nil && file.Text != nil {
			tree = e.ProjectOf(file.Path).Parse(file)
		}
		marker := delta.NewMarker(tree)
		for _, found := range group {
			marker.Report(found)
		}
		if tree != nil {
			tree.Recycle()
		}
	}
}
