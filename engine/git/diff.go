package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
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

// Since lists the files that differ between a commit and the work tree,
// untracked ones included.
func (r *Repo) Since(ctx context.Context, commit string) ([]Delta, error) {
	deltas, err := r.deltas(r.unfiltered(ctx, diff("diff-index", "--find-renames", commit)...))
	if err != nil {
		return nil, err
	}
	untracked, err := r.untracked(ctx)
	if err != nil {
		return nil, err
	}
	listed := make(map[string]int, len(deltas))
	for i, delta := range deltas {
		listed[delta.Path] = i
	}
	for _, path := range untracked {
		if i, ok := listed[path]; ok {
			deltas[i].New = OnDisk // it has left the index, but not the disk
		} else {
			deltas = append(deltas, Delta{From: path, Path: path, New: OnDisk})
		}
	}
	return r.withoutUntouched(ctx, deltas)
}

// withoutUntouched drops the files whose times changed and whose content did
// not, which only a refresh of the index would tell git.
func (r *Repo) withoutUntouched(ctx context.Context, deltas []Delta) ([]Delta, error) {
	var doubtful []string
	for i, delta := range deltas {
		if delta.New == "" {
			continue
		}
		if info, err := os.Lstat(delta.Path); err != nil && delta.New != OnDisk {
			continue // a sparse checkout has it only in the index
		} else if err != nil || !info.Mode().IsRegular() {
			deltas[i].New = ""
		} else if deltas[i].New = OnDisk; delta.Old != "" && delta.From == delta.Path {
			doubtful = append(doubtful, delta.Path)
		}
	}
	ids := map[string]string{}
	err := r.addHashes(ctx, ids, doubtful)
	return slices.DeleteFunc(deltas, func(delta Delta) bool {
		return delta.Old == ids[delta.Path] && (delta.Old != "" || delta.New == "")
	}), err
}

// Staged lists the files that differ between a commit, or "" for none, and the index.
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
