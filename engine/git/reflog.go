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
}

// Moves returns the last moves of a reference, newest first. A reference with
// no log has none.
func (r *Repo) Moves(ctx context.Context, ref string, count int) (moves []Move) {
	out, _ := output(r.command(ctx, "log", "--walk-reflogs", "--no-show-signature", "-z", "--format=%H %gs",
		"--max-count="+strconv.Itoa(count), ref, "--"))
	for _, entry := range fields(out) {
		commit, subject, _ := strings.Cut(entry, " ")
		action, _, _ := strings.Cut(subject, ":")
		moves = append(moves, Move{commit, action == "commit" || action == "commit (amend)" || action == "commit (initial)"})
	}
	return moves
}
