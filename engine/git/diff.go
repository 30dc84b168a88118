package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// A Delta is one file's change. Old and New are the ids of its two contents,
// and are empty on a side where it is missing or is no regular file.
type Delta struct {
	From, Path string // these differ if the file moved
	Old, New   string
}

// OnDisk stands in Delta.New for content that is only in the work tree.
const OnDisk = "on disk"

// MergeBase returns the commit where HEAD left ref.
func (r *Repo) MergeBase(ctx context.Context, ref string) (string, error) {
	commit, err := r.Commit(ctx, ref)
	if err != nil {
		return "", err
	}
	problem := fmt.Sprintf("%q names no commit here; check its spelling, or fetch it", ref)
	if commit != "" {
		cmd := r.command(ctx, "merge-base", commit, "HEAD")
		if base, err := output(cmd); !saidNo(cmd) {
			return strings.TrimSpace(base), err
		}
		problem = fmt.Sprintf("%q and HEAD share no commit here", ref)
	}
	if shallow, _ := output(r.command(ctx, "rev-parse", "--is-shallow-repository")); shallow == "true\n" {
		problem += ". This clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
	}
	return "", errors.New(problem)
}

// Commit returns the id of the commit that a revision names, or "" if none.
func (r *Repo) Commit(ctx context.Context, revision string) (string, error) {
	if strings.HasPrefix(revision, "-") {
		return "", nil
	}
	cmd := r.command(ctx, "rev-parse", "--quiet", "--verify", revision+"^{commit}")
	id, err := output(cmd)
	if saidNo(cmd) {
		return "", nil
	}
	return strings.TrimSpace(id), err
}

// Since lists the tracked files that may differ between a commit and the work
// tree. A file that was only touched is among them.
func (r *Repo) Since(ctx context.Context, commit string) ([]Delta, error) {
	deltas, err := r.deltas(r.unfiltered(ctx, diff("diff-index", "--find-renames", commit)...))
	for i := range deltas {
		if deltas[i].New != "" {
			deltas[i].New = OnDisk
		}
	}
	return deltas, err
}

// Staged lists what a commit made now would change. During a merge that
// includes the other side's work, which MERGE_HEAD holds.
func (r *Repo) Staged(ctx context.Context, base string) ([]Delta, error) {
	base, err := r.orEmptyTree(ctx, base)
	if err != nil {
		return nil, err
	}
	cmd := r.unfiltered(ctx, diff("diff-index", "--cached", "--find-renames", base)...)
	// For `git commit -a` or `git commit PATH`, a hook is given an index of its own.
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index)
	}
	return r.deltas(cmd)
}

// Between lists the files that differ between two commits. "" has no files.
func (r *Repo) Between(ctx context.Context, from, to string) ([]Delta, error) {
	if from == to {
		return nil, nil
	}
	from, badFrom := r.orEmptyTree(ctx, from)
	to, badTo := r.orEmptyTree(ctx, to)
	if err := errors.Join(badFrom, badTo); err != nil {
		return nil, err
	}
	return r.deltas(r.command(ctx, diff("diff-tree", "-r", "--no-renames", from, to)...))
}

func (r *Repo) orEmptyTree(ctx context.Context, commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	tree, err := output(r.command(ctx, "hash-object", "-t", "tree", "--stdin"))
	return strings.TrimSpace(tree), err
}

// diff spells a plumbing diff; `git diff` itself would refresh the index.
func diff(command string, args ...string) []string {
	return append(append([]string{command, "--raw", "-z", "--no-abbrev", "--ignore-submodules=all"}, args...), "--")
}

func (r *Repo) deltas(cmd *exec.Cmd) (deltas []Delta, _ error) {
	out, err := output(cmd)
	for rest := fields(out); len(rest) > 1; {
		about := strings.Fields(rest[0][1:]) // two modes, two ids and a status
		names := 1
		if about[4][0] == 'R' {
			names = 2
		}
		delta := Delta{From: r.path(rest[1]), Path: r.path(rest[names])}
		if isFileMode(about[0]) {
			delta.Old = about[2]
		}
		if isFileMode(about[1]) {
			delta.New = about[3]
		}
		if about[4] != "U" {
			deltas = append(deltas, delta)
		}
		rest = rest[1+names:]
	}
	return deltas, err
}
