// Package uncommitted works out whose uncommitted work each git command of a shell line
// would put in a commit, or destroy.
//
// It plays the line's commands on a model of the index and the disk, and leaves
// pathspecs to git itself. Like any check, it only looks.
package uncommitted

import (
	"context"
	"errors"
	"slices"

	"kelpie/engine/git"
	"kelpie/engine/shell"
	"kelpie/rules/fspath"
)

// A Conversation knows which changes are its own.
type Conversation interface {
	// Authorship returns a test of whether it made all of a file's change between two revisions.
	Authorship(ctx context.Context, repo string) (made func(path, from, to string) bool, done func())
	// Timed bounds the time that git has to read a work tree. Call done afterwards.
	Timed(ctx context.Context, repo string) (_ context.Context, done func())
}

// ErrUntold is the error for a command whose work tree, commit or stash only running the line would tell.
var ErrUntold = errors.New("the line does not say what the command acts on")

// OfOthers returns the files in which one of a line's commands would commit or destroy work
// that is not the conversation's. Without a conversation, all work is somebody else's.
func OfOthers(ctx context.Context, line *shell.Line, wanted *shell.Command, own Conversation) ([]string, error) {
	verb := verbOf(wanted)
	elsewhere := wanted.Dir == "" || namesItsRepository(wanted) || isAdrift(line, wanted) && verb != "commit"
	if verb == "" || elsewhere && seemsToSwitch(wanted) {
		return nil, nil
	} else if elsewhere {
		return nil, ErrUntold
	}
	root := treeOf(wanted)
	if root == "" && verb == "worktree" { // it may be named by the end of its path
		return nil, ErrUntold
	} else if root == "" {
		return nil, nil
	}
	tree := &tree{repo: git.Open(root), line: line, made: func(_, _, _ string) bool { return false }}
	if own != nil {
		limited, stop := own.Timed(ctx, root)
		defer stop()
		made, done := own.Authorship(limited, root)
		defer done()
		ctx, tree.made = limited, made
	}
	tree.load(ctx)
	for _, earlier := range line.Commands[:slices.Index(line.Commands, wanted)] {
		if verbOf(earlier) != "" && earlier.Dir != "" && treeOf(earlier) == root {
			tree.play(ctx, earlier)
		}
	}
	var paths []string
	for _, taken := range tree.play(ctx, wanted) {
		spared := slices.Contains([]string{"reset", "restore", "checkout", "switch"}, verb) &&
			fspath.IsRepository(taken.path) // these leave a submodule as it is
		if !spared && !tree.made(taken.path, taken.from, taken.to) {
			paths = append(paths, taken.path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), tree.err
}

// treeOf returns the top of the work tree that a command acts on, or "".
func treeOf(command *shell.Command) string {
	if verbOf(command) == "worktree" {
		return removedTree(command)
	}
	return fspath.Repository(fspath.Real(command.Dir))
}

// A change is one file's, between two revisions.
type change struct{ path, from, to string }

// A file holds the changes that its staged text has over HEAD, and that its text on disk has over that.
type file struct {
	staged, unstaged []change
	untracked        bool
}

// A tree is a work tree as the commands so far would leave it.
type tree struct {
	repo    *git.Repo
	line    *shell.Line
	made    func(path, from, to string) bool
	files   map[string]*file
	moved   []*file    // by the line, so that any pathspec may name them
	stashes [][]change // that the line makes, the last on top
	// renumbered is set once the line has removed a stash that was there before.
	renumbered bool
	err        error // the first
}

func (t *tree) failed(err error) {
	if t.err == nil {
		t.err = err
	}
}

func (t *tree) file(path string) *file {
	if t.files[path] == nil {
		t.files[path] = &file{}
	}
	return t.files[path]
}

func (t *tree) load(ctx context.Context) {
	pending, err := t.repo.Pending(ctx, t.repo.Root, nil)
	t.failed(err)
	t.files = map[string]*file{}
	for _, entry := range pending {
		f, base := t.file(entry.Path), "HEAD"
		if f.untracked = entry.Untracked; entry.Staged {
			f.staged, base = []change{{entry.Path, "HEAD", git.InIndex}}, git.InIndex
		}
		if entry.Unstaged {
			f.unstaged = []change{{entry.Path, base, git.OnDisk}}
		}
	}
}

// named returns the files that pathspecs name, or all if there are none.
func (t *tree) named(ctx context.Context, call invocation) (files []*file) {
	if call.pathspecs == nil {
		for _, f := range t.files {
			files = append(files, f)
		}
		return files
	}
	pending, err := t.repo.Pending(ctx, call.Dir, call.pathspecs)
	t.failed(err)
	for _, entry := range pending {
		files = append(files, t.file(entry.Path))
	}
	return append(files, t.moved...)
}

func tracked(files []*file) []*file {
	return slices.DeleteFunc(files, func(f *file) bool { return f.untracked })
}

func stage(files []*file) {
	for _, f := range files {
		*f = file{staged: append(f.staged, f.unstaged...)}
	}
}

func unstage(files []*file) {
	for _, f := range files {
		f.staged, f.unstaged = nil, append(f.unstaged, f.staged...)
	}
}

// The parts of a file's uncommitted work.
const (
	inIndex = 1 << iota
	onDisk
)

// take empties some parts of files, and returns what they held.
func take(files []*file, parts int) (taken []change) {
	for _, f := range files {
		if parts&inIndex != 0 {
			taken, f.staged = append(taken, f.staged...), nil
		}
		if parts&onDisk != 0 {
			taken, f.unstaged = append(taken, f.unstaged...), nil
		}
	}
	return taken
}
