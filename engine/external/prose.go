package external

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"kelpie/engine/finding"
	"kelpie/engine/judge"
	"kelpie/engine/memo"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// maxHookCalls bounds what one hook spends of the user's account unasked.
const maxHookCalls = 16

// Prompts returns the calls that judging the round takes.
func (r *Round) Prompts() ([]judge.Call, []finding.Notice) {
	cases, notices := r.cases()
	return judge.Plan(cases), notices
}

func (r *Round) runProse(ctx context.Context, x *Outcome) {
	cases, notices := r.cases()
	if x.Notify(notices...); len(judge.Plan(cases)) == 0 {
		return
	}
	first := r.duties[slices.IndexFunc(r.duties, func(d *duty) bool { return d.Prose != nil })]
	model, err := r.judgeFor(first.project)
	if err != nil {
		message := fmt.Sprintf("skipped: could not check prose rules: %v", err)
		x.Notify(finding.Notice{Cause: rules.NoJudge, Place: first.Origin.Place, Message: message})
		return
	}
	limit := 0
	if r.inHook() {
		limit = maxHookCalls
	}
	started := time.Now()
	result := model.Judge(ctx, cases, limit, r.At == InCheck && !r.runner.Cache)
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
func (o Occasion) judgeFor(project Project) (*judge.Model, error) {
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
func (r *Round) cases() (cases []judge.Case, notices []finding.Notice) {
	covering := map[string][]*rules.Rule{}
	for _, d := range r.duties {
		for _, path := range d.paths {
			if d.Prose != nil {
				covering[path] = append(covering[path], d.Rule)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(covering)) {
		project := r.runner.projectOf(path)
		limit := project.Settings.Limits.SourceFile
		change, changed := r.changes[path]
		var err error
		if !changed {
			change.After, err = source.Read(path, limit)
		}
		if change.Before.IsBinary() || change.After.IsBinary() {
			continue
		}
		if change.After != nil {
			err = change.After.Checkable(limit)
		}
		if err != nil {
			notices = append(notices, finding.NotChecked(path, err))
			continue
		}
		cases = append(cases, judge.Case{Name: fspath.Relative(project.Top, path), Before: change.Before, After: change.After, Rules: covering[path]})
	}
	return cases, notices
}
