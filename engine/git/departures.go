package git

import (
	"context"
	"strings"
)

// A Departure is a commit's deleting a file, or moving it away.
type Departure struct{ Path, Commit, Date string }

// Departures lists those of the last thousand commits that have any, the latest first.
func (r *Repo) Departures(ctx context.Context) (all []Departure, _ error) {
	out, err := output(r.command(ctx, "log", "-z", "--max-count=1000", "--no-renames", "--no-show-signature",
		"--diff-filter=D", "--name-only", "--format=/%h %cs")) // no name starts with a slash
	var commit, date string
	for _, field := range fields(out) {
		if heading, ok := strings.CutPrefix(field, "/"); ok {
			commit, date, _ = strings.Cut(heading, " ")
		} else {
			all = append(all, Departure{r.path(strings.TrimPrefix(field, "\n")), commit, date})
		}
	}
	return all, err
}

// Files lists what git tracks, whether or not it is checked out.
func (r *Repo) Files(ctx context.Context) ([]string, error) {
	out, err := output(r.command(ctx, "ls-files", "-z"))
	return r.paths(out), err
}
