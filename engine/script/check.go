package script

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Job is a script rule's work on some files.
type Job struct {
	Script *rules.Script
	Dir    string   // where it runs
	Top    string   // the folder within which it may report on files
	Files  []string // absolute
	// Diff writes what the script may read on stdin of one file.
	Diff    func(path string) string
	Env     []string
	Timeout time.Duration
	// Slots holds one item for each process that is running, in any job.
	Slots chan struct{}
}

// An Outcome is what a script had to say.
type Outcome struct {
	Reports []Report
	// Rest is what it printed beside reports that have places, such as a summary.
	Rest string
}

// A Report is one complaint. Lines and columns count from 1; zero is unknown.
type Report struct {
	Path               string // absolute; empty if the script did not say
	Line, Column       int
	EndLine, EndColumn int
	Message            string // empty if the script failed without a word
}

// Check runs the script over the job's files, in as many processes as that
// takes. An error says what was not checked; the outcome holds the rest.
func (j Job) Check(ctx context.Context) (Outcome, error) {
	c, err := prepare(j.Dir, j.Script)
	if err != nil {
		return Outcome{}, err
	}
	var refused error
	if c.embeds {
		j.Files = slices.DeleteFunc(slices.Clone(j.Files), func(path string) bool {
			name := j.argument(path, c.pass)
			risky := strings.ContainsFunc(name, isSpecial)
			if risky {
				refused = fmt.Errorf("the name %q would become part of the quoted text round %s; pass it as a word of its own", name, placeholder)
			}
			return risky
		})
	}
	outcome, err := j.checkAll(ctx, c, j.batches(j.Files, c.pass))
	return outcome, errors.Join(err, refused)
}

func isSpecial(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_@%+=:,./-", r)
}

// checkAll starts no more processes once one has run out of time, since a tool
// that hangs would cost that time again for every batch.
func (j Job) checkAll(ctx context.Context, c *command, batches [][]string) (all Outcome, err error) {
	outcomes, failures := make([]Outcome, len(batches)), make([]error, len(batches))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cap(j.Slots))
	for i, files := range batches {
		group.Go(func() error {
			if outcomes[i], failures[i] = j.checkBatch(ctx, c, files); errors.Is(failures[i], ErrTimeout) {
				return failures[i]
			}
			return nil
		})
	}
	err = group.Wait()
	var rest []string
	seen := map[Report]int{} // two batches may both report on a file that each imports
	for i, outcome := range outcomes {
		for _, report := range outcome.Reports {
			if batch, ok := seen[report]; !ok || batch == i {
				seen[report], all.Reports = i, append(all.Reports, report)
			}
		}
		if outcome.Rest != "" {
			rest = append(rest, outcome.Rest)
		}
		if err == nil {
			err = failures[i]
		}
	}
	all.Rest = strings.Join(slices.Compact(rest), "\n")
	return all, err
}

func (j Job) checkBatch(ctx context.Context, c *command, files []string) (Outcome, error) {
	in := Input{Args: j.arguments(files, c.pass), Stdin: &diffs{files: files, of: j.Diff}, Env: j.Env, Timeout: j.Timeout}
	j.Slots <- struct{}{}
	output, err := c.run(ctx, in)
	<-j.Slots
	if err != nil {
		return Outcome{}, err
	}
	outcome, ambiguous := read(output, c.RawOutput, newPlaces(j.Dir, j.Top, files))
	if ambiguous && len(files) > 1 {
		return j.checkAll(ctx, c, j.batches(files, rules.PassEach))
	}
	if output.Cut && output.Code != 0 {
		err = fmt.Errorf("%s printed more than %d MiB, and the rest was not read", c.name, MaxOutput>>20)
	}
	return outcome, err
}

// batches groups files so that each group's arguments fit one process.
func (j Job) batches(files []string, pass rules.Pass) (batches [][]string) {
	const overhead = 9 // an argument's terminator and pointer
	size, batchOf := 0, map[string]int{}
	for _, path := range files {
		argument := j.argument(path, pass)
		if _, passed := batchOf[argument]; !passed {
			if size += len(argument) + overhead; batches == nil || size > maxArguments || pass == rules.PassEach {
				batches, size = append(batches, nil), len(argument)+overhead
			}
			batchOf[argument] = len(batches) - 1
		}
		batches[batchOf[argument]] = append(batches[batchOf[argument]], path)
	}
	return batches
}

func (j Job) arguments(files []string, pass rules.Pass) (arguments []string) {
	if pass == rules.PassNothing {
		return nil
	}
	for _, path := range files {
		arguments = append(arguments, j.argument(path, pass))
	}
	slices.Sort(arguments)
	return slices.Compact(arguments)
}

// argument spells a file so that no program takes it for an option.
func (j Job) argument(path string, pass rules.Pass) string {
	switch pass {
	case rules.PassNothing:
		return ""
	case rules.PassFolders:
		path = filepath.Dir(path)
	case rules.PassFiles, rules.PassEach:
	}
	if j.Script.Absolute || !fspath.Within(j.Dir, path) {
		return filepath.ToSlash(path)
	}
	name := fspath.Relative(j.Dir, path)
	first, _ := utf8.DecodeRuneInString(name)
	switch {
	case name == "":
		return "."
	case pass == rules.PassFolders, first != '.' && first != '_' && !unicode.IsLetter(first) && !unicode.IsDigit(first):
		return "./" + name
	}
	return name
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
