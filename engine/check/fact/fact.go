// Package fact is the kind of rule that holds files to each other: a name that is found here must be listed there.
//
// A finding lies where the name is used, whichever side broke the rule. An edit to a use reads the listing only if
// it brings in a name, and an edit to a listing searches the uses only if it takes one away.
package fact

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"kelpie/engine/check"
	"kelpie/engine/check/finder"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/names"
	"kelpie/engine/parallel"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Checker runs rules on facts across files.
type Checker struct {
	env     *check.Env
	finders finder.Pool
}

// New returns the checker.
func New(env *check.Env) *Checker { return &Checker{env, finder.Pool{Env: env, Kind: rules.KindFact}} }

// Needs lets a rule with an action judge a write before it is made.
func (*Checker) Needs(rule *rules.Rule) check.Needs { return finder.OnText(rule) }

// Covers takes in both the files that use names and those that list them.
func (c *Checker) Covers(project *check.Project, path string, wanted check.Filter) bool {
	if project.Of(rules.KindFact) == nil {
		return false
	}
	f := c.finders.Of(project)
	return f.Covers(path, wanted) ||
		slices.ContainsFunc(f.Rules, func(rule *rules.Rule) bool { return wanted(rule) && f.Lists(rule, path, nil) })
}

// Verify compiles both sides of every rule.
func (c *Checker) Verify(project *check.Project) []finding.Notice {
	return c.finders.Of(project).Verify()
}

// Example makes a file of a case, and a listing of those that come with it.
func (*Checker) Example(project *check.Project, rule *rules.Rule, example rules.Case) check.Subject {
	return finder.Example(project, rule, example)
}

// Premise stands for all that a file's findings owe to other files.
func (c *Checker) Premise(project *check.Project, path string) (sum uint64) {
	for _, rule := range project.Of(rules.KindFact) {
		if rule.Covers(path) {
			sum = xxh3.HashStringSeed(rule.ID, sum+c.finders.Of(project).ListingDigest(rule))
		}
	}
	return sum
}

// uses are the matches of the rules on both sides of some changes, whether or not their names are listed.
type uses struct {
	before, after finding.Result
	premises      names.Premises
	// mayBreak has the rules that need their listings read.
	mayBreak map[*rules.Rule]bool
}

// Check looks up the names in the subject's files, and seeks those that it takes off a listing in all the others.
func (c *Checker) Check(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	changes := slices.DeleteFunc(slices.Clone(subject.Files), func(change source.Change) bool {
		return !c.hasRules(change.Before) && !c.hasRules(change.After)
	})
	hasRules := func(folder string) bool { return c.env.Project(folder).Of(rules.KindFact) != nil }
	if len(changes) == 0 && !slices.ContainsFunc(subject.Selected, hasRules) {
		return result
	}
	wanted, all := on.For(c), uses{mayBreak: map[*rules.Rule]bool{}}
	relisted := c.relisted(nil, changes, wanted, nil)
	if subject.Beside != nil {
		relisted = c.relisted(relisted, slices.Collect(maps.Values(subject.Beside())), wanted, subject.Selected)
	}
	parallel.InOrder(ctx, changes, func(change source.Change) uses {
		if !subject.Has(c.env.ProjectOf(change.Path()), change.Path()) {
			return uses{}
		}
		return c.find(change, wanted, subject.Whole || relisted != nil)
	}, func(one uses) {
		all.before.Add(one.before)
		all.after.Add(one.after)
		result.Premises.Add(one.premises)
		for rule := range one.mayBreak {
			all.mayBreak[rule] = true
		}
	})
	before, after := finder.Before(subject), finder.After(subject)
	result.Result = c.unlisted(all.after, after, func(rule *rules.Rule) bool { return all.mayBreak[rule] })
	for _, one := range relisted {
		result.Result.Add(c.orphans(ctx, one, subject, before, after))
	}
	result.Earlier = append(result.Earlier, func(fired check.Filter) check.Result {
		return check.Result{Findings: c.unlisted(all.before, before, fired).Findings}
	})
	return result
}

func (c *Checker) hasRules(file *source.File) bool {
	return file != nil && c.env.ProjectOf(file.Path).Of(rules.KindFact) != nil
}

func (c *Checker) find(change source.Change, wanted check.Filter, whole bool) uses {
	var before, after finder.Found
	// A directive may reach into other items, and would pass for unused.
	whole = whole || change.Before == nil || change.After == nil || change.Before.Path != change.After.Path ||
		suppress.Mentioned(change.Before.Text) || suppress.Mentioned(change.After.Text) || c.listsItself(change, wanted)
	if whole {
		before, after = c.finders.Find(change.Before, wanted), c.finders.Find(change.After, wanted)
	} else {
		before, after = c.finders.FindChanged(change, wanted)
	}
	before.Recycle()
	after.Recycle()
	type use struct {
		rule *rules.Rule
		name string
	}
	useOf := func(found *finding.Finding) use {
		name, _ := finder.Name(found)
		return use{found.Rule, name}
	}
	had, mayBreak := map[use]int{}, map[*rules.Rule]bool{}
	for i := range before.Findings {
		had[useOf(&before.Findings[i])]++
	}
	for i, found := range after.Findings {
		key := useOf(&after.Findings[i])
		if had[key]--; whole || had[key] < 0 {
			mayBreak[found.Rule] = true
		}
	}
	return uses{before.Result, after.Result, after.Premises, mayBreak}
}

func (c *Checker) listsItself(change source.Change, wanted check.Filter) bool {
	f := c.finders.For(change.Path())
	return slices.ContainsFunc(f.Rules, func(rule *rules.Rule) bool {
		return rule.MissingFrom.SameFile && wanted(rule) && f.IsFor(rule, change.Path(), change.After.Text)
	})
}

// unlisted returns the uses of the wanted rules whose names a view lacks.
func (c *Checker) unlisted(used finding.Result, view *finder.View, wanted check.Filter) finding.Result {
	used.Findings = slices.DeleteFunc(used.Findings, func(found finding.Finding) bool { return !wanted(found.Rule) })
	c.finders.KeepUnlisted(&used, view)
	for i := range used.Findings {
		name, _ := finder.Name(&used.Findings[i])
		delta.MarkName(&used.Findings[i], name)
	}
	return used
}

// A listed is a rule, and the finder of a project that has it.
type listed struct {
	*finder.Finder
	rule *rules.Rule
	// within, unless nil, bounds the search for uses, since the listing itself was not asked about.
	within []string
}

// relisted adds the rules from whose listings some changes may have taken a name.
func (c *Checker) relisted(all []listed, changes []source.Change, wanted check.Filter, within []string) []listed {
	for _, change := range changes {
		if change.Before == nil {
			continue
		}
		f := c.finders.For(change.Before.Path)
		for _, rule := range f.Rules {
			known := slices.ContainsFunc(all, func(l listed) bool { return l.rule == rule })
			if !known && wanted(rule) && f.Lists(rule, change.Before.Path, change.Before.Text) {
				all = append(all, listed{f, rule, within})
			}
		}
	}
	return all
}

// orphans finds the uses, outside a subject, of the names that it took off a rule's listing.
func (c *Checker) orphans(
	ctx context.Context, of listed, subject check.Subject, before, after *finder.View,
) (result finding.Result) {
	lost, doubts := of.Lost(of.rule, before, after)
	if result.Notify(doubts...); len(lost) == 0 {
		return result
	}
	paths, notices := of.Paths(ctx, of.rule, after)
	result.Notify(notices...)
	searched, isRule := subject.ByPath(), func(rule *rules.Rule) bool { return rule == of.rule }
	parallel.InOrder(ctx, paths, func(path string) finding.Result {
		if searched[path] != (source.Change{}) || !subject.Has(c.env.ProjectOf(path), path) ||
			of.within != nil && !fspath.WithinAny(of.within, path) {
			return finding.Result{}
		}
		file, notices := of.Read(of.rule, path, after)
		if file == nil || !maySpell(of.rule, file, lost) {
			return finding.Result{Notices: notices}
		}
		found := c.finders.Find(file, isRule)
		found.Recycle()
		found.Findings = slices.DeleteFunc(found.Findings, func(use finding.Finding) bool {
			name, _ := finder.Name(&use)
			return !lost[name]
		})
		return found.Result
	}, result.Add)
	return c.unlisted(result, after, isRule)
}

// maySpell spares the parsing of a file that has none of some names, unless they could be written another way.
func maySpell(rule *rules.Rule, file *source.File, names map[string]bool) bool {
	if rule.Structural == nil || len(rule.Structural.Transforms) > 0 {
		return true
	}
	mayBeEscaped := func(char rune) bool { return char < ' ' || char > '~' || strings.ContainsRune("\"'`\\", char) }
	for name := range names {
		if bytes.Contains(file.Text, []byte(name)) || strings.ContainsFunc(name, mayBeEscaped) {
			return true
		}
	}
	return false
}
