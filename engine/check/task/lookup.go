package task

import (
	"slices"

	"kelpie/engine/finding"
	"kelpie/rules"
)

// A Lookup returns the rules for a file.
type Lookup func(path string) *rules.Set

// Invoked returns the task rules that some of the changes make apply.
func (l Lookup) Invoked(changes []Change) (invoked []Check) {
	seen := map[*rules.Rule]bool{}
	for _, change := range changes {
		set := l(change.Path)
		for _, rule := range set.Rules {
			if rule.Task != nil && !seen[rule] && !set.Skips(change.Path) && Triggers(rule, []Change{change}) != nil {
				invoked, seen[rule] = append(invoked, Check{Rule: rule, Project: set}), true
			}
		}
	}
	return invoked
}

// Unaccompanied judges one rule, which only the files that it is in force for can
// invoke. A nested configuration may replace it, and a nested repository lacks it.
func (l Lookup) Unaccompanied(rule *rules.Rule, changes []Change) []finding.Finding {
	changes = slices.Clone(changes)
	for i, change := range changes {
		set := l(change.Path)
		changes[i].Aside = change.Aside || !slices.Contains(set.Rules, rule) || set.Skips(change.Path)
	}
	return Unaccompanied(rule, changes)
}

// AllUnaccompanied judges every invoked rule that requires changes to paths.
func (l Lookup) AllUnaccompanied(changes []Change) (findings []finding.Finding) {
	for _, check := range l.Invoked(changes) {
		if check.Rule.Task.Run == nil {
			findings = append(findings, l.Unaccompanied(check.Rule, changes)...)
		}
	}
	return findings
}
