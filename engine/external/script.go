package external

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

	"kelpie/engine/finding"
	"kelpie/engine/script"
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

var rewrittenRule = &rules.Rule{
	ID: "file-rewritten", Severity: rules.Info,
	Message: "A script rule rewrote this file after your change.", Prompt: "Read the file again before you edit it further.",
}

// A scriptRun is one script rule's part in a round.
type scriptRun struct {
	*duty
	round *Round
	job   script.Job

	unsaved bool   // the texts to check are not those on disk
	now     survey // of those texts
	err     error
	notices []finding.Notice // about a baseline
	took    time.Duration
}

// A survey is what a script says of one version of the project.
type survey struct {
	findings []finding.Finding
	rest     string
}

func (r *Round) runScripts(ctx context.Context, x *Outcome) {
	slots := make(chan struct{}, r.duties[0].project.Settings.Limits.ScriptJobs)
	var runs []*scriptRun
	for _, d := range r.duties {
		if d.Script == nil || slices.Contains(strings.Split(os.Getenv(runningRules), "\n"), d.ID) {
			continue
		}
		if run := r.newRun(d, slots); len(run.job.Files) == 0 {
			continue
		} else if err := r.runner.Consent(d.Rule); err != nil {
			x.Notify(finding.Untrusted(d.Rule, err))
		} else {
			runs = append(runs, run)
		}
	}
	if runs == nil {
		return
	}
	x.Rewritten = r.surveyAll(ctx, runs)
	inParallel(runs, func(run *scriptRun) { run.narrow(ctx) })
	for _, run := range runs {
		x.Took[run.Rule] = run.took
		if found := run.now.findings; len(found) > 0 {
			found[0].Output = finding.Clip(run.now.rest, maxMessage)
			x.Findings = append(x.Findings, found...)
		}
		if x.Notify(run.notices...); run.err != nil {
			x.Notify(finding.CouldNotCheck(run.Rule, run.err))
		}
	}
	for _, file := range x.Rewritten {
		if r.inHook() {
			x.Findings = append(x.Findings, finding.Finding{
				Rule: rewrittenRule, File: file, Unplaced: true, Message: rewrittenRule.Message, Prompt: rewrittenRule.Prompt,
			})
		}
	}
}

func (r *Round) newRun(d *duty, slots chan struct{}) *scriptRun {
	run := &scriptRun{duty: d, round: r, job: script.Job{
		Script: d.Script, Dir: d.Origin.Root, Top: d.project.Top, Files: d.paths, Slots: slots, Timeout: checkTimeout,
		Env:  []string{runningRules + "=" + strings.TrimSpace(os.Getenv(runningRules)+"\n"+d.ID)},
		Diff: func(path string) string { return r.diff(d, path) },
	}}
	if r.inHook() {
		run.job.Timeout = d.project.Settings.Limits.ScriptTimeout
	} else if r.At == InEditor {
		run.job.Timeout = editorTimeout
	}
	if d.Script.Pass != rules.PassNothing { // to a tool that reads everything, a deletion matters too
		run.job.Files = slices.DeleteFunc(slices.Clone(d.paths), r.deleted)
	}
	if d.Script.ScansAlone && slices.ContainsFunc(r.folders, func(folder string) bool { return fspath.Within(folder, d.Origin.Root) }) {
		alone := *d.Script
		alone.Pass, run.job.Script = rules.PassNothing, &alone
	}
	return run
}

func (r *Round) deleted(path string) bool {
	change, changed := r.changes[path]
	return changed && change.After == nil
}

// diff is what a script may read on stdin. In a scan every file is new.
func (r *Round) diff(d *duty, path string) string {
	change, changed := r.changes[path]
	if !changed {
		change.After, _ = source.Read(path, d.project.Settings.Limits.SourceFile) // the script says so if it needs the file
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

// surveyAll runs every script on the files as they are now, and returns the
// files that scripts rewrote.
func (r *Round) surveyAll(ctx context.Context, runs []*scriptRun) []*source.File {
	unsaved := r.trial || !r.inHook() && len(r.differing()) > 0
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
	surveyOne := func(run *scriptRun) {
		if run.unsaved = unsaved; unsaved {
			run.now, run.err = run.surveyCopy(ctx, run.job, r.texts(false))
		} else if run.err == nil {
			run.now, run.err = run.survey(ctx, run.job, nil)
		}
	}
	var readers []*scriptRun
	for _, run := range runs {
		if run.Script.Rewrites {
			inParallel([]*scriptRun{run}, surveyOne)
			refresh()
		} else {
			readers = append(readers, run)
		}
	}
	// If one of these rewrites after all, the others may have read either text.
	if inParallel(readers, surveyOne); refresh() {
		inParallel(readers, surveyOne)
		refresh()
	}
	return slices.SortedFunc(maps.Values(rewritten), func(a, b *source.File) int { return strings.Compare(a.Path, b.Path) })
}

// differing returns what the disk holds for each changed file whose After it
// does not hold. The text is nil if there is none to read.
func (r *Round) differing() (files []*source.File) {
	for path, change := range r.changes {
		if change.After == nil {
			continue
		}
		if file, err := source.Read(path, r.runner.projectOf(path).Settings.Limits.SourceFile); err != nil {
			files = append(files, source.New(path, nil))
		} else if !bytes.Equal(file.Text, change.After.Text) {
			files = append(files, file)
		}
	}
	return files
}

// texts returns each changed file's old or present text, or nil where it has none.
func (r *Round) texts(old bool) map[string][]byte {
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
					run.now, run.err = survey{}, fmt.Errorf("internal error: %v", cause)
				}
			}()
			work(run)
		})
	}
	group.Wait()
}

// surveyCopy does a job in a copy of the project that has texts in place of its own.
func (s *scriptRun) surveyCopy(ctx context.Context, job script.Job, texts map[string][]byte) (survey, error) {
	maps.DeleteFunc(texts, func(path string, _ []byte) bool { return !fspath.Within(job.Top, path) })
	duplicate, err := script.NewCopy(ctx, job.Top, s.project.filesToCopy(ctx), texts)
	if err != nil {
		return survey{}, fmt.Errorf("text that is not on disk is checked in a copy of the project, but %w", err)
	}
	defer duplicate.Remove()
	if !s.round.runner.Trust { // one of the texts may be another version of the script itself
		if err := trust.ExamineCopy(s.project.Set, s.Rule, duplicate.Path(job.Top)).Err(); err != nil {
			return survey{}, err
		}
	}
	return s.survey(ctx, job, duplicate)
}

// filesToCopy leaves out what cannot be listed, which a script cannot read either.
func (p Project) filesToCopy(ctx context.Context) (files []string) {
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

// survey does a job in the project itself or, if it is given, in a copy.
func (s *scriptRun) survey(ctx context.Context, job script.Job, duplicate *script.Copy) (survey, error) {
	check, stored := job.Check, func(path string) string { return path }
	if duplicate != nil {
		check, stored = func(ctx context.Context) (script.Outcome, error) { return duplicate.Check(ctx, job) }, duplicate.Path
	}
	outcome, err := check(ctx)
	files := map[string]*source.File{"": nil}
	var findings []finding.Finding
	for _, report := range outcome.Reports {
		file, known := files[report.Path]
		if !known {
			// Read afresh, since the script may have rewritten what it reports on.
			text, _ := bounded.ReadFile(stored(report.Path), s.project.Settings.Limits.SourceFile, "")
			file = source.New(report.Path, text)
			files[report.Path] = file
		}
		findings = append(findings, scriptFinding(s.Rule, file, report))
	}
	return survey{s.round.unsilenced(findings), outcome.Rest}, err
}

// JudgeLine lets a command rule's script judge a pending shell line. A
// notice means that the line was not judged, and must not be held up for it.
func (u *Runner) JudgeLine(ctx context.Context, set *rules.Set, rule *rules.Rule, line string) (output string, failed bool, _ []finding.Notice) {
	if err := u.Consent(rule); err != nil {
		return "", false, []finding.Notice{finding.Untrusted(rule, err)}
	}
	in := script.Input{Stdin: strings.NewReader(line), Timeout: set.Settings.Limits.ScriptTimeout}
	ended, err := script.Run(ctx, rule.Origin.Root, rule.Command.Script, in)
	if err != nil {
		return "", false, []finding.Notice{finding.CouldNotCheck(rule, err)}
	}
	return ended.Text(), ended.Code != 0, nil
}
