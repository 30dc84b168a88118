package conversation

import (
	"context"
	"path/filepath"
	"slices"

	"kelpie/engine/external"
	"kelpie/engine/finding"
	"kelpie/engine/state"
	"kelpie/engine/toolcall"
	"kelpie/engine/track"
	"kelpie/rules"
)

// maxHolds is how many stops in a row are held before the agent is let go.
const maxHolds = 3

// Stop holds the turn open while errors that the conversation made remain. It
// always ends: when the agent gets no further, the person is told what is unmet.
// again is set if the agent says that its last stop was held.
func (c *Conversation) Stop(ctx context.Context, dir string, again bool) Answer {
	var result finding.Result
	if _, paused := c.engine.pauses(readOrders(&result), toolcall.Call{Dir: dir}); paused {
		c.tracker.EndTurn()
		return c.conclude(dir, result, Answer{})
	}
	result.Notify(c.finishCalls(ctx)...)
	work := c.tracker.Work()
	work.Recover(func(path string) string {
		ctx, done := c.tracker.Timed(ctx, c.engine.ProjectOf(path).Top)
		defer done()
		return c.engine.Follow(ctx, filepath.Dir(path), []string{path})[path]
	})
	result.Add(c.judge(ctx, c.engine.unignored(ctx, work.Changes()), external.AtStop))
	result.Findings = work.Own(result.Findings)
	result.Add(c.unmetAtStop(ctx, work, dir))
	open := result
	// Advice that followed an edit is not given twice.
	result.Findings = slices.DeleteFunc(slices.Clone(open.Findings), func(found finding.Finding) bool {
		return found.Rule.Severity < rules.Error && !waitsForStop(found.Rule)
	})

	news := unheard(work, result.Findings)
	digest := state.Digest(work.Digest(), finding.List(result.Findings, dir))
	if result.Reaches(rules.Error) && digest != work.LastHeld && work.Holds < maxHolds {
		// If the hold cannot be counted, only the agent's own word can end the loop.
		hold := &state.Stop{Held: true, Work: digest, Told: track.Keys(news)}
		if uncounted := c.tracker.Failed(c.tracker.State.Append(state.Record{Stop: hold})); !uncounted || !again {
			c.countFired(news)
			lead := "kelpie: you are not done. Fix each error below before you finish; the rest is advice. If you cannot, tell the user why."
			return c.conclude(dir, result, Answer{Action: rules.Deny, Feedback: finding.Feedback(lead, result.Findings, dir)})
		}
	}
	if logs(c.engine.Project(dir), dir) {
		c.countOutcomes(work, open)
	}
	c.letGo(work, dir)
	var answer Answer
	if result.Reaches(rules.Error) {
		answer.Notice = "kelpie: the agent stopped with rules still unmet:" + finding.List(result.Findings, dir)
	} else if len(result.Findings) > 0 && c.tracker.State.FirstTime(digest) {
		c.countFired(news)
		answer.Notice = "kelpie: advice on the agent's work:" + finding.List(result.Findings, dir)
	}
	return c.conclude(dir, result, answer)
}

func waitsForStop(rule *rules.Rule) bool {
	return rule.Task != nil || rule.Prose != nil && !rule.Prose.EveryEdit || rule.Script != nil && rule.Script.AtStop
}

// finishCalls takes in the commands whose end no hook reported.
func (c *Conversation) finishCalls(ctx context.Context) (notices []finding.Notice) {
	for _, call := range c.tracker.State.Calls() {
		if call.Command != "" && c.tracker.Running(call) {
			unreported := toolcall.Call{ID: call.Key, Tool: toolcall.Shell, Command: call.Command, Dir: call.Dir}
			notices = append(notices, c.judgeCall(ctx, unreported).Notices...)
		}
		c.tracker.State.End(call.Key)
	}
	return notices
}

// letGo ends the turn. It writes even when there is no news, since an empty
// journal that cannot be written must not pass for a conversation without edits.
func (c *Conversation) letGo(work *track.Work, dir string) {
	if project := c.engine.Project(dir); watches(project) && !project.Disabled(dir) || work.Holds > 0 || len(work.Heard) > 0 {
		c.tracker.Failed(c.tracker.State.Append(state.Record{Stop: &state.Stop{}}))
	}
	work.DropSpentTexts()
	c.tracker.EndTurn()
}

// openFindings returns the structural errors that a conversation made and left.
// It runs no script, so it is quick and changes nothing.
func (e view) openFindings(ctx context.Context, work *track.Work) finding.Result {
	result := e.CheckEdits(ctx, e.unignored(ctx, work.Changes()))
	result.Findings = slices.DeleteFunc(work.Own(result.Findings), func(found finding.Finding) bool { return found.Rule.Severity < rules.Error })
	return result
}
