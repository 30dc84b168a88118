package engine

import (
	"context"
	"errors"
	"io/fs"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/toolcall"
	"kelpie/rules"
)

// A Conversation follows one agent's work from its start to its stop.
type Conversation struct {
	engine    *Engine
	agent, id string
}

// Conversation returns the conversation that an agent knows by id.
func (e *Engine) Conversation(agent, id string) *Conversation {
	return &Conversation{engine: e, agent: agent, id: id}
}

// An Answer is what kelpie has to say at one point of a conversation.
type Answer struct {
	// Action is Deny or Ask before a tool. At a stop, Deny holds the turn open.
	Action   rules.Action
	Feedback string // for the model
	Notice   string // for the person
}

// AfterTool judges what a call changed.
func (c *Conversation) AfterTool(_ context.Context, call toolcall.Call) Answer {
	var result finding.Result
	for _, write := range call.Writes {
		path := rules.RealPath(write.Path)
		after, err := c.engine.ProjectOf(path).Read(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			result.Notify(finding.NotChecked(path, err))
			continue
		}
		change := Change{After: after, ByAgent: true}
		if write.Before != nil {
			change.Before = source.New(path, write.Before)
		}
		result.Add(c.engine.CheckChange(change))
	}
	lead := "kelpie: your change stands, but here is advice on it."
	if result.Reaches(rules.Error) {
		lead = "kelpie: your change broke this project's rules. Fix each error now; the rest is advice."
	}
	return Answer{Feedback: finding.Feedback(lead, result.Findings, call.Dir), Notice: finding.Announce(result.Notices, call.Dir)}
}
