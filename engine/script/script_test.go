//go:build unix

package script

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/seeded"
)

// project makes a folder with the given files, which are all executable.
func project(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := fspath.Real(t.TempDir())
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func jobIn(dir string, s *rules.Script, names ...string) Job {
	job := Job{Script: s, Dir: dir, Top: dir, Slots: make(chan struct{}, 4), Timeout: time.Minute}
	for _, name := range names {
		job.Files = append(job.Files, filepath.Join(dir, name))
	}
	return job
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
			"[a b.py][a b.py][--in=a b.py]", "[./-n.py][./-n.py][--in=./-n.py]", "[p/$(id).py][p/$(id).py][--in=p/$(id).py]",
		}},
		{rules.Script{Line: `file=x; ./show "${file}"`}, []string{"[x]"}},
		{rules.Script{Line: "./show", Pass: rules.PassEach}, []string{"[a b.py]", "[./-n.py]", "[p/$(id).py]"}},
		{rules.Script{Line: "./show", Pass: rules.PassFolders}, []string{"[.][./p]"}},
		{rules.Script{Line: "./show", Pass: rules.PassNothing}, []string{"[]"}},
		{rules.Script{Line: "./show", Pass: rules.PassFolders, Absolute: true}, []string{"[" + dir + "][" + dir + "/p]"}},
	} {
		outcome, err := jobIn(dir, &test.script, "a b.py", "-n.py", "p/$(id).py").Check(t.Context())
		if diff := cmp.Diff(test.want, messages(outcome)); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", &test.script, err, diff)
		}
	}
}

func TestAnyNameArrivesWhole(t *testing.T) {
	dir := project(t, nil)
	seeded.Check(t, func(t *rapid.T) {
		name := "a" + rapid.StringOfN(rapid.SampledFrom([]rune(" \t\n'\"\\$`()*?;&|<>{}é-")), 1, 8, -1).Draw(t, "name")
		line := rapid.SampledFrom([]string{"printf %s", "printf %s {file}", `printf %s "{file}"`, `printf %s '{file}'`}).Draw(t, "line")
		output, err := Run(context.Background(), dir, &rules.Script{Line: line}, Input{Args: []string{name}})
		if err != nil || string(output.Stdout) != name {
			t.Fatalf("got %q, %v", output.Stdout, err)
		}
	})
}

func TestANameIsNeverMadePartOfOtherCode(t *testing.T) {
	dir := project(t, nil)
	outcome, err := jobIn(dir, &rules.Script{Line: `sh -c 'echo saw {file}; exit 1'`}, "plain.py", "$(echo ran).py").Check(t.Context())
	if got := messages(outcome); !slices.Equal(got, []string{"saw plain.py"}) || err == nil || !strings.Contains(err.Error(), "$(echo ran).py") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestLongListsAreBatched(t *testing.T) {
	names := make([]string, 30_000) // 3 MB, which is past what Linux and macOS take
	for i := range names {
		names[i] = fmt.Sprintf("%0100d", i)
	}
	outcome, err := jobIn(project(t, nil), &rules.Script{Line: `echo "$# from $1"; exit 1; : "$@"`}, names...).Check(t.Context())
	total := 0
	for _, message := range messages(outcome) {
		count, _, _ := strings.Cut(message, " ")
		total += number(count)
	}
	if err != nil || total != len(names) {
		t.Errorf("passed %d of %d names: %v", total, len(names), err)
	}
}

func TestLinesWithoutAFileAreAskedForAgain(t *testing.T) {
	dir := project(t, map[string]string{"a": "fine\n", "b": "fine\nbad\n"})
	outcome, err := jobIn(dir, &rules.Script{Line: "! grep -hn bad"}, "a", "b").Check(t.Context())
	if want := []Report{{Path: filepath.Join(dir, "b"), Line: 2, Message: "bad"}}; err != nil || !slices.Equal(outcome.Reports, want) {
		t.Errorf("got %v, %v", outcome, err)
	}
}

func TestWhatCannotRunIsAnError(t *testing.T) {
	dir := project(t, map[string]string{"kelpie-test-tool": showArguments})
	if err := os.WriteFile(filepath.Join(dir, "plain"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Setenv("PATH", ".::"+os.Getenv("PATH"))
	for _, test := range []struct {
		script rules.Script
		want   string
	}{
		{rules.Script{Line: "kelpie-test-tool"}, "kelpie-test-tool is not installed"},
		{rules.Script{Words: []string{"kelpie-test-tool"}}, "is not installed"},
		{rules.Script{Line: "! kelpie-test-tool"}, "is not installed"},
		{rules.Script{Line: "kelpie-test-tool | cat"}, "is not installed"},
		{rules.Script{Line: "true; kelpie-test-tool"}, "exit status 127"},
		{rules.Script{Line: "./gone"}, "./gone does not exist"},
		{rules.Script{Line: "./plain"}, "chmod +x"},
		{rules.Script{Line: "echo 'open"}, "not valid shell"},
		{rules.Script{Line: "kill -9 $$"}, "signal: killed"},
		{rules.Script{Line: "echo bad settings; exit 2", FindingCodes: []int{1}}, "(exit status 2): bad settings"},
	} {
		if _, err := Run(t.Context(), dir, &test.script, Input{}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", &test.script, err, test.want)
		}
	}
}

func TestALauncherThatFindsNoToolIsAnError(t *testing.T) {
	dir := project(t, nil)
	for said, absent := range map[string]bool{
		"/usr/bin/python3: No module named ruff":                                     true,
		"python3: can't open file '/a/lint.py': [Errno 2] No such file or directory": true,
		"sh: 0: cannot open lint.sh: No such file":                                   true,
		"node:internal/modules/cjs/loader:1503\n  throw err;":                        true,
		"npm error code ENOENT":                                                      true,
		"npm error code 1":                                                           false,
		"sh: 1: cannot open LICENCE: No such file":                                   false,
		"a.py:1: error: No module named ruff":                                        false,
	} {
		s := &rules.Script{Words: []string{"sh", "-c", `echo "$0" >&2; exit 1`, said}}
		if _, err := Run(t.Context(), dir, s, Input{}); (err != nil) != absent {
			t.Errorf("%q: got the error %v", said, err)
		}
	}
}

func TestStoppingEndsTheWholeGroup(t *testing.T) {
	dir := project(t, nil)
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go Run(ctx, dir, &rules.Script{Line: "(trap '' TERM; sleep 600 >pipe) & wait"}, Input{}) //nolint:errcheck // the pipe tells
	pipe, err := os.Open(filepath.Join(dir, "pipe"))                                         // returns once the grandchild has the other end
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	cancel()
	_ = pipe.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := pipe.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the script's child is still running")
	}
}

func TestATimeoutEndsTheJob(t *testing.T) {
	dir := project(t, nil)
	job := jobIn(dir, &rules.Script{Line: `echo "$1" >>started; sleep 600`, Timeout: 200 * time.Millisecond}, "a", "b", "c")
	job.Slots = make(chan struct{}, 1)
	_, err := job.Check(t.Context())
	if started, _ := os.ReadFile(filepath.Join(dir, "started")); !errors.Is(err, ErrTimeout) || strings.Count(string(started), "\n") > 1 {
		t.Errorf("got %v after starting %q", err, started)
	}
}

func TestOutputIsBounded(t *testing.T) {
	line := fmt.Sprintf("head -c %d /dev/zero | tr '\\0' x; exit 1", MaxOutput+1000)
	outcome, err := jobIn(project(t, nil), &rules.Script{Line: line, RawOutput: true}, "a").Check(t.Context())
	if len(outcome.Reports) != 1 || len(outcome.Reports[0].Message) != MaxOutput || err == nil {
		t.Errorf("got %d reports, %v", len(outcome.Reports), err)
	}
}

func TestProcessesStayUnderTheCap(t *testing.T) {
	job := jobIn(project(t, nil), &rules.Script{Line: `: "$1"; mkdir lock && sleep 0.01 && rmdir lock`}, "a", "b", "c", "d")
	job.Slots = make(chan struct{}, 1)
	if outcome, err := job.Check(t.Context()); err != nil || outcome.Reports != nil {
		t.Errorf("two ran at once: %v, %v", outcome, err)
	}
}

func TestACopyKeepsWritesFromTheProject(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dir := project(t, map[string]string{"a": "new\n", "added": "", "gen/out": "fresh\n", "node_modules/dep": "dep\n"})
	paths := jobIn(dir, nil, "a", "added", "gen/out").Files
	duplicate, err := NewCopy(t.Context(), dir, paths, map[string][]byte{paths[0]: []byte("old\n"), paths[1]: nil})
	if err != nil {
		t.Fatal(err)
	}
	line := `cat "$1" >gen/out; echo "$PWD/$1:1:" $(cat gen/out node_modules/dep) *; exit 1`
	outcome, err := duplicate.Check(t.Context(), jobIn(dir, &rules.Script{Line: line}, "a"))
	if want := []Report{{Path: paths[0], Line: 1, Message: "old dep a gen node_modules"}}; err != nil || !slices.Equal(outcome.Reports, want) {
		t.Errorf("got %v, %v", outcome, err)
	}
	duplicate.Remove()
	for name, want := range map[string]string{"a": "new\n", "gen/out": "fresh\n", "node_modules/dep": "dep\n"} {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s now holds %q", name, got)
		}
	}
}
