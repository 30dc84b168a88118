package engine

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"kelpie/engine/finding"
	"kelpie/engine/judge"
	"kelpie/engine/memo"
	"kelpie/engine/source"
	"kelpie/rules"
)

// maxHookCalls bounds what one hook spends of the user's account unasked.
const maxHookCalls = 16

// Prompts returns the calls that judging a selection takes. With neither Since
// nor Staged, that is of whole files.
func (e *Engine) Prompts(ctx context.Context, selection Selection) ([]judge.Call, []finding.Notice, error) {
	var r *round
	var unread []finding.Notice
	if selection.Since == "" && !selection.Staged {
		listing := e.List(ctx, selection.Paths)
		r, unread = e.roundOverListing(listing, Occasion{Judge: true}), listing.Notices
	} else if diff, err := e.Diff(ctx, selection); err == nil {
		r, unread = e.roundOver(diff.Changes, Occasion{Judge: true}), diff.notices
	} else {
		return nil, nil, err
	}
	cases, notices := r.cases()
	return judge.Plan(cases), append(unread, notices...), nil
}

func (r *round) runProse(ctx context.Context, x *External) {
	cases, notices := r.cases()
	if x.Notify(notices...); len(judge.Plan(cases)) == 0 {
		return
	}
	first := r.duties[slices.IndexFunc(r.duties, func(d *duty) bool { return d.Prose != nil })]
	model, err := r.judgeFor(first.project)
	if err != nil {
		x.Notify(finding.Notice{Place: first.Origin.Place, Message: skipped + "could not check prose rules: " + err.Error()})
		return
	}
	limit := 0
	if r.inHook() {
		limit = maxHookCalls
	}
	started := time.Now()
	result := model.Judge(ctx, cases, limit, r.At == InCheck && !r.engine.options.Cache)
	result.Findings = r.unsilenced(result.Findings)
	x.Add(result)
	for _, d := range r.duties {
		if d.Prose != nil {
			x.Took[d.Rule] = time.Since(started)
		}
	}
}

// judgeFor falls back on the agent that last judged in this repository, since it
// has seen the code already. It never takes one just for being installed.
func (o Occasion) judgeFor(project *Project) (*judge.Model, error) {
	key, agent := memo.KeyOf("agent", project.Top), o.Agent
	if agent == "" {
		agent, _ = memo.Get[string](key)
	}
	model, err := judge.Choose(project.Settings.User.Judge, agent, project.Top)
	if err == nil && o.Agent != "" {
		memo.Put(key, o.Agent)
	}
	return model, err
}

// cases gives each file the prose rules that cover it.
func (r *round) cases() (cases []judge.Case, notices []finding.Notice) {
	covering := map[string][]*rules.Rule{}
	for _, d := range r.duties {
		for _, path := range d.paths {
			if d.Prose != nil {
				covering[path] = append(covering[path], d.Rule)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(covering)) {
		project := r.engine.ProjectOf(path)
		limit := project.Settings.Limits.SourceFile
		change, changed := r.changes[path]
		var err error
		if !changed {
			change.After, err = source.Read(path, limit)
		}
		if isBinary(change.Before) || isBinary(change.After) {
			continue
		}
		if change.After != nil {
			err = change.After.Checkable(limit)
		}
		if err != nil {
			notices = append(notices, finding.NotChecked(path, err))
			continue
		}
		cases = append(cases, judge.Case{Name: rules.Relative(project.Top, path), Before: change.Before, After: change.After, Rules: covering[path]})
	}
	return cases, notices
}

// isBinary leaves out UTF-16, which is text that the person should hear was not read.
func isBinary(file *source.File) bool {
	return file != nil && bytes.IndexByte(file.Text, 0) >= 0 &&
		!bytes.HasPrefix(file.Text, []byte("\xff\xfe")) && !bytes.HasPrefix(file.Text, []byte("\xfe\xff"))
}
