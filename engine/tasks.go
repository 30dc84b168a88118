package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kelpie/engine/finding"
	"kelpie/engine/state"
	"kelpie/engine/task"
	"kelpie/engine/track"
	"kelpie/rules"
)

// invokedTasks returns the task rules that some of the changes make apply.
func (e *Engine) invokedTasks(changes []task.Change) (invoked []task.Check) {
	seen := map[*rules.Rule]bool{}
	for _, change := range changes {
		project := e.ProjectOf(change.Path)
		for _, rule := range project.Rules {
			if rule.Task != nil && !seen[rule] && e.binds(rule, change.Path) && task.Triggers(rule, []task.Change{change}) != nil {
				invoked, seen[rule] = append(invoked, task.Check{Rule: rule, Project: project.Set}), true
			}
		}
	}
	return invoked
}

// binds reports whether a rule is in force for a file. Below its folder, a nested
// configuration may replace it and a nested repository does not have it.
func (e *Engine) binds(rule *rules.Rule, path string) bool {
	project := e.ProjectOf(path)
	return project.Rule(rule.ID) == rule && !project.Skips(path)
}

func (e *Engine) unaccompanied(rule *rules.Rule, changes []task.Change) []finding.Finding {
	changes = slices.Clone(changes)
	for i := range changes {
		changes[i].Aside = changes[i].Aside || !e.binds(rule, changes[i].Path)
	}
	return task.Unaccompanied(rule, changes)
}

// evidence asks for a check's receipt, unless the agent has no way to earn one and
// its own changes are not the cause.
func (e *Engine) evidence(ctx context.Context, check task.Check, changes []task.Change, dir string) (result finding.Result) {
	standing, err := check.Standing(ctx)
	if err != nil {
		result.Notify(couldNotCheck(check.Rule, err))
	} else if standing == task.Passed {
		return result
	} else if err := e.Consent(check.Rule); err != nil {
		result.Notify(ruleNotice(check.Rule, skipped, err))
		result.Findings = check.Tampered(changes)
	} else if err := check.Available(); err != nil {
		result.Notify(couldNotCheck(check.Rule, err))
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

// A Status is how the work in one work tree stands.
type Status struct {
	Paused      bool
	PauseReason string
	Scope       []string
	// Conversations have changes here that still stand. The latest comes first.
	Conversations []ConversationStatus
	Receipts      []Receipt
	Notices       []finding.Notice
}

// A ConversationStatus is one conversation's part of a Status.
type ConversationStatus struct {
	Active time.Time
	Files  []FileStatus
	// Open holds its structural errors, and the changes that task rules still require.
	Open []finding.Finding
}

// A FileStatus is a file that a conversation changed.
type FileStatus struct {
	*track.File
	OutOfScope bool
}

// A Receipt is how one check stands.
type Receipt struct {
	Rule     *rules.Rule
	Standing task.Standing
}

// maxConversations is how many conversations a Status looks into.
const maxConversations = 3

// Status reports on the work tree that holds dir. It runs no script.
func (e *Engine) Status(ctx context.Context, dir string) Status {
	project := e.Project(dir)
	var faults finding.Result
	faults.Notify(project.Notices...)
	orders := readOrders(&faults)
	status := Status{Scope: orders.Scopes[project.Top]}
	status.PauseReason, status.Paused = project.pausedBy(orders, dir)
	for _, store := range state.Recent() {
		if len(status.Conversations) == maxConversations {
			break
		}
		if found, ok := e.conversationStatus(ctx, store, scope{project.Top, status.Scope}, &faults); ok {
			status.Conversations = append(status.Conversations, found)
		}
	}
	checks, _ := e.Checks(dir, nil) // having none is no fault here
	for _, check := range checks {
		standing, err := check.Standing(ctx)
		if status.Receipts = append(status.Receipts, Receipt{check.Rule, standing}); err != nil {
			faults.Notify(couldNotCheck(check.Rule, err))
		}
	}
	status.Notices = faults.Notices
	return status
}

func (e *Engine) conversationStatus(ctx context.Context, store state.Conversation, within scope, faults *finding.Result) (status ConversationStatus, ok bool) {
	tracker := e.tracker(store)
	work := tracker.WorkIn(within.top)
	for _, file := range work.Files {
		status.Files = append(status.Files, FileStatus{file, within.excludes(file.Path)})
	}
	result, changes := e.openFindings(ctx, work), changedPaths(work)
	for _, check := range e.invokedTasks(changes) {
		if check.Rule.Task.Run == nil {
			result.Findings = append(result.Findings, e.unaccompanied(check.Rule, changes)...)
		}
	}
	faults.Notify(slices.Concat(result.Notices, tracker.Notices)...)
	status.Active, status.Open = store.LastActive(), result.Findings
	return status, status.Files != nil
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
