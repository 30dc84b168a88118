//go:build unix

package process

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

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
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755))
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

const showArguments = "#!/bin/sh\nprintf '[%s]' \"$@\"; exit 1\n"

func TestAnyNameArrivesWhole(t *testing.T) {
	dir := project(t, nil)
	seeded.Check(t, func(t *rapid.T) {
		name := "a" + rapid.StringOfN(rapid.SampledFrom([]rune(" \t\n'\"\\$`()*?;&|<>{}é-")), 1, 8, -1).Draw(t, "name")
		lines := []string{"printf %s", "printf %s {file}", `printf %s "{file}"`, `printf %s '{file}'`}
		line := rapid.SampledFrom(lines).Draw(t, "line")
		output, err := Run(context.Background(), dir, &rules.Script{Line: line}, Input{Args: []string{name}})
		if err != nil || string(output.Stdout) != name {
			t.Fatalf("got %q, %v", output.Stdout, err)
		}
	})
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
		_, err := Run(t.Context(), dir, &test.script, Input{})
		if err == nil || !strings.Contains(err.Error(), test.want) {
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
	script := &rules.Script{Line: "(trap '' TERM; sleep 600 >pipe) & wait"}
	go Run(ctx, dir, script, Input{})                //nolint:errcheck // the pipe tells
	pipe, err := os.Open(filepath.Join(dir, "pipe")) // returns once the grandchild has the other end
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

func TestAFailureQuotesItsCause(t *testing.T) {
	stack := "Error: no package 'shop'\n" + strings.Repeat("    at resolve (node:internal/modules:1:1)\n", 50)
	long := "first cause\n" + strings.Repeat("chatter\n", 500) + "last cause\n"
	for output, want := range map[string][]string{stack: {"'shop'"}, long: {"first cause", "last cause"}} {
		got := Output{Stderr: []byte(output)}.Failure("it failed").Error()
		for _, words := range want {
			if !strings.Contains(got, words) || strings.Contains(got, "at resolve") || len(got) > 2*maxExcerpt {
				t.Errorf("got %q, want %q", got, words)
			}
		}
	}
}
