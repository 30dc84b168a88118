package conversation

import (
	"context"
	"path/filepath"
	"slices"

	"kelpie/engine/check"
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
// again is set if the agent says that its last stop was held. A subagent is held for
// its own errors alone, and what it leaves is its parent's to mend.
func (c *Conversation) Stop(ctx context.Context, dir string, again bool) Answer {
	var result finding.Result
	if _, paused := c.engine.pauses(readOrders(&result), toolcall.Call{Dir: dir}); paused {
		c.tracker.EndTurn()
		return c.conclude(dir, result, Answer{})
	}
	c.finishCalls(ctx)
	work := c.tracker.OwnWork()
	work.Recover(func(path string) string {
		ctx, done := c.tracker.Timed(ctx, c.engine.ProjectOf(path).Top)
		defer done()
		return c.engine.Follow(ctx, filepath.Dir(path), []string{path})[path]
	})
	subject := c.engine.atStop(ctx, work)
	if c.waiting {
		work.Plan.Steps = nil
	}
	if work.IsPart() { // it may have put back old code that its parent took out
		subject.Also = func() []check.Subject { return c.soFar(ctx, subject.Files) }
	}
	open := c.check(ctx, subject, c.occasion(check.AtStop, dir))
	result.Notify(open.Notices...)
	// Advice that followed an edit is not given twice.
	result.Findings = slices.DeleteFunc(slices.Clone(open.Findings), func(found finding.Finding) bool {
		return found.Rule.Severity < rules.Error && !found.Rule.InAccount() &&
			c.engine.Needs(found.Rule).Moments.Any(check.AfterEdit)
	})

	news := slices.DeleteFunc(unheard(work, result.Findings), isLoosening)
	digest := state.Digest(work.Digest(), finding.List(result.Findings, dir))
	if c.engine.holding(work, result.Findings) && digest != work.LastHeld && work.Holds < maxHolds && !c.unheld {
		// If the hold cannot be counted, only the agent's own word can end the loop.
		hold := &state.Stop{Held: true, Work: digest, Told: track.AsTold(news)}
		if counted := c.tracker.Append(state.Record{Stop: hold}); counted || !again {
			c.countFired(news)
			lead := "kelpie: you are not done. Fix each error below before you finish; the rest is advice. " +
				"If you cannot, tell the user why."
			return c.conclude(dir, result,
				Answer{Action: rules.Deny, Feedback: finding.Feedback(lead, result.Findings, dir)})
		}
	}
	if work.IsPart() {
		if work.Holds > 0 {
			c.tracker.Append(state.Record{Stop: &state.Stop{}})
		}
		return c.conclude(dir, result, Answer{})
	}
	if logs(c.engine.Project(dir), dir) {
		c.countOutcomes(ctx, work, subject.Files, open)
	}
	c.letGo(work, dir)
	var answer Answer
	loosened := c.takeLoosenings(&result)
	if result.Reaches(rules.Error) {
		answer.Notice = "kelpie: the agent stopped with rules still unmet:" + finding.List(result.Findings, dir)
	} else if len(result.Findings) > 0 && c.tracker.State.FirstTime(digest) {
		c.countFired(news)
		answer.Notice = "kelpie: advice on the agent's work:" + finding.List(result.Findings, dir)
	}
	if loosened != nil {
		c.countFired(loosened)
		answer.Notice += "\nkelpie: the agent's work loosens these checks:" + finding.List(folded(loosened), dir)
	}
	return c.conclude(dir, result, answer)
}

// finishCalls takes in the commands whose end no hook reported.
func (c *Conversation) finishCalls(ctx context.Context) {
	for _, call := range c.tracker.State.Calls() {
		if c.tracker.Subagent != "" && call.By != c.tracker.Subagent {
			continue
		}
		if call.Dir != "" && c.tracker.Running(call) {
			unreported := track.Call{Key: call.Key, Dir: call.Dir, Trees: call.Trees}
			unreported.Imports, unreported.OnlyImports = call.Imports, call.OnlyImports
			c.tracker.AfterCommand(ctx, unreported)
		}
		c.tracker.State.End(call.Key)
	}
}

// letGo ends the turn. It writes even when there is no news, since an empty
// journal that cannot be written must not pass for a conversation without edits.
func (c *Conversation) letGo(work *track.Work, dir string) {
	project := c.engine.Project(dir)
	if watches(project) && !project.Disabled(dir) || followsPlans(project, dir) || work.Holds > 0 ||
		len(work.Heard) > 0 {
		c.tracker.Append(state.Record{Stop: &state.Stop{}})
	}
	c.tracker.DropSpentTexts()
	c.tracker.EndTurn()
}
