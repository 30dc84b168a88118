// Package prose is the kind of rule that has a model read a diff.
//
// It alone decides which files a model sees. A file of credentials goes only to a
// rule that names it, and one that agents may not read goes to none.
package prose

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/judge"
	"kelpie/engine/memo"
	"kelpie/engine/secret"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// maxHookCalls bounds what one hook spends of the user's account unasked.
const maxHookCalls = 16

// A Checker runs prose rules.
type Checker struct{ env *check.Env }

// New returns the checker.
func New(env *check.Env) *Checker { return &Checker{env} }

// Needs leaves a rule to the stop, unless it asks for every edit.
func (*Checker) Needs(rule *rules.Rule) check.Needs {
	needs := check.Needs{Reads: check.Diff, Cost: check.Model, Moments: check.OnFiles}
	if !rule.Prose.EveryEdit {
		needs.Moments &^= check.AfterEdit
	}
	return needs
}

// Covers leaves out the files that a model may not see.
func (c *Checker) Covers(project *check.Project, path string, wanted check.Filter) bool {
	return project.AnyIsFor(rules.KindProse, path, func(rule *rules.Rule) bool {
		return wanted(rule) && (!secret.Named(path) || names(rule, path))
	}) && !c.env.Forbidden(path)
}

// names reports whether a rule asks for a file of credentials by name.
func names(rule *rules.Rule, path string) bool {
	for _, glob := range rule.Files {
		if secret.Meant(glob.Pattern) && glob.Match(fspath.Relative(rule.Origin.Root, path)) {
			return true
		}
	}
	return false
}

// Verify finds nothing, since the rules are words.
func (*Checker) Verify(*check.Project) []finding.Notice { return nil }

// Example shows the model a case as a new file.
func (*Checker) Example(project *check.Project, rule *rules.Rule, example rules.Case) check.Subject {
	return project.Example(rule, example)
}

// Prompts returns the calls that judging a subject takes.
func (c *Checker) Prompts(subject check.Subject) ([]judge.Call, []finding.Notice) {
	cases, notices := c.cases(subject, subject.Assign(c.env, rules.KindProse, func(*rules.Rule) bool { return true }))
	return judge.Plan(cases), notices
}

// Check asks the model.
func (c *Checker) Check(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	if !on.Pays(check.Model) {
		return result
	}
	assigned := subject.Assign(c.env, rules.KindProse, on.For(c))
	cases, notices := c.cases(subject, assigned)
	if result.Notify(notices...); len(judge.Plan(cases)) == 0 {
		return result
	}
	model, err := choose(assigned[0].Project, on.Agent)
	if err != nil {
		message := fmt.Sprintf("skipped: could not check prose rules: %v", err)
		result.Notify(finding.Notice{Cause: rules.NoJudge, Place: assigned[0].Origin.Place, Message: message})
		return result
	}
	limit := 0
	if on.InHook() {
		limit = maxHookCalls
	}
	started := time.Now()
	result.Result.Add(model.Judge(ctx, cases, limit, on.At.Any(check.InCheck) && !c.env.Cache))
	result.Took = map[*rules.Rule]time.Duration{}
	for _, a := range assigned {
		result.Took[a.Rule] = time.Since(started)
	}
	return result
}

// choose falls back on the agent that last judged in this repository, since it
// has seen the code already. It never takes one just for being installed.
func choose(project *check.Project, atWork string) (*judge.Model, error) {
	key, agent := memo.KeyOf("agent", project.Top), atWork
	if agent == "" {
		agent, _ = memo.Get[string](key)
	}
	model, err := judge.Choose(project.Settings.User.Judge, agent, project.Top)
	if err == nil && atWork != "" {
		memo.Put(key, atWork)
	}
	return model, err
}

// cases gives each file the rules that may see it.
func (c *Checker) cases(subject check.Subject, assigned []*check.Assignment) (all []judge.Case, _ []finding.Notice) {
	var faults finding.Result
	covering, changes := map[string][]*rules.Rule{}, subject.ByPath()
	for _, a := range assigned {
		for _, path := range a.Paths {
			if subject.Has(a.Project, path) {
				covering[path] = append(covering[path], a.Rule)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(covering)) {
		project := c.env.ProjectOf(path)
		limit := project.Settings.Limits.SourceFile
		change, changed := changes[path]
		var err error
		if !changed {
			change.After, err = source.Read(path, limit)
		}
		allowed := c.allowed(covering[path], path, change)
		if len(allowed) == 0 || change.Before.IsBinary() || change.After.IsBinary() {
			continue
		}
		if change.After != nil {
			err = change.After.Checkable(limit)
		}
		if err != nil {
			faults.Notify(finding.NotChecked(path, err))
			continue
		}
		name := fspath.Relative(project.Top, path)
		all = append(all, judge.Case{Name: name, Before: change.Before, After: change.After, Rules: allowed})
	}
	return all, faults.Notices
}

// allowed returns those of a file's rules that may see both sides of its change.
func (c *Checker) allowed(covering []*rules.Rule, path string, change source.Change) []*rules.Rule {
	isSecret, forbidden := secret.Named(path), c.env.Forbidden(path)
	for _, file := range []*source.File{change.Before, change.After} {
		if file != nil {
			isSecret = isSecret || secret.Named(file.Path) || secret.Holds(file.Text)
			forbidden = forbidden || file.Path != path && c.env.Forbidden(file.Path)
		}
	}
	return slices.DeleteFunc(covering, func(rule *rules.Rule) bool {
		return forbidden || isSecret && !names(rule, path)
	})
}
