package task

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/engine/process"
	"kelpie/engine/state"
	"kelpie/engine/trust"
	"kelpie/engine/walk"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Check is a rule that names a command, in the project where it holds.
type Check struct {
	Rule    *rules.Rule
	Project *rules.Set
}

// A Standing is what the receipts say of a check.
type Standing int

// The standings.
const (
	NeverRun Standing = iota
	Outdated
	Failed
	Passed
)

func (s Standing) String() string {
	return [...]string{"has no receipt", "last ran before the files changed", "failed on the code as it is",
		"passed on the code as it is"}[s]
}

// Standing compares the check's last receipt with the files as they are now.
func (c Check) Standing(ctx context.Context) (Standing, error) {
	receipt, found := state.LastReceipt(c.key())
	if !found {
		return NeverRun, nil
	}
	switch contents, err := c.contents(ctx); {
	case err != nil:
		return Outdated, cmp.Or(context.Cause(ctx), err)
	case digest(contents) != receipt.Content:
		return Outdated, nil
	case receipt.Passed:
		return Passed, nil
	}
	return Failed, nil
}

// PassedSince reports whether the check's last run passed, and came after a time.
// Unlike Standing it asks git nothing.
func (c Check) PassedSince(changed time.Time) bool {
	receipt, _ := state.LastReceipt(c.key())
	return receipt.Passed && receipt.Time.After(changed)
}

// Available says why the check's program cannot be started, or returns nil.
func (c Check) Available() error { return process.Available(c.Rule.Origin.Root, c.Rule.Task.Run) }

// Overtaken says that a receipt, though good now, would not be by the time that
// a line reaches its guarded command, since the command writer comes first.
func (c Check) Overtaken(writer string) finding.Finding {
	return c.unmet(fmt.Sprintf("passed, but `%s` comes first in this line and may change the files",
		finding.Clip(finding.Fold(writer), 80)),
		"Split the line, and run that by itself. If it changes a file, run `"+c.Rule.Invocation()+"` again.")
}

// Tampered says, if so, that changes of the agent's own have cost the check its
// consent. Otherwise editing a test script would be a way past the check.
func (c Check) Tampered(changes []Change) []finding.Finding {
	for _, name := range trust.Examine(c.Project, c.Rule).Altered() {
		if slices.Contains(changes, Change{Path: filepath.Join(c.Project.Top, name)}) {
			return []finding.Finding{c.unmet("may not run, since "+name+" changed after the user trusted it",
				"Undo that change, or ask the user to review it with `kelpie trust`. Then run `"+
					c.Rule.Invocation()+"`.")}
		}
	}
	return nil
}

// Finding says that evidence is lacking. dir is where the agent stands.
func (c Check) Finding(standing Standing, dir string) finding.Finding {
	where := ""
	if root := c.Rule.Origin.Root; !fspath.Within(root, dir) {
		where = " in " + root
	}
	how := fmt.Sprintf("After your last edit, run `%s`%s as a command of its own, and mend whatever fails. "+
		"Running the check any other way leaves no receipt.", c.Rule.Invocation(), where)
	// A hook is started by its full path, and an agent's shell may have a PATH of its own.
	if program, err := os.Executable(); err == nil {
		how += " If kelpie is not on your PATH, it is at " + program
	}
	return c.unmet(standing.String(), sentences(cmp.Or(c.Rule.Prompt, c.Rule.Note), how))
}

// unmet makes a finding of what is true of the check's command.
func (c Check) unmet(fact, prompt string) finding.Finding {
	return finding.Finding{Rule: c.Rule,
		Message: sentences(c.Rule.Message, fmt.Sprintf("`%s` %s.", c.Rule.Task.Run, fact)), Prompt: prompt}
}

// Run runs the check, copying its output to echo, and keeps a receipt. Consent
// is the caller's business.
func (c Check) Run(ctx context.Context, echo io.Writer) (passed bool, err error) {
	before, err := c.contents(ctx)
	if err != nil {
		return false, err
	}
	output, err := process.Run(ctx, c.Rule.Origin.Root, c.Rule.Task.Run, process.Input{Echo: echo})
	if err != nil {
		return false, err
	}
	after, err := c.contents(ctx)
	if err != nil {
		return false, err
	}
	// A file that the check made is its output. One that it altered, it may have read first.
	for _, path := range slices.Sorted(maps.Keys(before)) {
		if after[path] != before[path] && output.Code == 0 {
			return false, fmt.Errorf("%s changed while the check ran, so there is no receipt; "+
				"run it again or, if the check always writes that file, list it under the rule's ignores",
				finding.OneLine(fspath.Relative(c.Rule.Origin.Root, path)))
		}
	}
	return output.Code == 0,
		state.SaveReceipt(c.key(), state.Receipt{Time: time.Now(), Passed: output.Code == 0, Content: digest(after)})
}

func (c Check) key() string {
	return strings.Join([]string{c.Rule.Origin.Root, c.Rule.ID, c.Rule.Task.Run.String()}, "\x00")
}

// contents identifies the content of every file that the check is about.
func (c Check) contents(ctx context.Context) (map[string]string, error) {
	covered := func(path string) bool { return Covers(c.Rule, path) }
	if c.Project.Repo != "" {
		return git.Open(c.Project.Repo).Contents(ctx, covered)
	}
	contents := map[string]string{}
	files, notices := walk.Files(ctx, c.Project.Top, c.Rule.Origin.Root)
	if len(notices) > 0 {
		return nil, notices[0]
	}
	for _, file := range files {
		if covered(file.Path) {
			id, err := hashFile(file.Path)
			if err != nil {
				return nil, err
			}
			contents[file.Path] = id
		}
	}
	return contents, ctx.Err()
}

func hashFile(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := xxh3.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprint(hash.Sum128()), err
}

func digest(contents map[string]string) string {
	parts := make([]string, 0, 2*len(contents))
	for _, path := range slices.Sorted(maps.Keys(contents)) {
		parts = append(parts, path, contents[path])
	}
	return state.Digest(parts...)
}
