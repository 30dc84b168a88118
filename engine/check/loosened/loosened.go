// Package loosened is the kind of rule that watches kelpie's own hold on a project:
// its rules and settings, the files within their reach, and what task rules require.
//
// A change could switch off the very rule that would report it, so these rules run
// if either side of the change has them.
package loosened

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

// A Checker runs the rules on what a change loosened.
type Checker struct{ env *check.Env }

// New returns the checker.
func New(env *check.Env) *Checker { return &Checker{env} }

// Needs waits for the whole change.
func (*Checker) Needs(*rules.Rule) check.Needs {
	return check.Needs{Reads: check.Diff | check.Paths, Cost: check.InProcess, Moments: check.InCheck | check.AtStop}
}

// Covers leaves out kelpie's own files, which the front always reads.
func (*Checker) Covers(project *check.Project, path string, wanted check.Filter) bool {
	return slices.ContainsFunc(project.Of(rules.KindLoosened), func(rule *rules.Rule) bool {
		if rule.Loosened == rules.LoosenedRequirement {
			return wanted(rule) && slices.ContainsFunc(project.Rules, func(other *rules.Rule) bool {
				return other.Requires(path)
			})
		}
		return rule.Loosened == rules.LoosenedReach && filepath.Base(path) == ".gitignore" && wanted(rule)
	})
}

// Verify finds nothing, since such a rule is one word.
func (*Checker) Verify(*check.Project) []finding.Notice { return nil }

// Example is empty, since a case cannot hold a project's rules.
func (*Checker) Example(*check.Project, *rules.Rule, rules.Case) check.Subject {
	return check.Subject{}
}

// A review is the work on one change.
type review struct {
	ctx context.Context
	// now has the rules as they are, and base as they were.
	now, base *check.Env
	// subject has the change's other files, and settings kelpie's own.
	subject  check.Subject
	settings []source.Change
	on       check.Occasion
	wanted   check.Filter
	findings []finding.Finding
}

// Check runs the other rules again where it needs to know what they would have said.
func (c *Checker) Check(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	if !subject.Compare || subject.Imaginary || subject.Nested || !on.At.Any(check.InCheck|check.AtStop) {
		return result
	}
	r := &review{
		ctx: ctx, now: c.env, base: c.env, on: check.Occasion{At: on.At, Costs: check.InProcess}, wanted: on.For(c),
	}
	r.subject = check.Subject{Paths: subject.Paths, Steps: subject.Steps, Compare: true, Nested: true}
	for _, change := range subject.Files {
		if c.env.IsSettings(change.Path()) {
			r.settings = append(r.settings, change)
		} else {
			r.subject.Files = append(r.subject.Files, change)
		}
	}
	if r.settings != nil {
		r.base = c.env.Before(r.settings)
		r.compareRules()
		r.judgeByBase(subject.Baselines)
	}
	r.reach()
	r.requirements()
	result.Findings = slices.DeleteFunc(r.findings, func(found finding.Finding) bool {
		return !subject.Has(c.env.ProjectOf(found.Path()), found.Path())
	})
	return result
}

// ruleFor returns the rule that watches one thing round a file, or nil. Of the two sides, the more severe counts.
func (r *review) ruleFor(what rules.Loosened, path string) (chosen *rules.Rule) {
	for _, env := range []*check.Env{r.now, r.base} {
		project := env.ProjectOf(path)
		for _, rule := range project.Of(rules.KindLoosened) {
			if rule.Loosened == what && r.wanted(rule) && rule.Covers(path) && !project.Disabled(path) &&
				(chosen == nil || rule.Severity > chosen.Severity) {
				chosen = rule
			}
		}
	}
	return chosen
}

// report adds a finding at the place of another, if a rule watches for it.
func (r *review) report(what rules.Loosened, at finding.Finding, fact string) {
	if rule := r.ruleFor(what, at.Path()); rule != nil {
		r.findings = append(r.findings, finding.Finding{
			Rule: rule, File: at.File, Span: at.Span, Unplaced: at.Unplaced, Gone: at.Gone,
			Message: strings.TrimSpace(rule.Message + " " + fact), Prompt: rule.Instruction(),
		})
	}
}

func whole(file *source.File) finding.Finding { return finding.Finding{File: file, Unplaced: true} }

// lacking returns the findings that have no like among others, and that are more than hints.
func lacking(findings, others []finding.Finding) []finding.Finding {
	type place struct {
		rule string
		name string
		span source.Span
	}
	placeOf := func(found finding.Finding) place { return place{found.Rule.ID, found.Path(), found.Span} }
	known := map[place]bool{}
	for _, found := range others {
		known[placeOf(found)] = true
	}
	return slices.DeleteFunc(findings, func(found finding.Finding) bool {
		return known[placeOf(found)] || found.Rule.Severity < rules.Warning
	})
}

// named lists a few rules by their ids.
func named(ids []string) string {
	const most = 4
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	if over := len(ids) - most; over > 0 {
		return "`" + strings.Join(ids[:most], "`, `") + "` and " + finding.Plural(over, "more rule")
	}
	return "`" + strings.Join(ids, "`, `") + "`"
}

func idsOf(findings []finding.Finding) (ids []string) {
	for _, found := range findings {
		ids = append(ids, found.Rule.ID)
	}
	return ids
}
