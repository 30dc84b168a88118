package conversation

import (
	"bytes"
	"context"
	"os"
	"slices"

	"kelpie/engine/baseline"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/state"
	"kelpie/engine/track"
	"kelpie/engine/walk"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// subjectOf makes one change of all that a conversation has done. unread lists
// the files that it lacks, since their earlier texts are not to be had. Ignore files
// are not asked again about those of last, which spares a hook a run of git.
func (e view) subjectOf(
	ctx context.Context, work *track.Work, last ...source.Change,
) (subject check.Subject, unread []string) {
	var all, others []source.Change
	all, subject.Steps, unread = work.Changes()
	settled := (&check.Subject{Files: last}).ByPath()
	for _, change := range all {
		if known, ok := settled[change.Path()]; ok {
			change.Ignored = known.Ignored
			subject.Files = append(subject.Files, change)
		} else {
			others = append(others, change)
		}
	}
	subject.Files, subject.Compare = append(subject.Files, e.HeedIgnores(ctx, others)...), true
	var paths []string
	for _, change := range subject.Files {
		paths = append(paths, e.ProjectOf(change.Path()).BaselineFiles()...)
	}
	slices.Sort(paths)
	// A baseline that is older than the work cannot have accepted any of it.
	for _, path := range slices.Compact(paths) {
		if info, err := os.Stat(path); err == nil && track.NotBefore(info.ModTime(), work.Began) {
			if file, err := source.Read(path, baseline.MaxSize); err == nil {
				subject.Baselines = append(subject.Baselines, source.Change{After: file})
			}
		}
	}
	return subject, unread
}

// soFar returns the conversation's change, unless that says no more than the last call's.
func (c *Conversation) soFar(ctx context.Context, last []source.Change) []check.Subject {
	work := c.tracker.Work()
	whole, unread := c.engine.subjectOf(ctx, work, last...)
	known := whole.ByPath()
	for _, change := range last {
		_, listed := known[change.Path()]
		undone := work.Knows(change.Path()) && !slices.ContainsFunc(work.Files, func(file *track.File) bool {
			return file.Path == change.Path()
		})
		if !listed && (!undone || slices.Contains(unread, change.Path())) {
			whole.Files = append(whole.Files, change)
		}
	}
	if whole.Steps == nil && whole.Baselines == nil &&
		slices.EqualFunc(whole.Files, last, func(a, b source.Change) bool {
			return a.Path() == b.Path() && (a.Before == b.Before || a.Before != nil && b.Before != nil &&
				a.Before.Path == b.Before.Path && bytes.Equal(a.Before.Text, b.Before.Text))
		}) {
		return nil
	}
	return []check.Subject{whole}
}

// changedPaths spells a conversation's work as rules on paths see it. An ignored file invokes none.
func (e view) changedPaths(ctx context.Context, work *track.Work) (paths []check.Path) {
	for _, file := range work.Files {
		if paths = append(paths, check.Path{Path: file.Path, From: file.From, Deleted: file.Deleted}); file.From != "" {
			paths = append(paths, check.Path{Path: file.From, Deleted: true})
		}
	}
	filter := walk.NewFilter(ctx)
	for i, changed := range paths {
		project := e.ProjectOf(changed.Path)
		matters := project.Has(func(needs check.Needs) bool { return needs.Reads.Any(check.Paths) })
		paths[i].Aside = matters && filter.Ignores(project.Top, changed.Path)
	}
	for _, path := range work.ByHand {
		paths = append(paths, check.Path{Path: path, Deleted: !fspath.Exists(path), Aside: true})
	}
	return paths
}

// atStop is the subject for the end of some work. Rules on a task as a whole are for
// the parent to meet, and not for each subagent that does a part of it.
func (e view) atStop(ctx context.Context, work *track.Work) check.Subject {
	subject, _ := e.subjectOf(ctx, work)
	orders, _ := state.ReadOrders() // the caller reports a fault
	if subject.Waivers = waiversOf(work.State(), orders); !work.IsPart() {
		subject.Journal = work.Journal()
		subject.Paths = func() []check.Path { return e.changedPaths(ctx, work.WithLatest()) }
		subject.Plan = &work.Plan
	}
	return subject
}

// openErrors returns the errors that a conversation made and left. It runs no
// program, so it is quick and changes nothing.
func (e view) openErrors(ctx context.Context, work *track.Work, dir string) finding.Result {
	return e.errorsIn(ctx, e.atStop(ctx, work), dir)
}

func (e view) errorsIn(ctx context.Context, subject check.Subject, dir string) finding.Result {
	result := e.Run(ctx, subject, check.Occasion{At: check.AtStop, Costs: check.InProcess, Dir: dir}).Result
	result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool {
		return found.Rule.Severity < rules.Error
	})
	return result
}
