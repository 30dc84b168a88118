package script

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	runner "kelpie/engine/script"
	"kelpie/engine/source"
	"kelpie/engine/trust"
	"kelpie/engine/walk"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

const (
	// How long a script may take where no agent waits, unless its rule says.
	editorTimeout = time.Minute
	checkTimeout  = 10 * time.Minute
	// runningRules lists, in a script's environment, the rules that led to it.
	// It keeps a script that calls kelpie from calling itself for ever.
	runningRules = "KELPIE_RULES"
)

// A scriptRun is one script rule's part in a round.
type scriptRun struct {
	*check.Assignment
	round *round
	job   runner.Job

	unsaved bool   // the texts to check are not those on disk
	now     output // of those texts
	err     error
	took    time.Duration

	past     record // of the texts before the change
	recalled bool
	earlier  check.Result
}

// An output is what a script says of one version of the project.
type output struct {
	findings []finding.Finding
	rest     string
}

func (r *round) newRun(d *check.Assignment, slots chan struct{}) *scriptRun {
	run := &scriptRun{Assignment: d, round: r, job: runner.Job{
		Script: d.Script, Dir: d.Origin.Root, Top: d.Project.Top, Files: d.Paths, Slots: slots, Timeout: checkTimeout,
		Env:  []string{runningRules + "=" + strings.TrimSpace(os.Getenv(runningRules)+"\n"+d.ID)},
		Diff: func(path string) string { return r.diff(d, path) },
	}}
	if r.InHook() {
		run.job.Timeout = d.Project.Settings.Limits.ScriptTimeout
	} else if r.At == check.InEditor {
		run.job.Timeout = editorTimeout
	}
	if d.Script.Pass != rules.PassNothing { // to a tool that reads everything, a deletion matters too
		run.job.Files = slices.DeleteFunc(slices.Clone(d.Paths), r.deleted)
	}
	if d.Script.ScansAlone && slices.ContainsFunc(r.Folders, func(folder string) bool { return fspath.Within(folder, d.Origin.Root) }) {
		alone := *d.Script
		alone.Pass, run.job.Script = rules.PassNothing, &alone
	}
	return run
}

func (r *round) deleted(path string) bool {
	change, changed := r.changes[path]
	return changed && change.After == nil
}

// diff is what a script may read on stdin. In a scan every file is new.
func (r *round) diff(d *check.Assignment, path string) string {
	change, changed := r.changes[path]
	if !changed {
		change.After, _ = source.Read(path, d.Project.Settings.Limits.SourceFile) // the script says so if it needs the file
	}
	side := func(prefix string, file *source.File) (name, text string) {
		if file == nil {
			return "/dev/null", ""
		}
		return prefix + finding.OneLine(fspath.Relative(d.Origin.Root, file.Path)), string(file.Text)
	}
	oldName, oldText := side("a/", change.Before)
	newName, newText := side("b/", change.After)
	return udiff.Unified(oldName, newName, oldText, newText)
}

// runAll runs every script on the files as they are now, and returns the
// files that scripts rewrote.
func (r *round) runAll(ctx context.Context, runs []*scriptRun) []*source.File {
	unsaved := r.Imaginary || !r.InHook() && len(r.differing()) > 0
	rewritten := map[string]*source.File{}
	refresh := func() (changed bool) {
		if unsaved {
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
		if run.unsaved = unsaved; unsaved {
			run.now, run.err = run.runInCopy(ctx, run.job, r.texts(false))
		} else if run.err == nil {
			run.now, run.err = run.runOnDisk(ctx)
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
	// If one of these rewrites after all, the others may have read either text.
	if inParallel(readers, runOne); refresh() {
		inParallel(readers, runOne)
		refresh()
	}
	return slices.SortedFunc(maps.Values(rewritten), func(a, b *source.File) int { return strings.Compare(a.Path, b.Path) })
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

// texts returns each changed file's old or present text, or nil where it has none.
func (r *round) texts(old bool) map[string][]byte {
	texts := make(map[string][]byte, len(r.changes))
	for path := range r.changes {
		texts[path] = nil
	}
	for _, change := range r.changes {
		file := change.After
		if old {
			file = change.Before
		}
		if file != nil {
			texts[file.Path] = append([]byte{}, file.Text...)
		}
	}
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
					run.now, run.err = output{}, fmt.Errorf("internal error: %v", cause)
				}
			}()
			work(run)
		})
	}
	group.Wait()
}

// runOnDisk does the job on the project itself, once for each change that ends in the same texts.
func (s *scriptRun) runOnDisk(ctx context.Context) (output, error) {
	if !s.round.Compare {
		return s.runIn(ctx, s.job, nil)
	}
	key := s.memoKey(false)
	known, _ := s.round.outputs.Load(key)
	if now, ok := known.(output); ok {
		return output{slices.Clone(now.findings), now.rest}, nil
	}
	now, err := s.runIn(ctx, s.job, nil)
	if err == nil {
		s.round.outputs.Store(key, output{slices.Clone(now.findings), now.rest})
	}
	return now, err
}

// runInCopy does a job in a copy of the project that has texts in place of its own.
func (s *scriptRun) runInCopy(ctx context.Context, job runner.Job, texts map[string][]byte) (output, error) {
	maps.DeleteFunc(texts, func(path string, _ []byte) bool { return !fspath.Within(job.Top, path) })
	duplicate, err := runner.NewCopy(ctx, job.Top, filesToCopy(ctx, s.Project), texts)
	if err != nil {
		return output{}, fmt.Errorf("text that is not on disk is checked in a copy of the project, but %w", err)
	}
	defer duplicate.Remove()
	if !s.round.env.Trust { // one of the texts may be another version of the script itself
		if err := trust.ExamineCopy(s.Project.Set, s.Rule, duplicate.Path(job.Top)).Err(); err != nil {
			return output{}, err
		}
	}
	return s.runIn(ctx, job, duplicate)
}

// filesToCopy leaves out what cannot be listed, which a script cannot read either.
func filesToCopy(ctx context.Context, p *check.Project) (files []string) {
	if p.Repo == "" && !p.Configured { // not a project but any folder, maybe the user's home
		entries, _ := os.ReadDir(p.Top)
		for _, entry := range entries {
			files = append(files, filepath.Join(p.Top, entry.Name()))
		}
		return files
	}
	entries, _ := walk.Files(ctx, p.Top, p.Top)
	for _, entry := range entries {
		files = append(files, entry.Path)
	}
	return files
}

// runIn does a job in the project itself or, if it is given, in a copy.
func (s *scriptRun) runIn(ctx context.Context, job runner.Job, duplicate *runner.Copy) (output, error) {
	run, stored := job.Check, func(path string) string { return path }
	if duplicate != nil {
		run, stored = func(ctx context.Context) (runner.Outcome, error) { return duplicate.Check(ctx, job) }, duplicate.Path
	}
	outcome, err := run(ctx)
	files := map[string]*source.File{"": nil}
	var findings []finding.Finding
	for _, report := range outcome.Reports {
		file, known := files[report.Path]
		if !known {
			// Read afresh, since the script may have rewritten what it reports on.
			text, _ := bounded.ReadFile(stored(report.Path), s.Project.Settings.Limits.SourceFile, "")
			file = source.New(report.Path, text)
			files[report.Path] = file
		}
		findings = append(findings, scriptFinding(s.Rule, file, report))
	}
	return output{findings, outcome.Rest}, err
}
