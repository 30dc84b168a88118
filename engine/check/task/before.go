package task

import (
	"context"
	"os"
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/command"
	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/engine/shell"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// guard judges the rules that make a program of a pending line wait.
func (c *Checker) guard(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	for _, g := range c.guardedCommands(subject, on.For(c)) {
		unmet, decided := c.unmetFor(ctx, subject, g), *g.Rule
		if decided.Action == rules.NoAction && decided.Severity == rules.Error {
			decided.Action = rules.Deny
		} else if decided.Action == rules.NoAction {
			decided.Action = rules.Warn
		}
		for _, found := range unmet.Findings {
			found.Rule = &decided
			result.Hits = append(result.Hits, check.Hit{Finding: found, Subject: g.command.String()})
		}
		result.Notify(unmet.Notices...)
	}
	return result
}

// A guarded is a task rule, and the first program of a line that must wait for it.
type guarded struct {
	Check
	command *shell.Command
}

func (c *Checker) guardedCommands(subject check.Subject, wanted check.Filter) (all []guarded) {
	projects := map[string]*check.Project{subject.Call.Dir: c.env.Project(subject.Call.Dir)}
	for _, program := range subject.Line.Commands {
		if program.Dir == "" {
			continue
		}
		if projects[program.Dir] == nil {
			projects[program.Dir] = c.env.Project(fspath.Real(program.Dir))
		}
		project, alone := projects[program.Dir],
			shell.Line{Script: subject.Line.Script, Commands: []*shell.Command{program}}
		waits := func(before *rules.Command) bool { return command.Runs(&alone, before) != nil }
		for _, rule := range project.Of(rules.KindTask) {
			known := slices.ContainsFunc(all, func(g guarded) bool { return g.Rule == rule })
			if !known && wanted(rule) && !project.Disabled(program.Dir) &&
				slices.ContainsFunc(rule.Task.Before, waits) {
				all = append(all, guarded{Check{Rule: rule, Project: project.Set}, program})
			}
		}
	}
	return all
}

func (c *Checker) unmetFor(ctx context.Context, subject check.Subject, g guarded) (result finding.Result) {
	pending, writer := writesAhead(g, subject.Line)
	own := pending
	if subject.Paths != nil {
		own = append(subject.Paths(), pending...)
	}
	changes := slices.Clip(own)
	if g.Project.Repo != "" && (g.Rule.Task.Run == nil || g.Rule.Task.When != nil) {
		limited, done := timed(ctx, subject, g.Project.Repo)
		status, err := git.Open(g.Project.Repo).Status(limited)
		if done(); err != nil {
			result.Notify(finding.CouldNotCheck(g.Rule, err))
			return result
		}
		// A commit needs its evidence whoever wrote the code. With no conversation, all of it counts.
		aside := g.Rule.Task.Run == nil && subject.Paths != nil
		for _, path := range status.Dirty {
			_, missing := os.Lstat(path)
			changes = append(changes, Change{Path: path, Deleted: missing != nil, Aside: aside})
		}
	}
	if g.Rule.Task.Run == nil {
		result.Findings = c.unaccompanied(g.Rule, changes)
		return result
	}
	if g.Rule.Task.When != nil && Triggers(g.Rule, changes) == nil && (writer == nil || pending != nil) {
		return result
	}
	result = c.evidence(ctx, subject, g.Check, own, subject.Call.Dir)
	if writer != nil && result.Findings == nil && result.Notices == nil {
		result.Findings = []finding.Finding{g.Overtaken(writer.String())}
	}
	return result
}

// writesAhead returns the rule's files that a line writes before its guarded
// program, and the first program that does, or that may.
func writesAhead(g guarded, line *shell.Line) (pending []Change, writer *shell.Command) {
	written := map[*shell.Command][]Change{}
	for _, file := range line.Files {
		if !file.Guessed && file.Access != shell.Read {
			change := Change{Path: fspath.Real(file.Path), Deleted: file.Access == shell.Delete}
			written[file.Command] = append(written[file.Command], change)
		}
	}
	for _, command := range line.Commands[:slices.Index(line.Commands, g.command)] {
		unknown := command.Effect != shell.ReadsOnly && written[command] == nil
		covered := slices.DeleteFunc(written[command], func(change Change) bool {
			return !fspath.Within(g.Rule.Origin.Root, change.Path)
		})
		voids := slices.ContainsFunc(covered, func(change Change) bool { return Covers(g.Rule, change.Path) })
		if pending = append(pending, covered...); writer == nil && (unknown || voids) {
			writer = command
		}
	}
	return pending, writer
}
