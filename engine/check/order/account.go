package order

import (
	"maps"
	"slices"

	"kelpie/engine/state"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// An account is what a conversation has done about one rule, and what it owes.
type account struct {
	checker *Checker
	rule    *rules.Rule
	done    map[string]bool // by the value of rules.NameMark, or ""
	// owed has what happened since the step was last done: the net edit of each file, or a step that has no file.
	owed map[debt]state.Edit
}

type debt struct{ name, path string }

func keyOf(rule *rules.Rule) string { return state.Digest(rule.Origin.Root, rule.ID) }

// met says which of a rule's steps a deed is. An edit is none, since the journal has those as they really happen.
func (c *Checker) met(rule *rules.Rule, d deed) (state.Met, bool) {
	if d.verb == rules.Edits {
		return state.Met{}, false
	}
	inProject := d.command == nil || fspath.Within(c.env.Project(rule.Origin.Root).Top, d.path)
	if name, ok := d.is(rule, rule.Order.Do); ok && inProject {
		return state.Met{Rule: keyOf(rule), Name: name, Done: true}, true
	} else if name, ok := d.is(rule, rule.Order.After); ok && c.holdsFor(rule, d) {
		return state.Met{Rule: keyOf(rule), Name: name}, true
	}
	return state.Met{}, false
}

func (c *Checker) replay(rule *rules.Rule, journal []state.Record) *account {
	a, key := &account{c, rule, map[string]bool{}, map[debt]state.Edit{}}, keyOf(rule)
	for _, record := range journal {
		for _, edit := range record.Edits {
			if edit.From != "" {
				a.edited(edit.From, state.Edit{Before: edit.Before})
				edit.Before = ""
			}
			a.edited(edit.Path, edit)
		}
		for _, met := range record.Met {
			if met.Rule == key {
				a.take(met)
			}
		}
	}
	return a
}

func (a *account) take(met state.Met) {
	if !met.Done {
		a.owed[debt{name: met.Name}] = state.Edit{After: unwritten}
		return
	}
	a.done[met.Name] = true
	maps.DeleteFunc(a.owed, func(owed debt, _ state.Edit) bool { return met.Name == "" || owed.name == met.Name })
}

func (a *account) edited(path string, edit state.Edit) {
	d := deed{verb: rules.Edits, path: path}
	if name, ok := d.is(a.rule, a.rule.Order.Do); ok {
		a.take(state.Met{Name: name, Done: true})
	} else if name, ok := d.is(a.rule, a.rule.Order.After); ok && a.checker.holdsFor(a.rule, d) {
		if first, known := a.owed[debt{name, path}]; known {
			edit.Before = first.Before
		}
		a.owed[debt{name, path}] = edit
	}
}

// due returns the names for which the rule's step is yet to be done, given the name of what waits.
// A file that is back as it was calls for nothing.
func (a *account) due(waiting string) (names []string) {
	if a.rule.Order.After == nil && !a.done[waiting] && !a.done[""] {
		return []string{waiting}
	}
	for owed, edit := range a.owed {
		if edit.Before != edit.After && (waiting == "" || owed.name == "" || owed.name == waiting) {
			names = append(names, owed.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
