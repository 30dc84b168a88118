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

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/shell"
	"kelpie/engine/source"
	"kelpie/engine/state"
	"kelpie/engine/stats"
	"kelpie/engine/store"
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
	unheld  bool // its agent cannot be kept from stopping
	waiting bool
	tracker *track.Tracker
	// These are about this hook, for Log.
	tallies stats.Tallies
	account account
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

// ForSubagent names the subagent at work. "" is the agent itself.
func (c *Conversation) ForSubagent(id string) *Conversation {
	c.tracker.Subagent = id
	return c
}

// WithoutHolds is for an agent that no hook can keep from stopping. The person is told at once what is unmet.
func (c *Conversation) WithoutHolds() { c.unheld = true }

// An Answer is what kelpie has to say at one point of a conversation.
type Answer struct {
	// Action is Deny or Ask before a tool. At a stop, Deny holds the turn open.
	Action   rules.Action
	Feedback string // for the model
	Notice   string // for the person
}

// Start gives the agent its card, when a conversation or a subagent begins, resumes or is compacted.
func (c *Conversation) Start(ctx context.Context, dir string) Answer {
	state.Prune()
	project := c.engine.Project(dir)
	store.UsePacks(project.Packs...)
	if project.Disabled(dir) {
		return Answer{}
	}
	if watches(project) && project.Repo != "" && c.tracker.Subagent == "" { // its parent may be running a command
		c.tracker.Look(ctx, project.Repo)
	}
	result := c.engine.openErrors(ctx, c.tracker.OwnWork(), dir)
	result.Notify(project.Notices...)
	orders := readOrders(&result)
	return c.conclude(dir, result, Answer{Feedback: c.engine.card(project, orders, result.Findings, dir)})
}

// BeforeTool decides whether a call may run, and notes what it is about to touch.
func (c *Conversation) BeforeTool(ctx context.Context, call toolcall.Call) Answer {
	subject := check.Subject{Call: &call, Conversation: c.tracker, Journal: c.tracker.Journal()}
	subject.Paths = func() []check.Path { return c.engine.changedPaths(ctx, c.tracker.Work()) }
	decision := c.engine.decide(ctx, c.tracker.State, subject, c.occasion(check.BeforeCall, call.Dir))
	if decision.Action != rules.Deny {
		c.witnessAhead(ctx, call, decision)
		if tracked, ok := c.engine.trackable(call, decision.Line); ok {
			c.tracker.Begin(ctx, tracked)
		}
	}
	c.account.tool = call.Tool
	c.note(subject, decision.Result)
	c.countFired(decision.Findings)
	return c.conclude(call.Dir, decision.Result.Result, Answer{Action: decision.Action, Feedback: decision.Words})
}

// Declined forgets a call that never ran, so that what the person changes next is not laid on it.
func (c *Conversation) Declined(call toolcall.Call) { c.tracker.State.End(callKey(call)) }

// A Decision is what becomes of a call, by the person's orders and the rules.
type Decision struct {
	engine.Result
	Words string // for the agent
}

// Explain returns what a hook would decide of a call, were the uncommitted work its conversation's.
func Explain(ctx context.Context, e *engine.Engine, call toolcall.Call) Decision {
	latest, _ := state.Latest(e.Project(call.Dir).Top)
	return viewOf(e).decide(ctx, latest, check.Subject{Call: &call, Journal: noJournal},
		check.Occasion{At: check.BeforeCall, Dir: call.Dir})
}

func (e view) decide(
	ctx context.Context, store state.Conversation, subject check.Subject, on check.Occasion,
) (decision Decision) {
	var faults finding.Result
	orders, call := readOrders(&faults), *subject.Call
	if reason, paused := e.pauses(orders, call); paused {
		decision.Action, decision.Words = rules.Deny, pauseWords(reason)
	} else {
		subject.Waivers = waiversOf(store, orders)
		decision.Result = e.Run(ctx, subject, on)
		decision.Include(e.outOfScope(orders, call, decision.Line))
		decision.Words = decision.Feedback(call.Dir)
	}
	decision.Notify(faults.Notices...)
	return decision
}

func (c *Conversation) occasion(at check.Moment, dir string) check.Occasion {
	return check.Occasion{At: at, Agent: c.agent, Dir: dir}
}

var rewrittenRule = &rules.Rule{
	ID: "file-rewritten", Severity: rules.Info,
	Message: "A script rule rewrote this file after your change.",
	Prompt:  "Read the file again before you edit it further.",
}

// AfterTool judges what a call changed. A finding is the agent's only if it is new
// both in the call and in the conversation as a whole.
func (c *Conversation) AfterTool(ctx context.Context, call toolcall.Call) Answer {
	c.followPlan(call)
	line := c.engine.Line(call)
	if line == nil && len(call.Writes) > 0 {
		go c.engine.Prepare(call.Writes[0].Path)
	}
	early, late := c.witness(ctx, call, line)
	c.tracker.Met(early)
	subject := check.Subject{Files: c.changesOf(ctx, call, line), Compare: true}
	subject.Also = func() []check.Subject { return c.soFar(ctx, subject.Files) }
	if subject.Files != nil {
		orders, _ := state.ReadOrders() // the hook before the call has reported a fault
		subject.Waivers = waiversOf(c.tracker.State, orders)
	}
	c.account.tool = call.Tool
	result := c.check(ctx, subject, c.occasion(check.AfterEdit, call.Dir))
	c.tracker.Met(late)
	c.tracker.Told(result.Findings)
	c.countFired(result.Findings)
	// A rule that failed to load may be the one that would have read the file.
	for _, write := range call.Writes {
		result.Notify(c.engine.faultsIn(filepath.Dir(c.engine.realPath(write.Path)))...)
	}
	if line != nil && line.Writes() {
		result.Notify(c.engine.faultsIn(call.Dir)...)
	}
	lead := "kelpie: your change stands, but here is advice on it."
	if result.Reaches(rules.Error) {
		lead = "kelpie: your change broke this project's rules. Fix each error now; the rest is advice."
	}
	feedback := finding.Feedback(lead, result.Findings, call.Dir)
	if result.Reaches(rules.Error) && slices.ContainsFunc(subject.Files, mayBePaste) {
		feedback += "\n\nIf you are moving old code, removing the original clears its findings."
	}
	return c.conclude(call.Dir, result.Result, Answer{Feedback: feedback})
}

// mayBePaste picks out a change that adds enough to be the first half of a move.
func mayBePaste(change source.Change) bool {
	const leastLines = 3
	had := 1
	if change.Before != nil {
		had = change.Before.LineCount()
	}
	return change.After != nil && change.After.LineCount()-had >= leastLines
}

func (c *Conversation) changesOf(ctx context.Context, call toolcall.Call, line *shell.Line) []source.Change {
	switch tracked, ok := c.engine.trackable(call, line); {
	case !ok:
		return nil
	case tracked.Dir != "":
		return c.engine.HeedIgnores(ctx, c.tracker.AfterCommand(ctx, tracked))
	default:
		repoOf := func(path string) string { return c.engine.ProjectOf(path).Repo }
		return c.tracker.AfterEdit(ctx, tracked.Key, c.engine.watchedWrites(call), repoOf)
	}
}

func (e view) faultsIn(dir string) []finding.Notice {
	if project := e.Project(dir); !project.Disabled(dir) {
		return project.Notices
	}
	return nil
}

// check asks the engine about a change, and tells the agent of the files that scripts rewrote.
func (c *Conversation) check(ctx context.Context, subject check.Subject, on check.Occasion) engine.Result {
	subject.Conversation = c.tracker
	result := c.engine.Run(ctx, subject, on)
	for _, file := range result.Rewritten {
		result.Findings = append(result.Findings, finding.Finding{
			Rule: rewrittenRule, File: file, Unplaced: true, Message: rewrittenRule.Message,
			Prompt: rewrittenRule.Prompt,
		})
	}
	finding.Sort(result.Findings)
	c.note(subject, result)
	return result
}

// conclude is the way out of every hook. It adds the notices that are due.
func (c *Conversation) conclude(dir string, result finding.Result, answer Answer) Answer {
	result.Notify(c.tracker.Notices...)
	due := slices.DeleteFunc(slices.Clone(result.Notices), func(notice finding.Notice) bool {
		return c.named && notice.Cause.Lasts() && !c.tracker.State.FirstTime(notice.Error())
	})
	if over := len(due) - finding.MaxListed; over > 0 {
		rest := finding.Plural(over, "more notice") + " left out; `kelpie check` gives them all"
		due = append(due[:finding.MaxListed], finding.Notice{Message: rest})
	}
	c.account.action, c.account.notices = answer.Action, result.Notices
	answer.Notice = strings.TrimSpace(answer.Notice + "\n" + finding.Announce(due, dir))
	return answer
}
