// Package change is the kind of rule that is about what a change does: which files,
// lines and nodes it adds, removes, alters, moves or renames, and how large it is.
//
// It finds those things on both sides, and package delta says what became of each.
package change

import (
	"context"
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/check/finder"
	"kelpie/engine/finding"
	"kelpie/engine/parallel"
	"kelpie/engine/source"
	"kelpie/rules"
)

// A Checker runs rules on a change.
type Checker struct {
	env     *check.Env
	finders finder.Pool
}

// New returns the checker.
func New(env *check.Env) *Checker {
	return &Checker{env, finder.Pool{Env: env, Kind: rules.KindChange}}
}

// Needs leaves out the editor, which has a text and no change.
func (*Checker) Needs(rule *rules.Rule) check.Needs {
	needs := check.Needs{Reads: check.Diff, Cost: check.InProcess, Moments: check.InCheck | check.AtStop}
	if !rule.Change.AtStop {
		needs.Moments |= check.AfterEdit
	}
	if rule.Action > rules.Allow && rule.Change.MaxLines == 0 {
		needs.Moments |= check.BeforeCall
	}
	return needs
}

// Covers goes by a rule's files, languages and paths.
func (c *Checker) Covers(project *check.Project, path string, wanted check.Filter) bool {
	return project.Of(rules.KindChange) != nil && c.finders.Of(project).Covers(path, wanted)
}

// Verify compiles every rule, and looks up the fields that they name.
func (c *Checker) Verify(project *check.Project) []finding.Notice {
	notices := c.finders.Of(project).Verify()
	for _, rule := range project.Of(rules.KindChange) {
		for _, language := range project.LanguagesOf(rule) {
			_, faults := fieldsOf(rule, language)
			notices = append(notices, faults...)
		}
	}
	return notices
}

// Example makes a change of a case.
func (*Checker) Example(project *check.Project, rule *rules.Rule, example rules.Case) check.Subject {
	return finder.Example(project, rule, example)
}

// Check reads every file of the change, whatever the shard, since code may have moved to any of them.
func (c *Checker) Check(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	if !subject.Compare {
		return result
	}
	wanted := on.For(c)
	changes := slices.DeleteFunc(slices.Clone(subject.Files), func(change source.Change) bool {
		return !c.mayConcern(change.Before, wanted) && !c.mayConcern(change.After, wanted)
	})
	all := &sides{}
	parallel.InOrder(ctx, changes, func(change source.Change) *sides { return c.read(change, wanted) }, all.add)
	if ctx.Err() != nil { // what was not read would pass for removed
		return result
	}
	result.Result = all.Result
	result.Findings = append(result.Findings, all.follow(changes)...)
	c.finders.KeepUnlisted(&result.Result, finder.After(subject))
	result.Findings = append(result.Findings, c.oversize(changes, subject.Steps, wanted)...)
	result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool {
		return !subject.Has(c.env.ProjectOf(found.Path()), found.Path())
	})
	return result
}

func (c *Checker) mayConcern(file *source.File, wanted check.Filter) bool {
	return file != nil && slices.ContainsFunc(c.env.ProjectOf(file.Path).Of(rules.KindChange), wanted)
}

func (c *Checker) finderFor(file *source.File) *finder.Finder {
	return c.finders.Of(c.env.ProjectOf(file.Path))
}

// isFor reports whether a rule is in force for a file, which may be nil.
func (c *Checker) isFor(rule *rules.Rule, file *source.File) bool {
	if file == nil {
		return false
	}
	f := c.finderFor(file)
	return slices.Contains(f.Rules, rule) && f.IsFor(rule, file.Path, file.Text)
}

// seenBy returns a change as a rule sees it. A file that moves into its reach is added, and one that leaves it removed.
func (c *Checker) seenBy(rule *rules.Rule, change source.Change) source.Change {
	if !c.isFor(rule, change.Before) {
		change.Before = nil
	}
	if !c.isFor(rule, change.After) {
		change.After = nil
	}
	return change
}
