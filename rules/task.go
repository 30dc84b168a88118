package rules

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// A Task is the body of a rule that judges a piece of work as a whole. Exactly
// one of Require and Run is set.
type Task struct {
	// When picks the changes that make the rule apply, among the files that the
	// rule covers. Empty means any of them.
	When Globs
	// Require is met by a change to a path that any one of them matches.
	Require Globs
	// Run must have passed on the files that the rule covers, as they are now.
	Run *Script
	// Before lists the commands that wait for the rule to be met.
	Before []*Command
	// CommandsOnly lets the agent stop with the rule unmet.
	CommandsOnly bool
}

// NameMark stands, in a task's globs, for a part of a path that must be the
// same in the file that changed and in the one that is required.
const NameMark = "$NAME"

// Paired reports whether each changed file needs a counterpart of its own.
func (t *Task) Paired() bool { return slices.ContainsFunc(t.Require, marksName) }

func marksName(glob Glob) bool { return strings.Contains(glob.Pattern, NameMark) }

var taskShape = shape{"task", []string{"when", "require", "run", "before"}}

func (r *reader) task(node *yaml.Node) *Task {
	fields := r.fields(node, taskShape)
	task := &Task{When: r.globs(fields.get("when")), Require: r.globs(fields.get("require"))}
	switch run := fields.get("run"); {
	case run != nil && task.Require != nil:
		r.fail(run, `both "require" and "run" are given; split the rule in two`)
	case run != nil:
		task.Run = r.script(run)
	case task.Require == nil:
		r.fail(node, `the task asks for nothing; add "require" with paths that must change, or "run" with a check that must pass`)
	}
	moments := r.list(fields.get("before"))
	task.CommandsOnly = len(moments) > 0
	for _, moment := range moments {
		if strings.EqualFold(moment.Value, "stop") {
			task.CommandsOnly = false
		} else {
			task.Before = append(task.Before, r.innerCommand(moment))
		}
	}
	r.checkNameMarks(node, task)
	return task
}

func (r *reader) checkNameMarks(node *yaml.Node, task *Task) {
	globs := slices.Concat(task.When, task.Require)
	if !slices.ContainsFunc(globs, marksName) {
		return
	}
	if task.When == nil || task.Require == nil {
		r.fail(node, `%s pairs a path under "when" with one under "require"; give both`, NameMark)
	}
	for _, glob := range globs {
		before, after, _ := strings.Cut(glob.Pattern, NameMark)
		_, badBefore := newGlob(before)
		_, badAfter := newGlob(after)
		if strings.Count(glob.Pattern, NameMark) != 1 || badBefore != nil || badAfter != nil {
			r.fail(node, "glob %q must hold %s once, outside any braces, as every glob of this task must", glob.Pattern, NameMark)
		}
	}
}
