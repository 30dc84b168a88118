package conversation

import (
	"context"

	"kelpie/engine/shell"
	"kelpie/engine/state"
	"kelpie/engine/toolcall"
	"kelpie/rules"
)

// witnessAhead records the steps of a call whose end no hook may report.
func (c *Conversation) witnessAhead(ctx context.Context, call toolcall.Call, decision Decision) {
	if decision.Action != rules.Ask && (call.Tool == toolcall.Read || decision.Line != nil && !call.EndReported) {
		early, late := c.engine.Witness(ctx, call, decision.Line)
		c.tracker.Met(append(early, late...))
	}
}

// witness returns the steps of a call that has ended, to be recorded before its edits and after them.
func (c *Conversation) witness(ctx context.Context, call toolcall.Call, line *shell.Line) (early, late []state.Met) {
	if line == nil && call.Tool != toolcall.Read {
		return nil, nil
	}
	return c.engine.Witness(ctx, call, line)
}

func noJournal() []state.Record { return nil }
