// Package conversation follows an agent's work from its start to its stop, and
// keeps the person's orders about it.
//
// It asks the engine about each call and each change, and decides what the agent
// and the person hear, and when. Every hook is a process of its own, so all that
// outlives one is in package state, and no hook needs another to have come first.
package conversation

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kelpie/engine"
	"kelpie/engine/external"
	"kelpie/engine/finding"
	"kelpie/engine/shell"
	"kelpie/engine/source"
	"kelpie/engine/state"
	"kelpie/engine/stats"
	"kelpie/engine/toolcall"
	"kelpie/engine/track"
	"kelpie/rules"
)

// A Conversation is one hook's part in an agent's work. The hook calls one of
// Start, BeforeTool, AfterTool and Stop, and then Log.
type Conversation struct {
	engine  view
	agent   string
	named   bool // it has an id, and so state that is its alone
	tracker *track.Tracker
	tallies stats.Tallies // of this hook, for Log
}

// New returns the conversation that an agent knows by id.
func New(e *engine.Engine, agent, id string) *Conversation {
	seen := viewOf(e)
	return &Conversation{engine: seen, agent: agent, named: id != "", tracker: seen.tracker(state.Of(agent, id))}
}

// A view is the engine, and the links that one hook has followed.
type view struct {
	*engine.Engine
	resolved map[string]string
}

func viewOf(e *engine.Engine) view { return view{e, map[string]string{}} }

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
	state.UsePacks(project.Packs...)
	if project.Disabled(dir) {
		return Answer{}
	}
	if watches(project) && project.Repo != "" {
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
	verdict.Include(c.engine.outOfScope(orders, call, verdict.Line))
	if verdict.Line != nil && verdict.Action != rules.Deny {
		verdict.Include(c.unmetBefore(ctx, verdict.Line, call.Dir, &result))
	}
	if verdict.Action != rules.Deny {
		if tracked, ok := c.engine.trackable(call, verdict.Line); ok {
			c.tracker.Begin(ctx, tracked)
		}
	}
	result.Add(verdict.Result)
	c.countFired(verdict.Findings)
	c.countRuns(verdict.Took)
	return c.conclude(call.Dir, result, Answer{Action: verdict.Action, Feedback: verdict.Feedback(call.Dir)})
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
	} else if len(call.Writes) > 0 {
		go c.engine.Prepare(call.Writes[0].Path)
	}
	var changes []source.Change
	tracked, ok := c.engine.trackable(call, line)
	switch {
	case ok && tracked.Dir != "":
		changes = c.engine.unignored(ctx, c.tracker.AfterCommand(ctx, tracked))
	case ok:
		repoOf := func(path string) string { return c.engine.ProjectOf(path).Repo }
		changes = c.tracker.AfterEdit(ctx, tracked.Key, c.engine.watchedWrites(call), repoOf)
	}
	result := c.judge(ctx, changes, external.AfterEdit)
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

func (e view) faultsIn(dir string) []finding.Notice {
	if project := e.Project(dir); !project.Disabled(dir) {
		return project.Notices
	}
	return nil
}

// judge runs the scripts first, so that structural rules see what they rewrite.
func (c *Conversation) judge(ctx context.Context, changes []source.Change, at external.Moment) finding.Result {
	occasion := external.Occasion{At: at, Agent: c.agent}
	if at == external.AfterEdit {
		occasion.SoFar = sync.OnceValue(func() []source.Change { return c.tracker.Work().Changes() })
	}
	outcome := c.engine.CheckExternal(ctx, changes, occasion)
	c.countRuns(outcome.Took)
	if len(outcome.Rewritten) > 0 {
		written := slices.Clone(changes)
		outcome.Apply(changes)
		var rewrites []source.Change
		for i, change := range changes {
			if change.After != written[i].After {
				rewrites = append(rewrites, source.Change{Before: written[i].After, After: change.After})
			}
		}
		c.tracker.Rewritten(rewrites)
	}
	result := c.engine.CheckEdits(ctx, changes)
	result.Add(outcome.Result)
	finding.Sort(result.Findings)
	return result
}

// conclude is the way out of every hook. It adds the notices that are due.
func (c *Conversation) conclude(dir string, result finding.Result, answer Answer) Answer {
	result.Notify(c.tracker.Notices...)
	due := slices.DeleteFunc(result.Notices, func(notice finding.Notice) bool {
		return c.named && notice.Cause.Lasts() && !c.tracker.State.FirstTime(notice.Error())
	})
	if over := len(due) - finding.MaxListed; over > 0 {
		rest := finding.Plural(over, "more notice") + " left out; `kelpie check` gives them all"
		due = append(due[:finding.MaxListed], finding.Notice{Message: rest})
	}
	answer.Notice = strings.TrimSpace(answer.Notice + "\n" + finding.Announce(due, dir))
	return answer
}
