package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"kelpie/engine/check/task"
	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/engine/source"
	"kelpie/engine/track"
	"kelpie/engine/walk"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// A Selection says which change of a repository to check, and which part of it.
type Selection struct {
	Since  string // from where HEAD left this revision; empty means from HEAD
	Staged bool   // to the index, and not to the work tree
	Paths  []string
}

// A Diff is a change in a git repository, read and ready to be checked.
type Diff struct {
	// Changes are those to the selected files that a rule reads, in order.
	Changes []Change

	engine    *Engine
	selection Selection
	paths     []task.Change // all that changed, selected or not
	notices   []finding.Notice
	// merged holds, while a merge is staged, the other side of each file in Changes.
	merged map[string]*source.File

	rechecking sync.Mutex // guards Changes while fixed files are put in
}

// Diff reads a change of the repository that holds the first of the paths. An
// error means that the change is not known, which must never pass for no change.
func (e *Engine) Diff(ctx context.Context, selection Selection) (*Diff, error) {
	root := fspath.Repository(selection.Paths[0])
	for _, path := range selection.Paths {
		if root == "" || fspath.Repository(path) != root {
			return nil, fmt.Errorf("--since and --staged need paths in one git repository, and %s is not", path)
		}
	}
	repo := git.Open(root)
	deltas, err := listDeltas(ctx, repo, selection)
	if err != nil {
		return nil, err
	}
	d := &Diff{engine: e, selection: selection, merged: map[string]*source.File{}}
	objects := repo.Objects(ctx, e.Project(root).Settings.Limits.SourceFile)
	defer objects.Close()
	deltas = pairMoves(deltas, objects, e.Project(root).Settings.Limits.SourceFile)
	slices.SortFunc(deltas, func(a, b git.Delta) int { return walk.Compare(walk.Entry{Path: a.Path}, walk.Entry{Path: b.Path}) })
	var other string
	if selection.Staged && selection.Since == "" {
		if other, err = repo.Commit(ctx, "MERGE_HEAD"); err != nil {
			return nil, err
		}
	}
	filter := walk.NewFilter(ctx)
	for _, delta := range deltas {
		d.add(delta, objects, other, d.selects(delta.Path) && !filter.Ignores(root, delta.Path))
	}
	for _, path := range selection.Paths {
		below := func(delta git.Delta) bool { return fspath.Within(path, delta.Path) }
		if _, err := os.Lstat(path); err != nil && !slices.ContainsFunc(deltas, below) {
			d.notices = append(d.notices, finding.NotChecked(path, errors.Unwrap(err)))
		}
	}
	return d, nil
}

func listDeltas(ctx context.Context, repo *git.Repo, selection Selection) ([]git.Delta, error) {
	base, err := repo.Commit(ctx, "HEAD")
	if err == nil && selection.Since != "" {
		base, err = repo.MergeBase(ctx, selection.Since)
	}
	if err != nil {
		return nil, err
	} else if selection.Staged {
		return repo.Staged(ctx, base)
	}
	return repo.Since(ctx, base)
}

// newText reads a file as a change leaves it.
func newText(delta git.Delta, objects *git.Objects, limit int) ([]byte, error) {
	if delta.New == git.OnDisk {
		return bounded.ReadFile(delta.Path, limit, "limits.sourceFile")
	}
	return objects.Blob(delta.New)
}

// pairMoves follows the moves that git does not: to an untracked file, or of a small one that was edited.
func pairMoves(deltas []git.Delta, objects *git.Objects, limit int) []git.Delta {
	var gone, made []track.Text
	old := map[string]string{}
	isMade := func(delta git.Delta) bool { return delta.Old == "" && delta.New != "" }
	if !slices.ContainsFunc(deltas, isMade) {
		return deltas
	}
	for _, delta := range deltas {
		if delta.New == "" {
			if text, _ := objects.Blob(delta.Old); text != nil { // what cannot be read is no move
				gone, old[delta.Path] = append(gone, track.TextOf(delta.Path, text)), delta.Old
			}
		}
	}
	for _, delta := range deltas {
		if gone != nil && isMade(delta) {
			if text, err := newText(delta, objects, limit); err == nil {
				made = append(made, track.TextOf(delta.Path, text))
			}
		}
	}
	moves, moved := track.Moves(gone, made), map[string]bool{}
	for i, delta := range deltas {
		if from := moves[delta.Path]; from != "" {
			deltas[i].From, deltas[i].Old, moved[from] = from, old[from], true
		}
	}
	return slices.DeleteFunc(deltas, func(delta git.Delta) bool { return moved[delta.Path] })
}

func (d *Diff) selects(path string) bool {
	return slices.ContainsFunc(d.selection.Paths, func(selected string) bool { return fspath.Within(selected, path) })
}

// add takes in one file. other is the commit that is being merged, if any.
func (d *Diff) add(delta git.Delta, objects *git.Objects, other string, selected bool) {
	d.paths = append(d.paths, task.Change{Path: delta.Path, Deleted: delta.New == ""})
	if delta.From != delta.Path {
		d.paths = append(d.paths, task.Change{Path: delta.From, Deleted: true})
	}
	project := d.engine.ProjectOf(delta.Path)
	if !selected || !project.Reads(delta.Path) {
		return
	}
	after, err := newText(delta, objects, project.Settings.Limits.SourceFile)
	before, noBefore := objects.Blob(delta.Old)
	theirs, noTheirs := objects.At(other, delta.Path)
	if err = cmp.Or(err, noBefore, noTheirs); err != nil {
		if delta.New != "" {
			d.notices = append(d.notices, finding.NotChecked(delta.Path, err))
		}
		return
	}
	if theirs != nil && bytes.Equal(theirs, after) {
		return
	} else if theirs != nil {
		d.merged[delta.Path] = source.New(delta.Path, theirs)
	}
	if change := (Change{Before: fileOf(delta.From, track.WithLineEndsOf(before, after)), After: fileOf(delta.Path, after)}); change != (Change{}) {
		d.Changes = append(d.Changes, change)
	}
}

func fileOf(path string, text []byte) *source.File {
	if text == nil {
		return nil
	}
	return source.New(path, text)
}

// Projects returns the projects that the selection touches, each once.
func (d *Diff) Projects() []*Project {
	listing := &Listing{folders: d.selection.Paths}
	for _, change := range d.paths {
		listing.homes = append(listing.homes, filepath.Dir(change.Path))
	}
	return d.engine.Projects(listing)
}

// Scan is Engine.Scan for the findings that the change created.
func (d *Diff) Scan(ctx context.Context, emit func([]finding.Finding)) []finding.Notice {
	var faults finding.Result
	for _, project := range d.Projects() {
		faults.Notify(project.Verify()...)
	}
	told := map[finding.Notice]bool{}
	notices := appendNew(nil, append(faults.Notices, d.notices...), told)
	inOrder(ctx, d.Changes, d.check, func(result finding.Result) {
		notices = appendNew(notices, result.Notices, told)
		emit(result.Findings)
	})
	if ctx.Err() != nil {
		return append(notices, finding.Failure("the check was cut short"))
	}
	return notices
}

func (d *Diff) inShard(path string) bool {
	return d.engine.options.Shard.has(d.engine.ProjectOf(path).Set, path)
}

func (d *Diff) check(change Change) finding.Result {
	if !d.inShard(change.Path()) {
		return finding.Result{}
	}
	result := d.engine.CheckChange(change)
	if theirs := d.merged[change.Path()]; theirs != nil && len(result.Findings) > 0 {
		// What either side of a merge had is not new.
		newToThem := finding.Count(d.engine.CheckChange(Change{Before: theirs, After: change.After}).Findings)
		result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool { return newToThem[found.Key()] == 0 })
	}
	return result
}

// Recheck takes in a new text for one of the files, and returns its new findings.
func (d *Diff) Recheck(file *source.File) finding.Result {
	d.rechecking.Lock()
	index, _ := slices.BinarySearchFunc(d.Changes, file.Path, func(change Change, path string) int {
		return walk.Compare(walk.Entry{Path: change.Path()}, walk.Entry{Path: path})
	})
	d.Changes[index].After = file
	d.rechecking.Unlock()
	return d.check(d.Changes[index])
}

// Unaccompanied applies the task rules that require changes to paths. They see
// the whole change, whatever part of it is selected.
func (d *Diff) Unaccompanied() []finding.Finding {
	findings := d.engine.Tasks().AllUnaccompanied(d.paths)
	return slices.DeleteFunc(findings, func(found finding.Finding) bool { return !d.inShard(found.Path()) })
}
