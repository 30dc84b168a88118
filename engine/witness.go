package engine

import (
	"context"

	"kelpie/engine/shell"
	"kelpie/engine/state"
	"kelpie/engine/toolcall"
)

// A witness is a checker whose rules look back on a conversation's calls.
type witness interface {
	Witness(context.Context, toolcall.Call, *shell.Line) (early, late []state.Met)
}

// Witness returns what the rules need the journal to keep of a call: before the call's edits, and after them.
func (e *Engine) Witness(ctx context.Context, call toolcall.Call, line *shell.Line) (early, late []state.Met) {
	for _, checker := range e.checkers {
		if w, ok := checker.(witness); ok {
			first, last := w.Witness(ctx, call, line)
			early, late = append(early, first...), append(late, last...)
		}
	}
	return early, late
}
