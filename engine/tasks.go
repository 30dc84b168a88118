package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/task"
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
		result.Notify(finding.Skipped(check.Rule, err))
		result.Findings = check.Tampered(changes)
	} else if err := check.Available(); err != nil {
		result.Notify(finding.CouldNotCheck(check.Rule, err))
	} else {
		result.Findings = append(result.Findings, check.Finding(standing, dir))
	}
	return result
}

// Checks returns the task rules of a folder that name a command: all of them, or
// those with the given ids.
func (e *Engine) Checks(dir string, ids []string) (checks []task.Check, _ error) {
	project := e.Project(dir)
	var known []string
	for _, rule := range project.Rules {
		if rule.Task != nil && rule.Task.Run != nil {
			checks, known = append(checks, task.Check{Rule: rule, Project: project.Set}), append(known, rule.ID)
		}
	}
	var chosen []task.Check
	for _, id := range ids {
		index := slices.Index(known, id)
		if index < 0 {
			return nil, rules.Unknown("check", id, known)
		}
		chosen = append(chosen, checks[index])
	}
	if checks == nil {
		return nil, errors.New("no task rule here names a check; give one `task: {run: COMMAND}`")
	} else if len(ids) == 0 {
		return checks, nil
	}
	return chosen, nil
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
