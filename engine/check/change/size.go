package change

import (
	"fmt"
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/check/finder"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

// A tally counts the lines of a change for one rule.
type tally struct {
	rule        *rules.Rule
	lines, most int
	largest     *source.File // has the most of them
}

// oversize returns a finding for each rule whose limit the change passes, in the file that it changes most.
func (c *Checker) oversize(changes []source.Change, steps []source.Step, wanted check.Filter) (all []finding.Finding) {
	var tallies []*tally
	for _, change := range changes {
		for _, rule := range c.limitsOn(change, wanted) {
			index := slices.IndexFunc(tallies, func(t *tally) bool { return t.rule == rule })
			if index < 0 {
				index, tallies = len(tallies), append(tallies, &tally{rule: rule})
			}
			seen := c.seenBy(rule, change)
			t, lines := tallies[index], ownLines(seen, steps)
			if t.lines += lines; lines > t.most {
				t.most, t.largest = lines, seen.Last()
			}
		}
	}
	for _, t := range tallies {
		if limit := t.rule.Change.MaxLines; t.lines > limit {
			found := finding.Finding{Rule: t.rule, File: t.largest, Unplaced: true}
			found.Message, found.Prompt = t.rule.Message, t.rule.Instruction()
			finder.Explain(&found, fmt.Sprintf(
				"The change adds and removes %d lines, %d of them here, and may have %d.", t.lines, t.most, limit))
			delta.MarkText(&found)
			all = append(all, found)
		}
	}
	return all
}

func (c *Checker) limitsOn(change source.Change, wanted check.Filter) (limits []*rules.Rule) {
	for _, file := range []*source.File{change.Before, change.After} {
		if file == nil {
			continue
		}
		for _, rule := range c.finderFor(file).Rules {
			if rule.Change.MaxLines > 0 && wanted(rule) && c.isFor(rule, file) && !slices.Contains(limits, rule) {
				limits = append(limits, rule)
			}
		}
	}
	return limits
}

// ownLines leaves out what others did to the file meanwhile.
func ownLines(change source.Change, steps []source.Step) int {
	own, shared := 0, false
	for _, step := range steps {
		if step.Last() != nil && step.Path() == change.Path() {
			if shared = true; step.Own {
				own += changedLines(step.Change)
			}
		}
	}
	if shared {
		return min(own, changedLines(change))
	}
	return changedLines(change)
}

// changedLines counts the lines added and those removed, as git does. A binary file has none.
func changedLines(change source.Change) int {
	switch {
	case change.Before.IsBinary() || change.After.IsBinary():
		return 0
	case change.Before == nil || change.After == nil:
		return finder.Lines(change.Last().Text)
	}
	return distance(change.Before.Plain(), change.After.Plain())
}
