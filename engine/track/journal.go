package track

import (
	"sync"
	"time"

	"kelpie/engine/state"
)

// Journal returns a function that reads all the conversation's records, once.
func (t *Tracker) Journal() func() []state.Record {
	return sync.OnceValue(func() []state.Record {
		records, err := t.State.Journal(time.Time{})
		t.Failed(err)
		return records
	})
}

// Journal is that of the work's conversation.
func (w *Work) Journal() func() []state.Record { return w.tracker.Journal() }

// Met records the steps of rules that the agent took.
func (t *Tracker) Met(steps []state.Met) {
	if len(steps) > 0 {
		t.Append(state.Record{Met: steps})
	}
}
