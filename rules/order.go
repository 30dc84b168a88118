package rules

import (
	"slices"
	"strings"
)

// An Order is the body of a rule that makes one step of a conversation wait for another.
type Order struct {
	// After, if set, makes Do due, each time anew. Without it Do is due once, from the start.
	After, Do Steps
	Before    Steps
	// AtStop is set if the agent's stop waits too.
	AtStop bool
}

// A Step is something that an agent does. Command or Paths is set, as the verb needs.
type Step struct {
	Verb    Verb
	Command *Command
	Paths   []PathPattern
	Written string // the command or the paths, for a message
}

// A Verb says what kind of thing a step is.
type Verb string

// The verbs.
const (
	Runs        Verb = "run"
	ReadsOutput Verb = "read the output of"
	Reads       Verb = "read"
	Edits       Verb = "change"
)

// Steps are alternatives.
type Steps []Step

// Has reports whether any of the steps has a verb.
func (s Steps) Has(verb Verb) bool {
	return slices.ContainsFunc(s, func(step Step) bool { return step.Verb == verb })
}

// Named reports whether any of the steps captures NameMark.
func (s Steps) Named() bool {
	return slices.ContainsFunc(s, func(step Step) bool { return strings.Contains(step.Written, NameMark) })
}

// String words the steps to follow "you".
func (s Steps) String() string {
	words := make([]string, len(s))
	for i, step := range s {
		words[i] = string(step.Verb) + " " + step.Written
	}
	return strings.Join(words, " or ")
}

func (o *Order) demand() string {
	var moments []string
	if o.Before != nil {
		moments = append(moments, o.Before.String())
	}
	if o.AtStop {
		moments = append(moments, "stop")
	}
	if before := strings.Join(moments, " or "); o.After != nil {
		return "After you " + o.After.String() + ", " + o.Do.String() + " before you " + before + "."
	}
	return "Before you " + strings.Join(moments, " or ") + ", " + o.Do.String() + "."
}

// Gating returns the rule with the action that it takes on a call. Unless it names one, an error denies.
func (r *Rule) Gating() *Rule {
	gating := *r
	if r.Action == NoAction && r.Severity == Error {
		gating.Action = Deny
	} else if r.Action == NoAction {
		gating.Action = Warn
	}
	return &gating
}
