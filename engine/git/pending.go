package git

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kelpie/rules/fspath"
)

// InIndex stands in for a revision where a file's staged text is meant, as OnDisk may for its present one.
const InIndex = ":0"

// A Pending is a file with changes that no commit has.
type Pending struct {
	Path             string
	Staged, Unstaged bool // it differs between HEAD and the index, and between that and the disk
	Untracked        bool
}

// Pending lists such files among those that some pathspecs name from the folder dir, or all if there are none.
// A submodule is one if it has another commit checked out.
func (r *Repo) Pending(ctx context.Context, dir string, pathspecs []string) (files []Pending, _ error) {
	args := strings.Fields("status --porcelain -z --no-renames --untracked-files=all --ignore-submodules=dirty")
	cmd := r.unfiltered(ctx, slices.Concat(args, []string{"--"}, pathspecs)...)
	cmd.Dir = dir
	out, err := output(cmd)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	for _, entry := range fields(out) {
		file := Pending{Path: r.path(entry[3:]), Untracked: entry[0] == '?', Unstaged: entry[1] != ' '}
		unmerged := strings.Contains(entry[:2], "U") || entry[:2] == "AA" || entry[:2] == "DD"
		file.Staged = entry[0] != ' ' && !file.Untracked && !unmerged
		files = append(files, file)
	}
	return files, nil
}

// Others lists the untracked files that `git ls-files --others` picks, given some options and
// pathspecs in the folder dir. A folder that it does not enter is left out.
func (r *Repo) Others(ctx context.Context, dir string, options, pathspecs []string) (paths []string, _ error) {
	args := []string{"ls-files", "-z", "--others", "--full-name"}
	cmd := r.command(ctx, slices.Concat(args, options, []string{"--"}, pathspecs)...)
	cmd.Dir = dir
	out, err := output(cmd)
	for _, name := range fields(out) {
		if path := r.path(name); !strings.HasSuffix(name, "/") || fspath.IsRepository(path) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// Stashed lists the files that a stash changes, each with the commit that has its stashed text.
// Its text before is in the stash's first parent.
func (r *Repo) Stashed(ctx context.Context, stash string) (map[string]string, error) {
	files := map[string]string{}
	untracked, _ := r.Commit(ctx, stash+"^3") // most stashes have none
	for _, part := range [][2]string{{stash + "^", stash}, {"", untracked}} {
		if part[1] == "" {
			continue
		}
		deltas, err := r.Between(ctx, part[0], part[1])
		if err != nil {
			return nil, err
		}
		for _, delta := range deltas {
			files[delta.From], files[delta.Path] = part[1], part[1]
		}
	}
	return files, nil
}
