package main

import (
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output inside the test scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"kelpie": main})
}

// TestScripts runs testdata/AREA/*.txtar, each in a folder and a home of its own.
func TestScripts(t *testing.T) {
	areas, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		t.Run(area.Name(), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir:                 filepath.Join("testdata", area.Name()),
				UpdateScripts:       *update,
				RequireExplicitExec: true,
				Setup:               isolate,
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"exits": exits, "write": write, "expand": expand, "agent": agent, "commit": commit,
					"diagnose": diagnose, "doors": doors,
				},
			})
		})
	}
}

// isolate gives a script a home beside its working folder, and git an identity.
// $REPO is the top of kelpie's own checkout, for the examples.
func isolate(env *testscript.Env) error {
	home, err := os.MkdirTemp("", "kelpie-home-")
	if err != nil {
		return err
	}
	env.Defer(func() { _ = os.RemoveAll(home) })
	repo, err := filepath.Abs("../..")
	env.Setenv("REPO", repo)
	for _, variable := range homeVariables(home) {
		name, value, _ := strings.Cut(variable, "=")
		env.Setenv(name, value)
	}
	return err
}

func homeVariables(home string) []string {
	return []string{
		"HOME=" + home, "USERPROFILE=" + home,
		"XDG_CONFIG_HOME=" + filepath.Join(home, ".config"),
		"XDG_STATE_HOME=" + filepath.Join(home, ".local", "state"),
		"XDG_CACHE_HOME=" + filepath.Join(home, ".cache"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=dev",
		"GIT_COMMITTER_EMAIL=dev@example.com",
	}
}

// exits CODE PROGRAM [ARG...] is exec for one exact exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit code %s, want %s", got, args[0])
	}
}

// write FILE PART... makes a file that an archive cannot hold. Each part has
// Go's escapes (\r, \n, \xe9), and one that follows *N is repeated N times.
func write(ts *testscript.TestScript, _ bool, args []string) {
	var text strings.Builder
	count := 1
	for _, part := range args[1:] {
		if n, err := strconv.Atoi(strings.TrimPrefix(part, "*")); err == nil && part[0] == '*' {
			count = n
			continue
		}
		unquoted, err := strconv.Unquote(`"` + strings.ReplaceAll(part, `"`, `\"`) + `"`)
		ts.Check(err)
		text.WriteString(strings.Repeat(unquoted, count))
		count = 1
	}
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text.String()), 0o644))
}

// expand FILE... replaces $WORK in files, such as payloads, with the folder's path.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		text := strings.ReplaceAll(ts.ReadFile(name), "$WORK", filepath.ToSlash(ts.Getenv("WORK")))
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o644))
	}
}
