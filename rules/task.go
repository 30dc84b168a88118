package rules

import (
	"slices"
	"strings"
)

// A Task is the body of a rule that judges a piece of work as a whole. Exactly
// one of Require, Run and Plan is set.
type Task struct {
	// When picks the changes that make the rule apply, among the files that the
	// rule covers. Empty means any of them.
	When Globs
	// Require is met by a change to a path that any one of them matches.
	Require Globs
	// Run must have passed on the files that the rule covers, as they are now.
	Run *Script
	// Plan is what must hold, at a stop, of the list in the agent's to-do tool.
	Plan PlanDuty
	// Before lists the commands that wait for the rule to be met.
	Before []*Command
	// CommandsOnly lets the agent stop with the rule unmet.
	CommandsOnly bool
}

// A PlanDuty is something that an agent owes its own plan.
type PlanDuty string

// The duties.
const (
	PlanFinished PlanDuty = "finished" // no step is open
	PlanKept     PlanDuty = "kept"     // no step left it undone
)

// NameMark stands, in a task's globs, for a part of a path that must be the
// same in the file that changed and in the one that is required.
const NameMark = "$NAME"

// Paired reports whether each changed file needs a counterpart of its own.
func (t *Task) Paired() bool { return slices.ContainsFunc(t.Require, MarksName) }

// MarksName reports whether a glob holds NameMark.
func MarksName(glob Glob) bool { return strings.Contains(glob.Pattern, NameMark) }
