package engine

import (
	"slices"
	"sync"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/rules"
	"kelpie/rules/load"
)

// A Project is a set of rules, ready to run.
type Project struct {
	*check.Project
	engine *Engine
	// accepts reports whether a baseline has a say in its findings.
	accepts func() bool
}

func (e *Engine) newProject(set *rules.Set) *Project {
	p := &Project{Project: check.NewProject(set), engine: e}
	p.accepts = sync.OnceValue(func() bool {
		return !e.options.IgnoreBaseline && slices.ContainsFunc(p.baselineRoots(), func(root string) bool {
			return !e.baseline(root).Blank()
		})
	})
	return p
}

// Verify compiles every rule, and returns all the project's faults.
func (p *Project) Verify() []finding.Notice {
	var result finding.Result
	result.Notify(p.Notices...)
	for _, checker := range p.engine.checkers {
		result.Notify(checker.Verify(p.Project)...)
	}
	return result.Notices
}

// Has reports whether any rule's needs pass a test.
func (p *Project) Has(test func(check.Needs) bool) bool {
	return slices.ContainsFunc(p.Rules, func(rule *rules.Rule) bool { return test(p.engine.Needs(rule)) })
}

// Runs reports whether any rule runs on an occasion.
func (p *Project) Runs(on check.Occasion) bool {
	return slices.ContainsFunc(p.Rules, func(rule *rules.Rule) bool { return on.Wants(rule, p.engine.Needs(rule)) })
}

// Covers reports whether a change to a file concerns any of the wanted rules.
func (p *Project) Covers(path string, wanted check.Filter) bool {
	for _, checker := range p.engine.checkers {
		if checker.Covers(p.Project, path, wanted) {
			return true
		}
	}
	return false
}

// Exempts reports whether the settings keep every rule from a file, the person's safeguards too.
func (p *Project) Exempts(path string) bool {
	return p.Skips(path) && !p.Covers(path, (*rules.Rule).IsSafeguard)
}

// Reads reports whether any rule needs a file's text.
func (p *Project) Reads(path string) bool { return p.Covers(path, p.engine.readsFiles) }

// Follows reports whether a change must carry a file's texts. That holds for kelpie's own files
// whatever the rules, since the change may have taken away the rule that watches them.
func (p *Project) Follows(path string) bool { return p.Reads(path) || load.IsSettings(p.Set, path) }

func (e *Engine) readsFiles(rule *rules.Rule) bool {
	return e.Needs(rule).Reads.Any(check.Text | check.Diff)
}
