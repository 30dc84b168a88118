package conversation

import (
	"slices"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/state"
	"kelpie/engine/toolcall"
	"kelpie/engine/track"
	"kelpie/rules"
)

// followsPlans reports whether any rule reads the agent's to-do list. If none does, it is not kept.
func followsPlans(p *engine.Project, dir string) bool {
	return !p.Disabled(dir) && p.Has(func(needs check.Needs) bool { return needs.Reads.Any(check.Plan) })
}

// followPlan enters what a call did to the agent's plan.
func (c *Conversation) followPlan(call toolcall.Call) {
	if call.Plan != nil && followsPlans(c.engine.Project(call.Dir), call.Dir) {
		c.tracker.Append(state.Record{Plan: call.Plan})
	}
}

// Waiting is for a stop at which the agent only waits for its subagents, so that steps are rightly open.
func (c *Conversation) Waiting() { c.waiting = true }

// holding reports whether findings are reason to hold a stop. A plan is that once in a
// turn, since the agent may need an answer from the person before it can go on.
func (e view) holding(work *track.Work, findings []finding.Finding) bool {
	return slices.ContainsFunc(findings, func(found finding.Finding) bool {
		same := func(told state.Told) bool { return told.Rule == found.Rule.ID }
		again := e.Needs(found.Rule).Reads.Any(check.Plan) && slices.ContainsFunc(work.Heard[found.Path()], same)
		return found.Rule.Severity >= rules.Error && !again
	})
}
