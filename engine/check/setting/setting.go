// Package setting is the kind of rule that is about what a change does to another
// tool's settings: a list that gains or loses an item, a level that goes up or down.
//
// It reads TOML, JSON, YAML, INI and the literals of a JavaScript module alike, so
// that a rule names a key and not a syntax.
package setting

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kelpie/engine/check"
	"kelpie/engine/check/finder"
	"kelpie/engine/finding"
	"kelpie/engine/match/regex"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Checker runs rules on settings.
type Checker struct {
	env      *check.Env
	compiled sync.Map // of *regex.Search, by expression
}

// New returns the checker.
func New(env *check.Env) *Checker { return &Checker{env: env} }

// Needs waits for the stop, since a setting that is cut may yet be pasted. A rule with an action does not.
func (*Checker) Needs(rule *rules.Rule) check.Needs {
	needs := check.Needs{Reads: check.Diff, Cost: check.InProcess, Moments: check.InCheck | check.AtStop}
	if rule.Action > rules.Allow {
		needs.Moments |= check.BeforeCall
	}
	return needs
}

// Covers goes by a rule's files.
func (*Checker) Covers(project *check.Project, path string, wanted check.Filter) bool {
	return project.AnyIsFor(rules.KindSetting, path, wanted)
}

// Verify compiles the rules' expressions.
func (c *Checker) Verify(project *check.Project) []finding.Notice {
	var faults finding.Result
	for _, rule := range project.Of(rules.KindSetting) {
		c.search(rule, rule.Setting.Value, &faults)
		c.search(rule, rule.Setting.Except, &faults)
	}
	return faults.Notices
}

// search returns nil for no expression, and for a faulty one.
func (c *Checker) search(rule *rules.Rule, expression *rules.Text, faults *finding.Result) *regex.Search {
	if expression == nil {
		return nil
	}
	known, _ := c.compiled.Load(expression.Value)
	search, ok := known.(*regex.Search)
	if !ok {
		var err error
		if search, err = regex.CompileSearch(expression.Value); err != nil {
			faults.Notify(finding.Notice{Place: expression.Place, RuleID: rule.ID, Message: err.Error()})
			return nil
		}
		c.compiled.Store(expression.Value, search)
	}
	return search
}

// Example makes a change of a case.
func (*Checker) Example(project *check.Project, rule *rules.Rule, example rules.Case) check.Subject {
	subject := finder.Example(project, rule, example)
	subject.Compare = true
	return subject
}

// Check compares each rule's items in all of its files at once, since a setting may move between them.
func (c *Checker) Check(_ context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	if !subject.Compare {
		return result
	}
	assigned := subject.Assign(c.env, rules.KindSetting, on.For(c))
	if assigned == nil {
		return result
	}
	changes, entries := subject.ByPath(), map[string]*[2][]item{}
	for _, rule := range assigned {
		var old, now []item
		for _, path := range rule.Paths {
			if _, known := entries[path]; !known {
				entries[path] = readSides(changes[path], subject.Imaginary, &result.Result)
			}
			if sides := entries[path]; sides != nil {
				old = append(old, c.pick(rule.Rule, sides[0], &result.Result)...)
				now = append(now, c.pick(rule.Rule, sides[1], &result.Result)...)
			}
		}
		for _, found := range report(rule.Rule, compare(rule.Setting.Is, old, now)) {
			if subject.Has(rule.Project, found.Path()) {
				result.Findings = append(result.Findings, found)
			}
		}
	}
	return result
}

// readSides returns a file's entries before and after, or nil if they are not to be compared.
func readSides(change source.Change, imaginary bool, faults *finding.Result) *[2][]item {
	if change.After == nil && !imaginary && !fspath.IsFolder(filepath.Dir(change.Path())) {
		return nil // it went with all that it was for
	}
	var sides [2][]item
	for i, file := range []*source.File{change.Before, change.After} {
		if file == nil {
			continue
		}
		entries, err := read(file)
		if err != nil {
			if file == change.After {
				faults.Notify(finding.NotChecked(file.Path, err))
			}
			return nil
		}
		for _, one := range entries {
			sides[i] = append(sides[i], item{one, file, change.Path()})
		}
	}
	return &sides
}

// pick returns the items that a rule is about.
func (c *Checker) pick(rule *rules.Rule, all []item, faults *finding.Result) (picked []item) {
	for _, one := range all {
		if len(one.key) < 2 || !rule.Setting.Keys.Match(rules.SettingKey(one.key...)) {
			continue
		}
		text := []byte(one.value)
		var spared [][]int
		if except := c.search(rule, rule.Setting.Except, faults); except != nil {
			spared = except.FindAll(text)
		}
		if rule.Setting.Value == nil && spared == nil {
			picked = append(picked, one)
		} else if search := c.search(rule, rule.Setting.Value, faults); search != nil {
			for _, match := range search.FindAll(text) {
				if group := 2 * slices.Index(search.Groups, "VALUE"); group > 0 && match[group] >= 0 {
					match = match[group:]
				}
				if !slices.ContainsFunc(spared, func(span []int) bool {
					return span[0] <= match[0] && match[1] <= span[1]
				}) {
					picked = append(picked, one.part(match[0], match[1]))
				}
			}
		}
	}
	return picked
}

// report gives one finding for all that happened to one key.
func report(rule *rules.Rule, differences []difference) (findings []finding.Finding) {
	const maxValues, maxValue = 5, 60
	for len(differences) > 0 {
		first := differences[0]
		var values []string
		differences = slices.DeleteFunc(differences, func(d difference) bool {
			alike := d.place() == first.place() && d.words == first.words
			if alike {
				values = append(values, "`"+finding.Clip(finding.Fold(d.value), maxValue)+"`")
			}
			return alike
		})
		if over := len(values) - maxValues; over > 0 {
			values = append(values[:maxValues], fmt.Sprintf("and %d more", over))
		}
		found := finding.Finding{Rule: rule, File: first.file, Span: first.span, Gone: first.gone}
		found.Message, found.Prompt = rule.Message, rule.Instruction()
		finder.Explain(&found,
			fmt.Sprintf("`%s` %s %s.", finding.OneLine(first.name()), first.words, strings.Join(values, ", ")))
		findings = append(findings, found)
	}
	return findings
}
