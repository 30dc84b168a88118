package conversation

import (
	"context"
	"os"
	"slices"

	"kelpie/engine"
	"kelpie/engine/check/gate"
	"kelpie/engine/check/task"
	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/engine/shell"
	"kelpie/engine/track"
	"kelpie/engine/walk"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// changedPaths spells a conversation's work as task rules see it. An ignored file invokes none.
func (e view) changedPaths(ctx context.Context, work *track.Work) (changes []task.Change) {
	for _, file := range work.Files {
		if changes = append(changes, task.Change{Path: file.Path, Deleted: file.Deleted}); file.From != "" {
			changes = append(changes, task.Change{Path: file.From, Deleted: true})
		}
	}
	filter := walk.NewFilter(ctx)
	for i, change := range changes {
		project := e.ProjectOf(change.Path)
		hasTasks := slices.ContainsFunc(project.Rules, func(rule *rules.Rule) bool { return rule.Task != nil })
		changes[i].Aside = hasTasks && filter.Ignores(project.Top, change.Path)
	}
	return append(changes, asides(work.ByHand)...)
}

func asides(paths []string) []task.Change {
	changes := make([]task.Change, len(paths))
	for i, path := range paths {
		_, missing := os.Lstat(path)
		changes[i] = task.Change{Path: path, Deleted: missing != nil, Aside: true}
	}
	return changes
}

// unmetAtStop judges the task rules that the conversation's changes invoke.
func (c *Conversation) unmetAtStop(ctx context.Context, work *track.Work, dir string) (result finding.Result) {
	changes, looked := c.engine.changedPaths(ctx, work), map[string]bool{"": true}
	for _, check := range c.engine.Tasks().Invoked(changes) {
		switch repo := check.Project.Repo; {
		case check.Rule.Task.CommandsOnly:
		case check.Rule.Task.Run != nil:
			result.Add(c.evidence(ctx, check, changes, dir))
		default:
			// The person may have made the missing change since the last picture.
			if !looked[repo] && c.engine.Tasks().Unaccompanied(check.Rule, changes) != nil {
				looked[repo] = true
				c.tracker.Look(ctx, repo)
				changes = c.engine.changedPaths(ctx, c.tracker.Work())
			}
			result.Findings = append(result.Findings, c.engine.Tasks().Unaccompanied(check.Rule, changes)...)
		}
	}
	return result
}

func (c *Conversation) evidence(ctx context.Context, check task.Check, changes []task.Change, dir string) finding.Result {
	if repo := check.Project.Repo; repo != "" {
		timed, done := c.tracker.Timed(ctx, repo)
		defer done()
		ctx = timed
	}
	return c.engine.Evidence(ctx, check, changes, dir)
}

// unmetBefore judges the task rules that guard a program of a pending line.
func (c *Conversation) unmetBefore(ctx context.Context, line *shell.Line, dir string, faults *finding.Result) (hits []gate.Hit) {
	for _, guard := range c.engine.guardedCommands(line, dir) {
		unmet := c.unmetFor(ctx, guard, line, dir)
		decided := *guard.Rule
		if decided.Action == rules.NoAction && decided.Severity == rules.Error {
			decided.Action = rules.Deny
		} else if decided.Action == rules.NoAction {
			decided.Action = rules.Warn
		}
		for _, found := range unmet.Findings {
			found.Rule = &decided
			hits = append(hits, gate.Hit{Finding: found, Subject: guard.command.String()})
		}
		faults.Notify(unmet.Notices...)
	}
	return hits
}

// A guard is a task rule, and the first program of a line that must wait for it.
type guard struct {
	task.Check
	command *shell.Command
}

func (e view) guardedCommands(line *shell.Line, dir string) (guards []guard) {
	projects := map[string]*engine.Project{}
	for _, command := range line.Commands {
		if command.Dir == "" {
			continue
		}
		if projects[command.Dir] == nil {
			projects[command.Dir] = e.Project(e.realDir(command.Dir, dir))
		}
		project, alone := projects[command.Dir], shell.Line{Script: line.Script, Commands: []*shell.Command{command}}
		for _, rule := range project.Rules {
			if rule.Task != nil && !project.Disabled(command.Dir) && !slices.ContainsFunc(guards, func(g guard) bool { return g.Rule == rule }) &&
				slices.ContainsFunc(rule.Task.Before, func(wanted *rules.Command) bool { return gate.Runs(&alone, wanted) != nil }) {
				guards = append(guards, guard{task.Check{Rule: rule, Project: project.Set}, command})
			}
		}
	}
	return guards
}

func (c *Conversation) unmetFor(ctx context.Context, g guard, line *shell.Line, dir string) (result finding.Result) {
	pending, writer := writesAhead(g, line)
	changes := append(c.engine.changedPaths(ctx, c.tracker.Work()), pending...)
	var uncommitted []task.Change
	if g.Project.Repo != "" && (g.Rule.Task.Run == nil || g.Rule.Task.When != nil) {
		status, err := c.tracker.Status(ctx, git.Open(g.Project.Repo))
		if err != nil {
			result.Notify(finding.CouldNotCheck(g.Rule, err))
			return result
		}
		uncommitted = asides(status.Dirty)
	}
	if g.Rule.Task.Run == nil {
		result.Findings = c.engine.Tasks().Unaccompanied(g.Rule, append(changes, uncommitted...))
		return result
	}
	own := changes
	for _, change := range uncommitted { // a commit needs its evidence whoever wrote the code
		changes = append(changes, task.Change{Path: change.Path})
	}
	if g.Rule.Task.When != nil && task.Triggers(g.Rule, changes) == nil && (writer == nil || pending != nil) {
		return result
	}
	if result = c.evidence(ctx, g.Check, own, dir); writer != nil && result.Findings == nil && result.Notices == nil {
		result.Findings = []finding.Finding{g.Overtaken(writer.String())}
	}
	return result
}

// writesAhead returns the rule's files that a line writes before its guarded
// program, and the first program that does, or that may.
func writesAhead(g guard, line *shell.Line) (pending []task.Change, writer *shell.Command) {
	written := map[*shell.Command][]task.Change{}
	for _, file := range line.Files {
		if !file.Guessed && file.Access != shell.Read {
			written[file.Command] = append(written[file.Command], task.Change{Path: fspath.Real(file.Path), Deleted: file.Access == shell.Delete})
		}
	}
	for _, command := range line.Commands[:slices.Index(line.Commands, g.command)] {
		unknown := command.Effect != shell.ReadsOnly && written[command] == nil
		covered := slices.DeleteFunc(written[command], func(change task.Change) bool { return !fspath.Within(g.Rule.Origin.Root, change.Path) })
		voids := slices.ContainsFunc(covered, func(change task.Change) bool { return task.Covers(g.Rule, change.Path) })
		if pending = append(pending, covered...); writer == nil && (unknown || voids) {
			writer = command
		}
	}
	return pending, writer
}
