//go:build unix

package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"kelpie/engine/check/script/output"
	"kelpie/engine/process"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// project makes a folder with the given files, which are all executable.
func project(t testing.TB, files map[string]string) string {
	t.Helper()
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dir := fspath.Real(t.TempDir())
	for name, text := range files {
		path := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755))
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func jobIn(dir string, s *rules.Script, names ...string) Job {
	job := Job{
		Script:  s,
		Dir:     dir,
		Layout:  NewLayout(context.Background(), dir, true),
		Slots:   make(chan struct{}, 4),
		Timeout: time.Minute,
	}
	for _, name := range names {
		job.Files = append(job.Files, filepath.Join(dir, name))
	}
	return job
}

func (j Job) check(t *testing.T) (Outcome, error) { return j.checkOn(t, nil) }

func (j Job) checkOn(t *testing.T, texts map[string][]byte) (Outcome, error) {
	outcome := Merge(Run(t.Context(), j.Plan(nil), Texts{Of: texts}))
	return outcome, outcome.Err
}

func messages(outcome Outcome) (all []string) {
	for _, report := range outcome.Reports {
		all = append(all, report.Message)
	}
	return all
}

const showArguments = "#!/bin/sh\nprintf '[%s]' \"$@\"; exit 1\n"

func TestHowFilesArePassed(t *testing.T) {
	dir := project(t, map[string]string{"show": showArguments})
	for _, test := range []struct {
		script rules.Script
		want   []string
	}{
		{rules.Script{Line: "./show -x"}, []string{"[-x][./-n.py][a b.py][p/$(id).py]"}},
		{rules.Script{Line: "A=1 ./show 2>&1 # why"}, []string{"[./-n.py][a b.py][p/$(id).py]"}},
		{rules.Script{Words: []string{"./show", "$1 *"}}, []string{"[$1 *][./-n.py][a b.py][p/$(id).py]"}},
		{rules.Script{Line: `./show "$@" end`}, []string{"[./-n.py][a b.py][p/$(id).py][end]"}},
		{rules.Script{Line: `for f; do ./show "$f"; done`}, []string{"[./-n.py][a b.py][p/$(id).py]"}},
		{rules.Script{Line: "./show {file} end"}, []string{"[a b.py][end]", "[./-n.py][end]", "[p/$(id).py][end]"}},
		{rules.Script{Line: `./show "{file}" '{file}' --in={file}`}, []string{
			"[a b.py][a b.py][--in=a b.py]", "[./-n.py][./-n.py][--in=./-n.py]",
			"[p/$(id).py][p/$(id).py][--in=p/$(id).py]",
		}},
		{rules.Script{Line: `file=x; ./show "${file}"`}, []string{"[x]"}},
		{rules.Script{Line: "./show", Pass: rules.PassEach}, []string{"[a b.py]", "[./-n.py]", "[p/$(id).py]"}},
		{rules.Script{Line: "./show", Pass: rules.PassFolders}, []string{"[.][./p]"}},
		{rules.Script{Line: "./show", Pass: rules.PassNothing}, []string{"[]"}},
		{rules.Script{Line: "./show", Pass: rules.PassFolders, Absolute: true}, []string{
			"[" + dir + "][" + dir + "/p]",
		}},
	} {
		outcome, err := jobIn(dir, &test.script, "a b.py", "-n.py", "p/$(id).py").check(t)
		if diff := cmp.Diff(test.want, messages(outcome)); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", &test.script, err, diff)
		}
	}
}

func TestANameIsNeverMadePartOfOtherCode(t *testing.T) {
	dir := project(t, nil)
	script := &rules.Script{Line: `sh -c 'echo saw {file}; exit 1'`}
	outcome, err := jobIn(dir, script, "plain.py", "$(echo ran).py").check(t)
	got := messages(outcome)
	if !slices.Equal(got, []string{"saw plain.py"}) || err == nil || !strings.Contains(err.Error(), "$(echo ran).py") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestLongListsAreBatched(t *testing.T) {
	names := make([]string, 30_000) // 3 MB, which is past what Linux and macOS take
	for i := range names {
		names[i] = fmt.Sprintf("%0100d", i)
	}
	outcome, err := jobIn(project(t, nil), &rules.Script{Line: `echo "$# from $1"; exit 1; : "$@"`}, names...).check(t)
	total := 0
	for _, message := range messages(outcome) {
		count, _, _ := strings.Cut(message, " ")
		passed, _ := strconv.Atoi(count)
		total += passed
	}
	if err != nil || total != len(names) {
		t.Errorf("passed %d of %d names: %v", total, len(names), err)
	}
}

func TestLinesWithoutAFileAreAskedForAgain(t *testing.T) {
	dir := project(t, map[string]string{"a": "fine\n", "b": "fine\nbad\n"})
	outcome, err := jobIn(dir, &rules.Script{Line: "! grep -hn bad"}, "a", "b").check(t)
	if want := []output.Report{
		{Path: filepath.Join(dir, "b"), Line: 2, Message: "bad", Severity: rules.Error},
	}; err != nil ||
		!slices.Equal(outcome.Reports, want) {
		t.Errorf("got %v, %v", outcome, err)
	}
}

func TestATimeoutEndsTheJob(t *testing.T) {
	dir := project(t, nil)
	job := jobIn(dir, &rules.Script{Line: `echo "$1" >>started; sleep 600`, Timeout: 200 * time.Millisecond}, "a", "b",
		"c")
	job.Slots = make(chan struct{}, 1)
	_, err := job.check(t)
	started, _ := os.ReadFile(filepath.Join(dir, "started"))
	if !errors.Is(err, process.ErrTimeout) || strings.Count(string(started), "\n") > 1 {
		t.Errorf("got %v after starting %q", err, started)
	}
}

func TestOutputIsBounded(t *testing.T) {
	line := fmt.Sprintf("head -c %d /dev/zero | tr '\\0' x; exit 1", process.MaxOutput+1000)
	outcome, err := jobIn(project(t, nil), &rules.Script{Line: line, RawOutput: true}, "a").check(t)
	if len(outcome.Reports) != 1 || len(outcome.Reports[0].Message) != process.MaxOutput || err == nil {
		t.Errorf("got %d reports, %v", len(outcome.Reports), err)
	}
}

func TestProcessesStayUnderTheCap(t *testing.T) {
	job := jobIn(project(t, nil), &rules.Script{Line: `: "$1"; mkdir lock && sleep 0.01 && rmdir lock`}, "a", "b", "c",
		"d")
	job.Slots = make(chan struct{}, 1)
	if outcome, err := job.check(t); err != nil || outcome.Reports != nil {
		t.Errorf("two ran at once: %v, %v", outcome, err)
	}
}
