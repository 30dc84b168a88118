package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kelpie/engine/check/task"
	"kelpie/engine/finding"
	"kelpie/rules"
)

// Tasks finds the task rules of files.
func (e *Engine) Tasks() task.Lookup {
	return func(path string) *rules.Set { return e.ProjectOf(path).Set }
}

// Evidence asks for a check's receipt, unless the agent has no way to earn one and
// its own changes are not the cause.
func (e *Engine) Evidence(ctx context.Context, check task.Check, changes []task.Change, dir string) (result finding.Result) {
	standing, err := check.Standing(ctx)
	if err != nil {
		result.Notify(finding.CouldNotCheck(check.Rule, err))
	} else if standing == task.Passed {
		return result
	} else if err := e.Consent(check.Rule); err != nil {
		result.Notify(finding.Untrusted(check.Rule, err))
		result.Findings = check.Tampered(changes)
	} else if err := check.Available(); err != nil {
		result.Notify(finding.CouldNotCheck(check.Rule, err))
	} else {
		result.Findings = append(result.Findings, check.Finding(standing, dir))
	}
	return result
}

// Checks returns the task rules that name a command, of a folder and of the
// configurations below it: all of them, or those with the given ids. An id that
// the folder itself has means that rule alone.
func (e *Engine) Checks(ctx context.Context, dir string, ids []string) (chosen []task.Check, _ error) {
	own := checksOf(e.Project(dir))
	all := sync.OnceValue(func() []task.Check { return checksOf(e.Nested(ctx, dir)...) })
	for _, id := range ids {
		isOther := func(check task.Check) bool { return check.Rule.ID != id }
		named := slices.DeleteFunc(slices.Clone(own), isOther)
		if len(named) == 0 {
			named = slices.DeleteFunc(slices.Clone(all()), isOther)
		}
		if len(named) == 0 {
			var known []string
			for _, check := range all() {
				known = append(known, check.Rule.ID)
			}
			return nil, rules.Unknown("check", id, known)
		}
		chosen = append(chosen, named...)
	}
	if len(ids) == 0 {
		chosen = all()
	}
	if chosen == nil {
		return nil, errors.New("no task rule here names a check; give one `task: {run: COMMAND}`")
	}
	return chosen, nil
}

func checksOf(projects ...*Project) (checks []task.Check) {
	for _, project := range projects {
		for _, rule := range project.Rules {
			if rule.Task != nil && rule.Task.Run != nil && !slices.ContainsFunc(checks, func(check task.Check) bool { return check.Rule == rule }) {
				checks = append(checks, task.Check{Rule: rule, Project: project.Set})
			}
		}
	}
	return checks
}

// RunCheck runs a check that the person has consented to, and keeps its receipt.
func (e *Engine) RunCheck(ctx context.Context, check task.Check, echo io.Writer) (passed bool, err error) {
	if err = e.Consent(check.Rule); err == nil {
		passed, err = check.Run(ctx, echo)
	}
	if err != nil {
		return false, fmt.Errorf("check %q: %w", check.Rule.ID, err)
	}
	return passed, nil
}

// taskTrial reads a case as the paths that changed, one a line. A path that
// begins with "deleted " was deleted.
func taskTrial(rule *rules.Rule) Trial {
	return func(_ context.Context, example rules.Case) (result finding.Result) {
		var changes []task.Change
		for line := range strings.Lines(example.Value) {
			if name, deleted := strings.CutPrefix(strings.TrimSpace(line), "deleted "); name != "" {
				changes = append(changes, task.Change{Path: filepath.Join(rule.Origin.Root, name), Deleted: deleted})
			}
		}
		if rule.Task.Run == nil {
			result.Findings = task.Unaccompanied(rule, changes)
		} else if task.Triggers(rule, changes) != nil {
			result.Findings = append(result.Findings, task.Check{Rule: rule}.Finding(task.NeverRun, rule.Origin.Root))
		}
		return result
	}
}
