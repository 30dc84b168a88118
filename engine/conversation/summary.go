package conversation

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/check/task"
	"kelpie/engine/finding"
	"kelpie/engine/plan"
	"kelpie/engine/state"
	"kelpie/engine/toolcall"
	"kelpie/engine/track"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// idleAfter is when the latest conversation in a project stops being news.
const idleAfter = 12 * time.Hour

// StatusLine is for a status bar, and so holds only counts. It is about the conversation
// that an agent knows by id or, without one, the latest in the project. It runs no
// program, and is "" when there is nothing to say.
func StatusLine(ctx context.Context, e *engine.Engine, dir, agent, id string) string {
	top := fspath.Repository(dir) // the rules are loaded only if something has changed
	if top == "" {
		top = e.Project(dir).Top
	}
	store, known := state.Of(agent, id), true
	if id == "" {
		store, known = state.Latest(top)
	}
	var counts state.Summary
	if active := store.LastActive(); known && !active.IsZero() && (id != "" || time.Since(active) < idleAfter) {
		// The minute in the key is for what has no stamp of its own, such as the rules.
		counts = store.Summarise(fmt.Sprint(top, time.Now().Unix()/60), func() (state.Summary, []string) {
			return viewOf(e).summarise(ctx, store, top)
		})
	}
	var parts []string
	add := func(present bool, words string) {
		if present {
			parts = append(parts, words)
		}
	}
	_, paused := viewOf(e).pauses(readOrders(&finding.Result{}), toolcall.Call{Dir: dir})
	add(paused, "paused")
	add(counts.Steps > 0, fmt.Sprintf("%d/%d steps", counts.StepsDone, counts.Steps))
	add(counts.Errors > 0, finding.Plural(counts.Errors, "error"))
	add(counts.ReceiptsOwed > 0, finding.Plural(counts.ReceiptsOwed, "receipt")+" owed")
	return strings.Join(parts, ", ")
}

func (e view) summarise(
	ctx context.Context, store state.Conversation, top string,
) (counts state.Summary, files []string) {
	work := e.tracker(store).WorkIn(top)
	counts.Steps, counts.StepsDone = len(work.Plan.Steps), len(work.Plan.With(plan.Done))
	changed := map[task.Check]time.Time{}
	for _, file := range work.Files {
		files = append(files, file.Path)
		own, edited := e.ProjectOf(file.Path), file.Edited
		if info, err := os.Stat(file.Path); err == nil && info.ModTime().After(edited) {
			edited = info.ModTime()
		}
		for _, rule := range own.Rules {
			needs, invoked := e.Needs(rule), task.Check{Rule: rule, Project: own.Set}
			if needs.Reads.Any(check.Paths) && needs.Consent && edited.After(changed[invoked]) &&
				task.Triggers(rule, []check.Path{{Path: file.Path}}) != nil {
				changed[invoked] = edited
			}
		}
		// What a program or a model found cannot be looked for again here, so it stands until the next edit.
		for _, told := range file.ToldSince {
			rule := own.Rule(told.Rule)
			if rule != nil && rule.Severity >= rules.Error && e.Needs(rule).Cost != check.InProcess {
				counts.Errors++
			}
		}
	}
	for invoked, edited := range changed {
		if !invoked.PassedSince(edited) {
			counts.ReceiptsOwed++
		}
	}
	if slices.ContainsFunc(work.Files, func(file *track.File) bool { return file.Told }) {
		subject, _ := e.subjectOf(ctx, work)
		counts.Errors += len(e.errorsIn(ctx, subject, top).Findings)
	}
	return counts, files
}
