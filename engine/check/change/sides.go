package change

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/check"
	"kelpie/engine/check/finder"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// sides holds what the rules find before and after.
type sides struct {
	finding.Result // the findings about whole files
	before, after  []delta.Item
	// blind has the texts in which a syntax error may hide something.
	blind []*source.File
}

func (s *sides) add(other *sides) {
	s.Add(other.Result)
	s.before, s.after = append(s.before, other.before...), append(s.after, other.after...)
	s.blind = append(s.blind, other.blind...)
}

// read searches both texts of one file.
func (c *Checker) read(change source.Change, wanted check.Filter) *sides {
	s := &sides{}
	follows := func(rule *rules.Rule) bool { return wanted(rule) && rule.Change.Is != 0 }
	before, after := c.finders.FindChanged(change, follows)
	defer before.Recycle()
	defer after.Recycle()
	s.Notify(slices.Concat(before.Notices, after.Notices)...)
	unread := func(notice finding.Notice) bool { return notice.Cause == rules.Unreadable }
	if !slices.ContainsFunc(s.Notices, unread) { // or all that the other side has would pass for added or removed
		s.before, s.after = s.items(change.Before, before), s.items(change.After, after)
	}
	for _, found := range slices.Concat(before.Findings, after.Findings) {
		if !finder.IsWhole(found.Rule) {
			continue
		}
		seen := c.seenBy(found.Rule, change)
		if fate := delta.FateOf(seen); found.File == seen.Last() && fate.Any(found.Rule.Change.Is) {
			delta.MarkText(&found)
			outcome := delta.Outcome{Fate: fate, Old: &finding.Finding{File: seen.Before}, Now: &found}
			if fate == rules.Removed {
				outcome.Old, outcome.Now = &found, nil
			}
			s.Findings = append(s.Findings, report(found.Rule, outcome))
		}
	}
	return s
}

func (s *sides) items(file *source.File, found finder.Found) (items []delta.Item) {
	if found.Broken() {
		s.blind = append(s.blind, file)
	}
	markers := map[*syntax.Tree]*delta.Marker{}
	for i := range found.Findings {
		switch one := &found.Findings[i]; {
		case one.Rule.Structural != nil:
			tree := found.Tree(one)
			if markers[tree] == nil {
				markers[tree] = delta.NewMarker(tree)
			}
			fields, faults := fieldsOf(one.Rule, tree.Language)
			if s.Notify(faults...); faults == nil {
				items = append(items, markers[tree].Item(one, fields))
			}
		case !finder.IsWhole(one.Rule):
			items = append(items, delta.TextItem(one))
		}
	}
	return items
}

func fieldsOf(rule *rules.Rule, language *syntax.Language) (fields []syntax.Field, faults []finding.Notice) {
	for _, name := range rule.Change.ApartFrom {
		field, err := language.Field(name.Value)
		if fields = append(fields, field); err != nil {
			faults = append(faults, finding.Notice{Place: name.Place, RuleID: rule.ID, Message: err.Error()})
		}
	}
	return fields, faults
}

// follow returns a finding for each item whose fate its rule names.
func (s *sides) follow(changes []source.Change) (findings []finding.Finding) {
	var order []*rules.Rule
	byRule := map[*rules.Rule]*sides{}
	of := func(item delta.Item) *sides {
		if byRule[item.Rule] == nil {
			order, byRule[item.Rule] = append(order, item.Rule), &sides{}
		}
		return byRule[item.Rule]
	}
	for _, item := range s.before {
		of(item).before = append(of(item).before, item)
	}
	for _, item := range s.after {
		of(item).after = append(of(item).after, item)
	}
	otherSide := map[*source.File]*source.File{}
	for _, change := range changes {
		otherSide[change.Before], otherSide[change.After] = change.After, change.Before
	}
	for _, rule := range order {
		for _, outcome := range delta.Follow(byRule[rule].before, byRule[rule].after, changes) {
			lone := cmp.Or(outcome.Old, outcome.Now)
			hidden := outcome.Fate.Any(rules.Added|rules.Removed) && s.mayHide(otherSide[lone.File], lone)
			if outcome.Fate.Any(rule.Change.Is) && !hidden {
				findings = append(findings, report(rule, outcome))
			}
		}
	}
	return findings
}

// mayHide reports whether a text with a syntax error still has every line like a node's first.
func (s *sides) mayHide(text *source.File, node *finding.Finding) bool {
	if node.Rule.Structural == nil || !slices.Contains(s.blind, text) {
		return false
	}
	first, _, _ := bytes.Cut(node.Text(), []byte{'\n'})
	first = bytes.TrimSpace(first)
	return bytes.Count(text.Text, first) >= bytes.Count(node.File.Text, first)
}

// maxQuoted is how many bytes of the earlier code a message shows.
const maxQuoted = 80

// report places a finding where its thing is now or, if that is gone, where it was.
func report(rule *rules.Rule, outcome delta.Outcome) finding.Finding {
	found := *cmp.Or(outcome.Now, outcome.Old)
	if found.Gone = outcome.Now == nil; found.Gone {
		found.Fixes, found.Labels = nil, nil
	}
	if outcome.Fate == rules.Added && rule.Message != "" {
		return found
	}
	fate := outcome.Fate &^ rules.Extended // which says little beside altered
	if found.Unplaced {
		fate &^= rules.Renamed
	}
	sentence := "It was " + strings.Join(fate.Names(), " and ")
	if old := outcome.Old; fate.Any(rules.Moved) && old.Path() != found.Path() {
		sentence += ", and was in " + finding.OneLine(fspath.Relative(rule.Origin.Root, old.Path()))
	} else if fate.Any(rules.Altered|rules.Renamed) && !found.Unplaced {
		if was := firstLine(old); was != firstLine(&found) {
			sentence += fmt.Sprintf(" from `%s`", finding.Clip(was, maxQuoted))
		}
	}
	finder.Explain(&found, sentence+".")
	return found
}

func firstLine(found *finding.Finding) string {
	line, _, _ := bytes.Cut(bytes.TrimSpace(found.Text()), []byte{'\n'})
	return string(bytes.TrimSpace(line))
}
