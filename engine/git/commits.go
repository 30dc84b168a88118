package git

import (
	"context"
	"strings"
)

// A Commit is one entry of a branch's history.
type Commit struct {
	ID      string // abbreviated; empty for one that is about to be made
	Message string
	Merge   bool
}

// Commits lists those that HEAD has and base lacks, oldest first.
func (r *Repo) Commits(ctx context.Context, base string) (commits []Commit, _ error) {
	out, err := output(r.command(ctx, "log", "-z", "--reverse", "--no-show-signature", "--encoding=UTF-8",
		"--format=%h %p%n%B", base+"..HEAD", "--"))
	for _, entry := range fields(out) {
		head, message, _ := strings.Cut(entry, "\n")
		if ids := strings.Fields(head); len(ids) > 0 {
			commits = append(commits, Commit{ID: ids[0], Message: message, Merge: len(ids) > 2})
		}
	}
	return commits, err
}

// Draft makes a commit of the text that git gives its commit-msg hook. edited says that it passed through an
// editor, and so has comments, and perhaps a diff, that git is about to take out.
func (r *Repo) Draft(ctx context.Context, text string, edited bool) (Commit, error) {
	merging, err := r.Commit(ctx, "MERGE_HEAD")
	if err != nil || !edited {
		return Commit{Message: text, Merge: merging != ""}, err
	}
	text, _, _ = strings.Cut(text, " ------------------------ >8 ------------------------")
	cmd := r.command(ctx, "stripspace", "--strip-comments")
	cmd.Stdin = strings.NewReader(text)
	text, err = output(cmd)
	return Commit{Message: text, Merge: merging != ""}, err
}
