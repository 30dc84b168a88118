package git

import (
	"context"
	"strconv"
	"strings"
)

// A Move is one entry of a reference's log.
type Move struct {
	Commit string
	// Made is set if the commit was made there and then from the index, as
	// opposed to being checked out, pulled, merged, rebased or picked.
	Made bool
	// Resolves is set if it ended a merge, pick or rebase that had stopped. It
	// then holds both what was brought in and what was written meanwhile.
	Resolves bool
}

// Moves returns the last moves of a reference, newest first. A reference with
// no log has none.
func (r *Repo) Moves(ctx context.Context, ref string, count int) (moves []Move) {
	out, _ := output(r.command(ctx, "log", "--walk-reflogs", "--no-show-signature", "-z", "--format=%H %gs",
		"--max-count="+strconv.Itoa(count), ref, "--"))
	for _, entry := range fields(out) {
		commit, subject, _ := strings.Cut(entry, " ")
		action, _, _ := strings.Cut(subject, ":")
		made := action == "commit" || action == "commit (amend)" || action == "commit (initial)"
		resolves := action == "commit (merge)" || action == "commit (cherry-pick)" ||
			strings.HasSuffix(action, " (continue)")
		moves = append(moves, Move{commit, made, resolves})
	}
	return moves
}
