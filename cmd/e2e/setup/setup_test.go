//go:build e2e && unix

// Package setup gives what `kelpie init` writes to the programs that it is for.
package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"
)

func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	// Only the build and download caches are shared with the real home.
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS", "GONOSUMDB", "GOSUMDB"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	tools := os.Getenv("KELPIE_TOOLS")
	path := []string{filepath.Dir(os.Getenv("KELPIE")), filepath.Join(tools, "setup/bin"), filepath.Join(tools, "linters/bin"), os.Getenv("PATH")}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for i, value := range strings.Split(string(values), "\n")[:len(names)] {
				env.Setenv(names[i], value)
			}
			env.Vars = append(env.Vars, "REPO="+repo, "PATH="+strings.Join(path, ":"), "HOME="+t.TempDir(),
				"GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=dev", "GIT_COMMITTER_EMAIL=dev@example.com")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"steps": steps},
	})
}

// steps NAME... runs the workflow's steps of those names as one script, with
// the workflow's variables, as a runner's bash would.
func steps(ts *testscript.TestScript, fails bool, names []string) {
	var workflow struct {
		Env  map[string]string
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(".github/workflows/kelpie.yml")), &workflow))
	for name, value := range workflow.Env {
		ts.Setenv(name, value)
	}
	var script strings.Builder
	for _, step := range workflow.Jobs["check"].Steps {
		if slices.Contains(names, step.Name) {
			script.WriteString("(\n" + step.Run + "\n)\nPATH=$(cat \"$GITHUB_PATH\"):$PATH\n")
		}
	}
	if err := ts.Exec("bash", "-ec", script.String()); (err != nil) != fails || script.Len() == 0 {
		ts.Fatalf("the steps ended with %v", err)
	}
}
