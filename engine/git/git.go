// Package git asks the git program about a work tree.
//
// A Repo only ever reads: no call takes a lock, refreshes the index, writes an
// object or opens a connection, and none starts a program that the repository's
// configuration or attributes name. Paths in and out are absolute.
package git

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kelpie/rules/fspath"
)

// A Repo is one work tree. It is safe for concurrent use.
type Repo struct {
	Root string

	once    sync.Once
	filters []string // the settings that would start a content filter
}

// Open returns the work tree whose top is root. It starts nothing yet.
func Open(root string) *Repo { return &Repo{Root: root} }

func (r *Repo) path(name string) string { return filepath.Join(r.Root, filepath.FromSlash(name)) }

func (r *Repo) name(path string) string { return fspath.Relative(r.Root, path) }

// command prepares a git command that reads no file of the work tree.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git",
		append([]string{"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	cmd.Dir = r.Root
	// Under one of git's own hooks, these name a repository that may not be this one.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_COMMON_DIR" || name == "GIT_INDEX_FILE"
	})
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "LC_ALL=C")
	return cmd
}

// unfiltered prepares a git command that may read the work tree's files. git
// has no switch against content filters, so each one is blanked by name.
func (r *Repo) unfiltered(ctx context.Context, args ...string) *exec.Cmd {
	r.once.Do(func() {
		// This fails if there is no filter, or for a reason that fails the next command too.
		names, _ := output(r.command(ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\.`))
		r.filters = fields(names)
	})
	var blanks []string
	for _, setting := range r.filters {
		if strings.Contains(setting, "=") { // -c would cut the name there; this way needs git 2.31
			blanks = append(blanks, "--config-env="+setting+"=KELPIE_BLANK")
		} else {
			blanks = append(blanks, "-c", setting+"=")
		}
	}
	cmd := r.command(ctx, append(blanks, args...)...)
	cmd.Env = append(cmd.Env, "KELPIE_BLANK=")
	return cmd
}

// failure gives git's own account of why it stopped, if it gave one.
func failure(stderr *bytes.Buffer, cause error) error {
	reason, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
	return fmt.Errorf("git failed: %s", cmp.Or(strings.TrimPrefix(reason, "fatal: "), cause.Error()))
}

// saidNo reports whether a command gave the answer "no" or "none" and no error.
func saidNo(cmd *exec.Cmd) bool { return cmd.ProcessState.ExitCode() == 1 }

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", failure(&stderr, err)
	}
	return string(out), nil
}

// fields splits the output of a command that was given -z.
func fields(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
