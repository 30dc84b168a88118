package conversation

import (
	"context"
	"slices"
	"time"

	"kelpie/engine"
	"kelpie/engine/check/task"
	"kelpie/engine/finding"
	"kelpie/engine/inventory"
	"kelpie/engine/state"
	"kelpie/engine/track"
	"kelpie/rules"
)

// A Status is how the work in one work tree stands.
type Status struct {
	Paused      bool
	PauseReason string
	Scope       []string
	// Conversations have changes here that still stand. The latest comes first.
	Conversations []Progress
	Receipts      []Receipt
	Notices       []finding.Notice
}

// A Progress is one conversation's part of a Status.
type Progress struct {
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

// StatusOf reports on the work tree that holds dir. It runs no script.
func StatusOf(ctx context.Context, e *engine.Engine, dir string) Status {
	project := e.Project(dir)
	var faults finding.Result
	faults.Notify(project.Notices...)
	orders := readOrders(&faults)
	status := Status{Scope: orders.Scopes[project.Top]}
	status.PauseReason, status.Paused = pausedBy(project, orders, dir)
	for _, store := range state.Recent() {
		if len(status.Conversations) == maxConversations {
			break
		}
		if found, ok := viewOf(e).progress(ctx, store, scope{project.Top, status.Scope}, &faults); ok {
			status.Conversations = append(status.Conversations, found)
		}
	}
	checks, _ := inventory.Checks(ctx, e, dir, nil) // having none is no fault here
	for _, check := range checks {
		standing, err := check.Standing(ctx)
		if status.Receipts = append(status.Receipts, Receipt{check.Rule, standing}); err != nil {
			faults.Notify(finding.CouldNotCheck(check.Rule, err))
		}
	}
	status.Notices = faults.Notices
	return status
}

func (e view) progress(
	ctx context.Context, store state.Conversation, within scope, faults *finding.Result,
) (status Progress, ok bool) {
	tracker := e.tracker(store)
	work := tracker.WorkIn(within.top)
	for _, file := range work.Files {
		status.Files = append(status.Files, FileStatus{file, within.excludes(file.Path)})
	}
	result := e.openErrors(ctx, work, within.top)
	faults.Notify(slices.Concat(result.Notices, tracker.Notices)...)
	status.Active, status.Open = store.LastActive(), result.Findings
	latest, _ := state.Latest(within.top)
	return status, status.Files != nil || store == latest && status.Open != nil
}
