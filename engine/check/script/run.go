package script

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"kelpie/engine/check"
	"kelpie/engine/check/script/job"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/trust"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

const (
	// How long a script may take where no agent waits, unless its rule says.
	editorTimeout = time.Minute
	checkTimeout  = 10 * time.Minute
	// A named linter may have to fill its cache first.
	linterEditTimeout = time.Minute
	linterStopTimeout = 5 * time.Minute
	// runningRules lists, in a script's environment, the rules that led to it.
	// It keeps a script that calls kelpie from calling itself for ever.
	runningRules = "KELPIE_RULES"
)

// A scriptRun is one script rule's part in a round.
type scriptRun struct {
	*check.Assignment
	round *round
	tree  *tree
	base  job.Job   // before it is planned
	jobs  []job.Job // none if there is nothing to check
	took  time.Duration

	// These are of the present texts.
	unsaved  bool // they are not those on disk
	outcomes []job.Outcome
	findings []finding.Finding
	rest     string
	err      error
	spared   record // of the files that did not have to be run for

	// These are of the texts before the change.
	past      record
	pastTexts map[string][]byte // if it is not of the old texts as they were
	recalled  bool              // all of it
	earlier   check.Result

	// These are of a second comparison.
	first      *scriptRun
	doubted    []finding.Finding // those that the first may have called new
	unverified bool              // it is a first, and went by memory in the trust that the second will run

	grades    [rules.Error]*rules.Rule
	hashes    map[*source.File]uint64
	read      map[string]bool
	untouched map[string]func(source.Span) bool
}

func (r *round) newRun(ctx context.Context, assigned *check.Assignment) *scriptRun {
	s := &scriptRun{
		Assignment: assigned, round: r, tree: r.treeOf(ctx, assigned.Project),
		hashes: map[*source.File]uint64{}, read: map[string]bool{}, untouched: map[string]func(source.Span) bool{},
	}
	s.base = job.Job{
		Script: s.Script, Layout: s.tree.Layout, Dir: s.Origin.Root, Slots: r.slots, Timeout: s.timeout(),
		Env:  []string{runningRules + "=" + strings.TrimSpace(os.Getenv(runningRules)+"\n"+s.ID)},
		Diff: s.diff,
	}
	isWhole := func(folder string) bool { return fspath.Within(folder, s.Origin.Root) }
	if s.Script.ScansAlone && slices.ContainsFunc(r.Folders, isWhole) {
		alone := *s.Script
		alone.Pass, s.base.Script = rules.PassNothing, &alone
	}
	if first, ok := r.firsts.Load(s.Rule); ok && r.About != nil {
		s.follow(first.(*scriptRun))
	} else {
		s.jobs = s.jobsFor(s.Paths)
	}
	return s
}

// jobsFor plans the work on the present texts of some of the rule's files.
func (s *scriptRun) jobsFor(paths []string) []job.Job {
	var others func(path string) bool
	r, files := s.round, slices.Clone(paths)
	if s.Script.Pass == rules.PassNothing || s.Script.Linter != "" && readsMore(s.Script) {
		// To a tool that reads everything, a deletion matters too, and so does where a file came from.
		for _, path := range paths {
			if before := r.changes[path].Before; before != nil && before.Path != path && s.Script.Linter != "" {
				files = append(files, before.Path)
			}
		}
		if r.Compare && r.At != check.AfterEdit { // the callers in other packages are heard by the stop
			others = func(path string) bool { return s.Project.IsFor(s.Rule, path, nil) }
		}
	} else {
		files = slices.DeleteFunc(files, r.deleted)
	}
	return s.plan(files, others)
}

func (s *scriptRun) plan(files []string, others func(path string) bool) []job.Job {
	if len(files) == 0 {
		return nil
	}
	planned := s.base
	planned.Files = files
	return planned.Plan(others)
}

func (s *scriptRun) timeout() time.Duration {
	usual := s.Project.Settings.Limits.ScriptTimeout
	switch at := s.round.At; {
	case at == check.InEditor:
		return editorTimeout
	case !s.round.InHook():
		return checkTimeout
	case s.Script.Linter == "":
		return usual
	case at == check.AtStop:
		return max(usual, linterStopTimeout)
	}
	return max(usual, linterEditTimeout)
}

func (r *round) deleted(path string) bool {
	change, changed := r.changes[path]
	return changed && change.After == nil
}

// diff is what a script may read on stdin. In a scan every file is new.
func (s *scriptRun) diff(path string) string {
	change, changed := s.round.changes[path]
	if !changed { // the script says so if it needs a file that cannot be read
		change.After, _ = source.Read(path, s.Project.Settings.Limits.SourceFile)
	}
	side := func(prefix string, file *source.File) (name, text string) {
		if file == nil {
			return "/dev/null", ""
		}
		return prefix + finding.OneLine(fspath.Relative(s.Origin.Root, file.Path)), string(file.Text)
	}
	oldName, oldText := side("a/", change.Before)
	newName, newText := side("b/", change.After)
	return udiff.Unified(oldName, newName, oldText, newText)
}

// runAll runs every script on the files as they are now.
func (r *round) runAll(ctx context.Context, runs []*scriptRun, result *check.Result) {
	var unsaved map[string][]byte
	if r.Imaginary {
		unsaved = r.texts(false)
	} else if !r.InHook() && len(r.differing()) > 0 {
		unsaved = r.offDisk(r.texts(false))
	}
	rewritten := map[string]*source.File{}
	refresh := func() (changed bool) {
		if unsaved != nil {
			return false
		}
		for _, file := range r.differing() {
			if change := r.changes[file.Path]; file.Text != nil {
				change.After = file
				r.changes[file.Path], rewritten[file.Path], changed = change, file, true
			}
		}
		return changed
	}
	runOne := func(run *scriptRun) {
		if run.err == nil {
			run.runNow(ctx, unsaved)
		}
	}
	var readers []*scriptRun
	for _, run := range runs {
		if run.Script.Rewrites {
			inParallel([]*scriptRun{run}, runOne)
			refresh()
		} else {
			readers = append(readers, run)
		}
	}
	for _, run := range readers {
		if r.Compare && r.InHook() && !run.jobs[0].TakesFiles() {
			r.survey(run.tree)
		}
	}
	if r.About != nil { // the first comparison has watched them
		inParallel(readers, runOne)
		return
	}
	written := r.watch(ctx, readers)
	// If one of these rewrites after all, the others may have read either text.
	if inParallel(readers, runOne); refresh() {
		inParallel(readers, runOne)
		refresh()
	}
	result.Notify(written()...)
	byPath := func(a, b *source.File) int { return strings.Compare(a.Path, b.Path) }
	result.Rewritten = slices.SortedFunc(maps.Values(rewritten), byPath)
}

// differing returns what the disk holds for each changed file whose After it
// does not hold. The text is nil if there is none to read.
func (r *round) differing() (files []*source.File) {
	for path, change := range r.changes {
		if change.After == nil {
			continue
		}
		if file, err := source.Read(path, r.env.ProjectOf(path).Settings.Limits.SourceFile); err != nil {
			files = append(files, source.New(path, nil))
		} else if !bytes.Equal(file.Text, change.After.Text) {
			files = append(files, file)
		}
	}
	return files
}

func (r *round) texts(old bool) map[string][]byte { return textsOf(r.changes, old) }

// textsOf returns each changed file's old or present text, or nil where it has none.
func textsOf(changes map[string]source.Change, old bool) map[string][]byte {
	texts := make(map[string][]byte, len(changes))
	for path := range changes {
		texts[path] = nil
	}
	for _, change := range changes {
		file := change.After
		if old {
			file = change.Before
		}
		if file != nil {
			if texts[file.Path] = slices.Clip(file.Text); file.Text == nil {
				texts[file.Path] = []byte{}
			}
		}
	}
	return texts
}

// offDisk leaves the texts that the disk does not hold.
func (r *round) offDisk(texts map[string][]byte) map[string][]byte {
	maps.DeleteFunc(texts, func(path string, text []byte) bool {
		if text == nil {
			return !fspath.Exists(path)
		}
		file, err := source.Read(path, len(text))
		return err == nil && bytes.Equal(file.Text, text)
	})
	return texts
}

// inParallel lets a panic cost only its own rule.
func inParallel(runs []*scriptRun, work func(*scriptRun)) {
	var group sync.WaitGroup
	for _, run := range runs {
		group.Go(func() {
			started := time.Now()
			defer func() {
				run.took += time.Since(started)
				if cause := recover(); cause != nil {
					run.findings, run.err = nil, fmt.Errorf("internal error: %v", cause)
					run.earlier.Notify(finding.CouldNotCheck(run.Rule, run.err))
				}
			}()
			work(run)
		})
	}
	group.Wait()
}

// runNow does the jobs on the present texts, of which unsaved are not on disk.
func (s *scriptRun) runNow(ctx context.Context, unsaved map[string][]byte) {
	s.unsaved, s.outcomes = unsaved != nil, nil
	due := slices.Clone(s.jobs)
	if s.first != nil {
		s.outcomes, due = s.first.outcomes, due[len(s.first.jobs):]
		for i, j := range due {
			if present, whole := s.recall(j, s.round.texts(false)); whole && s.round.InHook() {
				s.spared.add(present)
				due[i].Files = nil
			}
		}
	}
	s.outcomes = slices.Concat(s.outcomes, s.run(ctx, due, unsaved))
	all := job.Merge(s.outcomes)
	s.findings, s.rest, s.err = slices.DeleteFunc(s.findingsOf(all, unsaved), s.beside()), all.Rest, all.Err
}

// run does jobs with texts in place of the project's own.
func (s *scriptRun) run(ctx context.Context, jobs []job.Job, texts map[string][]byte) []job.Outcome {
	return job.Run(ctx, jobs, job.Texts{Of: texts, Admit: func(top string) error {
		if s.round.env.Trust {
			return nil
		}
		// One of the texts may be another version of the script itself.
		return trust.ExamineCopy(s.Project.Set, s.Rule, top).Err()
	}})
}
