package track

import (
	"context"
	"errors"
	"fmt"
	"time"

	"kelpie/engine/git"
)

// stallMemory is how long git gets only a tenth of its time after running out of
// it. What hangs it, such as a named pipe, would hold up every command.
const stallMemory = 5 * time.Minute

// Timed bounds the time that git has to read a work tree. Call done afterwards.
func (t *Tracker) Timed(ctx context.Context, root string) (_ context.Context, done func()) {
	limit := t.GitTimeout(root)
	late := fmt.Errorf("git gave no answer in time; see whether `git status` hangs, or raise limits.scriptTimeout "+
		"above %s", limit)
	stall := "stall in " + root
	stalled := t.State.Lately(stall, stallMemory)
	if stalled {
		limit /= 10
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, late)
	return ctx, func() {
		if !stalled && errors.Is(context.Cause(ctx), late) {
			t.Failed(t.State.Note(stall))
		}
		cancel()
	}
}

// Status is git's, within that time.
func (t *Tracker) Status(ctx context.Context, repo *git.Repo) (git.Status, error) {
	ctx, done := t.Timed(ctx, repo.Root)
	defer done()
	return repo.Status(ctx)
}
