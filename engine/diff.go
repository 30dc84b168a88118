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

	"kelpie/engine/baseline"
	"kelpie/engine/check"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/engine/source"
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
	// Subject has the selected files that a rule reads, in order.
	check.Subject
	// Projects are those that the selection touches, each once.
	Projects []*Project
	// Notices name the files that could not be read.
	Notices []finding.Notice
}

// A diffReader makes a Diff.
type diffReader struct {
	Diff
	engine    *Engine
	base      *Engine // see earlier
	selection Selection
	objects   *git.Objects
	merging   string // the commit that is being merged, if any

	all, sinceTheirs []source.Change // selected or not
	paths            []check.Path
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
	repo, limit := git.Open(root), e.Project(root).Settings.Limits.SourceFile
	base, deltas, err := listDeltas(ctx, repo, selection)
	d := &diffReader{engine: e, selection: selection, objects: repo.Objects(ctx, limit)}
	defer d.objects.Close()
	if own, _ := fspath.GitFolders(root); err == nil && fspath.Exists(filepath.Join(own, "MERGE_HEAD")) {
		d.merging, err = repo.Commit(ctx, "MERGE_HEAD")
	}
	if err != nil {
		return nil, err
	}
	deltas = pairMoves(deltas, d.objects, limit)
	slices.SortFunc(deltas, func(a, b git.Delta) int {
		return walk.Compare(walk.Entry{Path: a.Path}, walk.Entry{Path: b.Path})
	})
	filter, touched := walk.NewFilter(ctx), &Listing{folders: selection.Paths}
	d.base = d.earlier(deltas)
	for _, file := range deltas {
		d.add(file, filter.Ignores(root, file.Path))
		touched.homes = append(touched.homes, filepath.Dir(file.Path), filepath.Dir(file.From))
	}
	for _, path := range selection.Paths {
		below := func(file git.Delta) bool { return fspath.Within(path, file.Path) }
		if _, err := os.Lstat(path); err != nil && !slices.ContainsFunc(deltas, below) {
			d.Notices = append(d.Notices, finding.NotChecked(path, errors.Unwrap(err)))
		}
	}
	d.Projects, d.Compare, d.InShard = e.Projects(touched), true, e.options.Shard.has
	d.Paths, d.Also = func() []check.Path { return slices.Clip(d.paths) }, d.others
	if d.Waivers, err = d.waivers(ctx, repo, base); err != nil {
		return nil, err
	}
	d.Root, d.Selected = root, selection.Paths
	d.Beside = sync.OnceValue(func() map[string]source.Change { return d.beside(ctx, repo, base, deltas) })
	if selection.Since != "" {
		d.Commits = sync.OnceValues(func() ([]git.Commit, error) { return repo.Commits(ctx, base) })
	}
	d.readBaselines(repo.Objects(ctx, baseline.MaxSize), base, deltas)
	return &d.Diff, nil
}

func listDeltas(ctx context.Context, repo *git.Repo, selection Selection) (base string, _ []git.Delta, err error) {
	base, err = repo.Commit(ctx, "HEAD")
	if err == nil && selection.Since != "" {
		base, err = repo.MergeBase(ctx, selection.Since)
	}
	if err != nil {
		return "", nil, err
	}
	list := repo.Since
	if selection.Staged {
		list = repo.Staged
	}
	deltas, err := list(ctx, base)
	return base, deltas, err
}

// newText reads a file as a change leaves it.
func newText(file git.Delta, objects *git.Objects, limit int) ([]byte, error) {
	if file.New == git.OnDisk {
		return bounded.ReadFile(file.Path, limit, "limits.sourceFile")
	}
	return objects.Blob(file.New)
}

// pairMoves follows the moves that git does not: to an untracked file, or of a small one that was edited.
func pairMoves(deltas []git.Delta, objects *git.Objects, limit int) []git.Delta {
	var gone, made []*source.File
	old := map[string]string{}
	isMade := func(file git.Delta) bool { return file.Old == "" && file.New != "" }
	if !slices.ContainsFunc(deltas, isMade) {
		return deltas
	}
	for _, file := range deltas {
		if file.New == "" {
			if text, _ := objects.Blob(file.Old); text != nil { // what cannot be read is no move
				gone, old[file.Path] = append(gone, source.New(file.Path, text)), file.Old
			}
		}
	}
	for _, file := range deltas {
		if gone != nil && isMade(file) {
			if text, err := newText(file, objects, limit); err == nil {
				made = append(made, source.New(file.Path, text))
			}
		}
	}
	moves, moved := delta.Renames(gone, made), map[string]bool{}
	for i, file := range deltas {
		if from := moves[file.Path]; from != "" {
			deltas[i].From, deltas[i].Old, moved[from] = from, old[from], true
		}
	}
	return slices.DeleteFunc(deltas, func(file git.Delta) bool { return moved[file.Path] })
}

// earlier returns the engine with the base's rules, or nil if the change leaves the rules alone.
func (d *diffReader) earlier(deltas []git.Delta) *Engine {
	var changes []source.Change
	for _, file := range deltas {
		if d.engine.IsSettings(file.From) || d.engine.IsSettings(file.Path) {
			before, _ := d.objects.Blob(file.Old) // add reports what cannot be read
			changes = append(changes,
				source.Change{Before: fileOf(file.From, before), After: source.New(file.Path, nil)})
		}
	}
	if changes == nil {
		return nil
	}
	return d.engine.without(changes)
}

func (d *diffReader) follows(path string) bool {
	return d.engine.ProjectOf(path).Follows(path) || d.base != nil && d.base.ProjectOf(path).Follows(path)
}

func (d *diffReader) add(file git.Delta, ignored bool) {
	d.paths = append(d.paths, check.Path{Path: file.Path, Deleted: file.New == ""})
	if file.From != file.Path {
		d.paths[len(d.paths)-1].From = file.From
		d.paths = append(d.paths, check.Path{Path: file.From, Deleted: true})
	}
	project, selected := d.engine.ProjectOf(file.Path), fspath.WithinAny(d.selection.Paths, file.Path)
	if !d.follows(file.Path) && file.From != file.Path { // to the rules, a file that left their reach is gone
		file = git.Delta{Path: file.From, From: file.From, Old: file.Old}
		project = d.engine.ProjectOf(file.Path)
	}
	if ignored && !project.Guards(file.Path) || !d.follows(file.Path) {
		return
	}
	after, err := newText(file, d.objects, project.Settings.Limits.SourceFile)
	before, noBefore := d.objects.Blob(file.Old)
	theirs, noTheirs := d.objects.At(d.merging, file.Path)
	if err = cmp.Or(err, noBefore, noTheirs); err != nil {
		if file.New != "" && selected {
			d.Notices = append(d.Notices, finding.NotChecked(file.Path, err))
		}
		return
	}
	change := source.Change{
		Before: fileOf(file.From, source.WithLineEndsOf(before, after)), After: fileOf(file.Path, after),
	}
	if change == (source.Change{}) || theirs != nil && bytes.Equal(theirs, after) {
		return
	}
	change.Ignored = ignored
	if d.all = append(d.all, change); selected {
		d.Files = append(d.Files, change)
	}
	if theirs != nil {
		other := source.New(file.Path, theirs)
		d.Steps = append(d.Steps, source.Step{Before: change.Before, After: other})
		change.Before = other
		d.Steps = append(d.Steps, source.Step{Change: change, Own: true})
	}
	d.sinceTheirs = append(d.sinceTheirs, change)
}

// others are the comparisons in which a finding may prove old after all: with the
// files outside the selection or the shard, from which it may have moved, and with
// the other side of a merge.
func (d *diffReader) others() (subjects []check.Subject) {
	if len(d.all) > len(d.Files) || d.engine.options.Shard.Count > 1 {
		subjects = append(subjects, check.Subject{Files: d.all, Paths: d.Paths, Beside: d.Beside, Compare: true})
	}
	if d.Steps != nil {
		subjects = append(subjects, check.Subject{Files: d.sinceTheirs, Paths: d.Paths, Compare: true})
	}
	return subjects
}

// beside returns the changes outside the selection and, for the index, the files whose unstaged edits it lacks.
func (d *diffReader) beside(
	ctx context.Context, repo *git.Repo, base string, staged []git.Delta,
) map[string]source.Change {
	texts := check.Subject{Files: d.all}.ByPath()
	if !d.selection.Staged {
		return texts
	}
	objects := repo.Objects(ctx, d.engine.Project(repo.Root).Settings.Limits.SourceFile)
	defer objects.Close()
	isStaged := map[string]bool{}
	for _, file := range staged {
		isStaged[file.From], isStaged[file.Path] = true, true
	}
	onDisk, _ := repo.Since(ctx, base) // without them, as before a first commit, the disk stands in for the index
	for _, file := range onDisk {
		for _, path := range slices.Compact([]string{file.From, file.Path}) {
			if isStaged[path] || !d.engine.ProjectOf(path).Reads(path) {
				continue
			} else if text, err := objects.At(base, path); err == nil {
				texts[path] = source.Change{Before: fileOf(path, text), After: fileOf(path, text)}
			}
		}
	}
	return texts
}

// readBaselines finds the baselines that differ from the base's, be they tracked or not.
func (d *diffReader) readBaselines(objects *git.Objects, base string, deltas []git.Delta) {
	defer objects.Close()
	seen := map[string]bool{}
	for _, project := range d.Projects {
		for _, path := range project.BaselineFiles() {
			file := git.Delta{Path: path, New: git.OnDisk}
			if index := slices.IndexFunc(deltas, func(file git.Delta) bool { return file.Path == path }); index >= 0 {
				file = deltas[index]
			}
			if seen[path] || file.New == git.OnDisk && !fspath.Exists(path) {
				continue
			}
			seen[path] = true
			after, err := newText(file, objects, baseline.MaxSize)
			before, _ := objects.At(base, path) // without it, every entry counts as added
			if err != nil {
				d.Notices = append(d.Notices, finding.NotChecked(path, err))
			} else if after != nil && !bytes.Equal(source.WithLineEndsOf(before, after), after) {
				d.Baselines = append(d.Baselines,
					source.Change{Before: fileOf(path, before), After: fileOf(path, after)})
			}
		}
	}
}

func fileOf(path string, text []byte) *source.File {
	if text == nil {
		return nil
	}
	return source.New(path, text)
}
