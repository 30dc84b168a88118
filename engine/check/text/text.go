// Package text is the kind of rule that needs no grammar: it matches the plain text of any file, or its path.
package text

import (
	"context"

	"kelpie/engine/check"
	"kelpie/engine/check/finder"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/parallel"
	"kelpie/engine/source"
	"kelpie/rules"
)

// A Checker runs text rules.
type Checker struct {
	env     *check.Env
	finders finder.Pool
}

// New returns the checker.
func New(env *check.Env) *Checker { return &Checker{env, finder.Pool{Env: env, Kind: rules.KindText}} }

// Needs lets a rule with an action judge a write before it is made.
func (*Checker) Needs(rule *rules.Rule) check.Needs { return finder.OnText(rule) }

// Covers goes by a rule's files, languages and paths.
func (c *Checker) Covers(project *check.Project, path string, wanted check.Filter) bool {
	return project.Of(rules.KindText) != nil && c.finders.Of(project).Covers(path, wanted)
}

// Verify compiles every regular expression.
func (c *Checker) Verify(project *check.Project) []finding.Notice {
	return c.finders.Of(project).Verify()
}

// Example makes a file of a case.
func (*Checker) Example(project *check.Project, rule *rules.Rule, example rules.Case) check.Subject {
	return finder.Example(project, rule, example)
}

// Check searches the files in parallel.
func (c *Checker) Check(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	var changes []source.Change
	for _, change := range subject.Files {
		project := c.env.ProjectOf(change.Path())
		if project.Of(rules.KindText) != nil && subject.Has(project, change.Path()) {
			changes = append(changes, change)
		}
	}
	if changes == nil {
		return result
	}
	wanted := on.For(c)
	parallel.InOrder(ctx, changes, func(change source.Change) check.Result {
		return c.search(change.After, wanted)
	}, result.Add)
	result.Earlier = append(result.Earlier, func(fired check.Filter) (earlier check.Result) {
		parallel.InOrder(ctx, changes, func(change source.Change) check.Result {
			return check.Result{Findings: c.search(change.Before, on.Narrowed(fired).For(c)).Findings}
		}, earlier.Add)
		return earlier
	})
	return result
}

func (c *Checker) search(file *source.File, wanted check.Filter) (result check.Result) {
	if file == nil {
		return result
	}
	result.Result = c.finders.Of(c.env.ProjectOf(file.Path)).Find(file, wanted).Result
	for i := range result.Findings {
		delta.MarkText(&result.Findings[i])
	}
	return result
}
