// Package job runs a script rule's program over files, from the right folders and
// in as few processes as will do.
//
// A job may be run on texts that are not on disk. No file of the user's is ever
// swapped for that: the tool is handed the text if it can take it, and otherwise
// runs in a copy of the project.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

	"kelpie/engine/check/script/output"
	"kelpie/engine/memo"
	"kelpie/engine/process"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/linter"
)

// A Job is a script rule's work on some files.
type Job struct {
	Script *rules.Script
	Layout *Layout
	Dir    string   // where it runs
	Files  []string // absolute
	// Diff writes what the script may read on stdin of one file.
	Diff    func(path string) string
	Env     []string
	Timeout time.Duration
	// Slots holds one item for each process that is running, in any job.
	Slots chan struct{}
	// Linter is the one that the rule names or, if kelpie knows it, that its command runs. Plan sets it.
	Linter *linter.Linter

	named    bool
	call     linter.Call
	path     []string // of folders that hold the project's programs
	whole    bool     // all of its home is checked
	siblings []string // the homes of all the rule's jobs

	// These are for a run on other texts.
	copy    *replica
	more    []string          // arguments
	aliases map[string]string // what the tool calls a file, and its path
	stdin   []byte
}

// An Outcome is what a job had to say. Err tells what was not checked, and the reports hold the rest.
type Outcome struct {
	Reports []output.Report
	Rest    string // what a script printed beside them, such as a summary
	Err     error
	Blocked bool // an error of the code's kept a known linter from its other checks
	Partial bool // it ran in a copy that lacks files, which a script of unknown habits may have needed
}

// perFile reports whether the job is a named linter's that reads one file at a time.
func (j Job) perFile() bool { return j.named && j.call.Unit == linter.File }

// Reads reports whether a file is of a sort that the job's linter is known to read.
func (j Job) Reads(path string) bool {
	if j.Linter == nil {
		return false
	}
	name := filepath.Base(path)
	return j.Linter.Files.Match(name) || j.Linter.Reads.Match(name) || j.isSettings(name)
}

func (j Job) isSettings(name string) bool {
	isIt := func(marker linter.Marker) bool { return linter.Patterns{marker.File}.Match(name) }
	return slices.ContainsFunc(j.Linter.Settings, isIt)
}

// TakesFiles reports whether the job looks only at the files that it is given, as a rule.
func (j Job) TakesFiles() bool { return j.perFile() || !j.named && j.Script.Pass <= rules.PassEach }

// Reaches reports whether a file lies where a job that is given no files looks, or in a folder above, as settings do.
func (j Job) Reaches(path string) bool {
	if j.whole || j.pass(j.Script.Pass) != rules.PassFolders {
		return true
	}
	folder := filepath.Dir(path)
	return slices.ContainsFunc(j.Files, func(file string) bool {
		given := filepath.Dir(file)
		return fspath.Within(given, folder) || fspath.Within(folder, given)
	})
}

// Covers reports whether the job runs just what another would.
func (j Job) Covers(other Job) bool {
	return !j.TakesFiles() && slices.Equal(j.Identity(), other.Identity())
}

// Identity tells jobs apart by all that they run, but for the files that they take.
func (j Job) Identity() []string {
	parts := slices.Concat([]string{j.Dir, j.Script.Line, fmt.Sprint(j.Script.RawOutput)}, j.Script.Words, j.call.Args)
	if j.TakesFiles() {
		return parts
	}
	return append(parts, j.arguments(j.Files, j.pass(j.Script.Pass))...)
}

// cache names the folder that a tool may keep for one use in one place.
func (j Job) cache(use string) string {
	return store.LinterCaches.Path(memo.KeyOf(j.Dir, use).String()[:32])
}

// run does the job on the files as they lie in its folder, or in its copy.
func (j Job) run(ctx context.Context) Outcome {
	if j.named {
		j.call.Args = fill(j.call.Args, "{cache}", j.cache(fmt.Sprint(j.Linter.Name, j.Script.Args, j.copy != nil)))
	}
	caches := store.LinterCaches.Path()
	if strings.Contains(fmt.Sprint(j.call.Args, j.Script.Words, j.Env, j.Script.Line), caches) {
		store.LinterCaches.Prune(nil)
		_ = os.MkdirAll(caches, 0o700) // the tool says so if it matters
		if script := *j.Script; script.Sandbox.Writable != nil {
			script.Sandbox.Writable = append(slices.Clip(script.Sandbox.Writable), caches)
			j.Script = &script
		}
	}
	if j.call.Unit == linter.Package { // a package may be gone, or still to come
		isAbsent := func(file string) bool { return !fspath.IsFolder(j.copy.inside(filepath.Dir(file))) }
		j.Files = slices.DeleteFunc(slices.Clone(j.Files), isAbsent)
	}
	command, err := process.Prepare(j.copy.inside(j.Dir), j.Script)
	if err != nil {
		return Outcome{Err: err}
	}
	pass := j.pass(command.Pass)
	var refused error
	if command.Embeds {
		j.Files = slices.DeleteFunc(slices.Clone(j.Files), func(path string) bool {
			name := j.argument(path, pass)
			risky := strings.ContainsFunc(name, isSpecial)
			if risky {
				refused = fmt.Errorf("the name %q would become part of the quoted text round {file}; "+
					"pass it as a word of its own", name)
			}
			return risky
		})
	}
	outcome := j.runAll(ctx, command, j.batches(j.Files, pass))
	outcome.Err = errors.Join(outcome.Err, refused)
	return outcome
}

func isSpecial(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_@%+=:,./-", r)
}

// runAll starts no more processes once one has run out of time, since a tool
// that hangs would cost that time again for every batch.
func (j Job) runAll(ctx context.Context, command *process.Command, batches [][]string) Outcome {
	outcomes := make([]Outcome, len(batches))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cap(j.Slots))
	for i, files := range batches {
		group.Go(func() error {
			if outcomes[i] = j.runBatch(ctx, command, files); errors.Is(outcomes[i].Err, process.ErrTimeout) {
				return outcomes[i].Err
			}
			return nil
		})
	}
	late := group.Wait()
	all := Merge(outcomes)
	if late != nil {
		all.Err = late
	}
	return all
}

// Merge joins outcomes, two of which may report on a file that each imports. It keeps the first error.
func Merge(outcomes []Outcome) (all Outcome) {
	var rest []string
	seen := map[output.Report]int{}
	for i, outcome := range outcomes {
		for _, report := range outcome.Reports {
			if first, ok := seen[report]; !ok || first == i {
				seen[report], all.Reports = i, append(all.Reports, report)
			}
		}
		if outcome.Rest != "" {
			rest = append(rest, outcome.Rest)
		}
		all.Err = cmp.Or(all.Err, outcome.Err)
		all.Blocked, all.Partial = all.Blocked || outcome.Blocked, all.Partial || outcome.Partial
	}
	all.Rest = strings.Join(slices.Compact(rest), "\n")
	return all
}

func (j Job) runBatch(ctx context.Context, command *process.Command, files []string) Outcome {
	in := process.Input{
		Args: slices.Concat(j.call.Args, j.more, j.arguments(files, j.pass(command.Pass))),
		Path: j.path, Env: j.Env, Timeout: j.Timeout,
	}
	if j.stdin != nil {
		in.Stdin = strings.NewReader(string(j.stdin))
	} else if !j.named {
		in.Stdin = &diffs{files: files, of: j.Diff}
	}
	j.Slots <- struct{}{}
	ended, err := command.Run(ctx, in)
	<-j.Slots
	if err != nil {
		return Outcome{Err: err}
	}
	reading, err := j.read(command.Name, ended, files)
	if reading.Ambiguous() && len(files) > 1 && !j.named {
		return j.runAll(ctx, command, j.batches(files, rules.PassEach))
	}
	if ended.Cut && ended.Code != 0 {
		err = fmt.Errorf("%s printed more than %d MiB, and the rest was not read", command.Name, process.MaxOutput>>20)
	}
	blocked := j.Linter != nil && ended.Code != 0 && matches(j.Linter.Blocked, ended.Text())
	return Outcome{Reports: reading.Reports, Rest: reading.Rest, Err: err, Blocked: blocked}
}

// diffs makes each file's diff only when it is read, as most scripts read none.
type diffs struct {
	files   []string
	of      func(path string) string
	pending string
}

func (d *diffs) Read(buffer []byte) (int, error) {
	for d.pending == "" {
		if len(d.files) == 0 || d.of == nil {
			return 0, io.EOF
		}
		d.pending, d.files = d.of(d.files[0]), d.files[1:]
	}
	count := copy(buffer, d.pending)
	d.pending = d.pending[count:]
	return count, nil
}
