package engine

import (
	"context"

	"kelpie/engine/check"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

func (e *Engine) isQuickOnDiff(rule *rules.Rule) bool {
	needs := e.Needs(rule)
	return needs.Reads.Any(check.Diff) && needs.Cost == check.InProcess
}

// attributeDiffs runs the rules that read a change on each step of it, to tell whose findings they are.
func (e *Engine) attributeDiffs(ctx context.Context, steps []source.Step, on check.Occasion, result *Result) {
	fired := e.firedIn(result.Findings, func(found finding.Finding) bool { return e.isQuickOnDiff(found.Rule) })
	if fired == nil {
		return
	}
	var past delta.Past
	for _, step := range steps {
		alone := check.Subject{Files: []source.Change{step.Change}, Compare: true}
		if made := e.Run(ctx, alone, on.Narrowed(fired)).Findings; step.Own {
			past.Own = append(past.Own, made...)
		} else {
			past.Others = append(past.Others, made...)
		}
	}
	delta.Disown(past, result.Findings)
}
