package engine

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kelpie/engine/finding"
	"kelpie/engine/gate"
	"kelpie/engine/shell"
	"kelpie/engine/state"
	"kelpie/engine/stats"
	"kelpie/engine/toolcall"
	"kelpie/engine/track"
	"kelpie/rules"
)

// A Conversation follows one agent's work from its start to its stop. Each hook
// makes its own and calls one method; what they share is in engine/state. No
// method needs another to have come first.
type Conversation struct {
	engine  *Engine
	agent   string
	named   bool // it has an id, and so state that is its alone
	tracker *track.Tracker
	tallies stats.Tallies // of this hook, for Log
}

// Conversation returns the conversation that an agent knows by id.
func (e *Engine) Conversation(agent, id string) *Conversation {
	return &Conversation{engine: e, agent: agent, named: id != "", tracker: e.tracker(state.Of(agent, id))}
}

// InTurn names the turn, for an agent that does. A new name shows that the person
// had the work tree meanwhile, even if they interrupted and no stop was seen.
func (c *Conversation) InTurn(name string) *Conversation {
	c.tracker.Turn = name
	return c
}

// An Answer is what kelpie has to say at one point of a conversation.
type Answer struct {
	// Action is Deny or Ask before a tool. At a stop, Deny holds the turn open.
	Action   rules.Action
	Feedback string // for the model
	Notice   string // for the person
}

// Start gives the agent its card, when a conversation begins, resumes or is compacted.
func (c *Conversation) Start(ctx context.Context, dir string) Answer {
	state.Prune()
	project := c.engine.Project(dir)
	if project.Disabled(dir) {
		return Answer{}
	}
	if project.watches() && project.Repo != "" {
		c.tracker.Look(ctx, project.Repo)
	}
	result := c.engine.openFindings(ctx, c.tracker.Work())
	result.Notify(project.Notices...)
	orders := readOrders(&result)
	return c.conclude(dir, result, Answer{Feedback: card(project, orders, result.Findings, dir)})
}

// BeforeTool decides whether a call may run, and notes what it is about to touch.
func (c *Conversation) BeforeTool(ctx context.Context, call toolcall.Call) Answer {
	var result finding.Result
	orders := readOrders(&result)
	if reason, paused := c.engine.pauses(orders, call); paused {
		return c.conclude(call.Dir, result, Answer{Action: rules.Deny, Feedback: pauseWords(reason)})
	}
	verdict := c.engine.Gate(ctx, call)
	verdict.include(c.engine.outOfScope(orders, call, verdict.Line))
	if verdict.Line != nil && verdict.Action != rules.Deny {
		verdict.include(c.unmetBefore(ctx, verdict.Line, call.Dir, &result))
	}
	if verdict.Action != rules.Deny {
		if tracked, ok := c.engine.trackable(call, verdict.Line); ok {
			c.tracker.Begin(ctx, tracked)
		}
	}
	result.Add(verdict.Result)
	c.countFired(verdict.Findings)
	c.countRuns(verdict.took)
	return c.conclude(call.Dir, result, Answer{Action: verdict.Action, Feedback: verdict.Feedback(call.Dir)})
}

// include adds what the person's orders and the task rules say of a call.
func (v *Verdict) include(hits []gate.Hit) {
	if len(hits) > 0 {
		v.Hits, v.Findings = append(v.Hits, hits...), nil
		v.settle()
	}
}

// AfterTool judges what a call changed.
func (c *Conversation) AfterTool(ctx context.Context, call toolcall.Call) Answer {
	result := c.judgeCall(ctx, call)
	lead := "kelpie: your change stands, but here is advice on it."
	if result.Reaches(rules.Error) {
		lead = "kelpie: your change broke this project's rules. Fix each error now; the rest is advice."
	}
	return c.conclude(call.Dir, result, Answer{Feedback: finding.Feedback(lead, result.Findings, call.Dir)})
}

func (c *Conversation) judgeCall(ctx context.Context, call toolcall.Call) finding.Result {
	var line *shell.Line
	if call.Tool == toolcall.Shell {
		line = shell.Parse(call.Command, call.Dir, c.engine.Project(call.Dir).Settings.Limits)
	}
	var changes []Change
	tracked, ok := c.engine.trackable(call, line)
	switch {
	case ok && tracked.Dir != "":
		changes = c.engine.unignored(ctx, c.tracker.AfterCommand(ctx, tracked))
	case ok:
		repoOf := func(path string) string { return c.engine.ProjectOf(path).Repo }
		changes = byAgent(c.tracker.AfterEdit(ctx, tracked.Key, c.engine.watchedWrites(call), repoOf))
	}
	result := c.judge(ctx, changes, AfterEdit)
	c.tracker.Told(result.Findings)
	c.countFired(result.Findings)
	// A rule that failed to load may be the one that would have read the file.
	for _, write := range call.Writes {
		result.Notify(c.engine.faultsIn(filepath.Dir(c.engine.realPath(write.Path)))...)
	}
	if line != nil && line.Writes() {
		result.Notify(c.engine.faultsIn(call.Dir)...)
	}
	return result
}

func (e *Engine) faultsIn(dir string) []finding.Notice {
	if project := e.Project(dir); !project.Disabled(dir) {
		return project.Notices
	}
	return nil
}

// judge runs the scripts first, so that structural rules see what they rewrite.
func (c *Conversation) judge(ctx context.Context, changes []Change, at Moment) finding.Result {
	occasion := Occasion{At: at, Agent: c.agent}
	if at == AfterEdit {
		occasion.SoFar = sync.OnceValue(func() []Change { return byAgent(c.tracker.Work().Changes()) })
	}
	external := c.engine.CheckExternal(ctx, changes, occasion)
	c.countRuns(external.Took)
	if len(external.Rewritten) > 0 {
		written := slices.Clone(changes)
		external.Apply(changes)
		var rewrites []track.Change
		for i, change := range changes {
			if change.After != written[i].After {
				rewrites = append(rewrites, track.Change{Before: written[i].After, After: change.After})
			}
		}
		c.tracker.Rewritten(rewrites)
	}
	result := c.engine.checkChanges(ctx, changes)
	result.Add(external.Result)
	finding.Sort(result.Findings)
	return result
}

// conclude is the way out of every hook. It adds the notices that are due.
func (c *Conversation) conclude(dir string, result finding.Result, answer Answer) Answer {
	result.Notify(c.tracker.Notices...)
	due := slices.DeleteFunc(result.Notices, func(notice finding.Notice) bool {
		return c.named && c.engine.lasts(notice) && !c.tracker.State.FirstTime(notice.Error())
	})
	if over := len(due) - finding.MaxListed; over > 0 {
		due = append(due[:finding.MaxListed], finding.Notice{Message: finding.Plural(over, "more notice") + " left out; `kelpie check` gives them all"})
	}
	answer.Notice = strings.TrimSpace(answer.Notice + "\n" + finding.Announce(due, dir))
	return answer
}

// lasts reports whether a notice will be the same until the person acts, as that
// of a broken or untrusted rule is. A check that failed is reported each time.
func (e *Engine) lasts(notice finding.Notice) bool {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	ran := false
	for _, project := range e.projects {
		if slices.Contains(project.Notices, notice) {
			return true
		}
		rule := project.Rule(notice.RuleID)
		ran = ran || rule != nil && (rule.Scripts() != nil || rule.Prose != nil)
	}
	return Standing(notice) || notice.RuleID != "" && !ran
}
