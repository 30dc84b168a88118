//go:build e2e && unix

// Package setup gives what `kelpie init` writes to the programs that it is for.
package setup

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"

	"kelpie/cmd/e2e/scripttest"
)

func TestScripts(t *testing.T) {
	tools := os.Getenv("KELPIE_TOOLS")
	path := []string{
		filepath.Dir(os.Getenv("KELPIE")),
		filepath.Join(tools, "setup/bin"),
		filepath.Join(tools, "linters/bin"),
		os.Getenv("PATH"),
	}
	// The home is outside the scripts' folder, which they make a repository.
	scripttest.Run(t, map[string]func(*testscript.TestScript, bool, []string){"steps": steps},
		"PATH="+strings.Join(path, ":"), "HOME="+t.TempDir())
}

// steps NAME... runs the steps of those names in $WORKFLOW, or else the gate's, as
// one script, with the workflow's variables, as a runner's bash would.
func steps(ts *testscript.TestScript, fails bool, names []string) {
	var workflow struct {
		Env  map[string]string
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	file := ".github/workflows/" + cmp.Or(ts.Getenv("WORKFLOW"), "kelpie.yml")
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(file)), &workflow))
	for name, value := range workflow.Env {
		ts.Setenv(name, value)
	}
	var script strings.Builder
	for _, job := range slices.Sorted(maps.Keys(workflow.Jobs)) {
		for _, step := range workflow.Jobs[job].Steps {
			if slices.Contains(names, step.Name) {
				script.WriteString("(\n" + step.Run + "\n)\nPATH=$(cat \"$GITHUB_PATH\"):$PATH\n")
			}
		}
	}
	if err := ts.Exec("bash", "-ec", script.String()); (err != nil) != fails || script.Len() == 0 {
		ts.Fatalf("the steps ended with %v", err)
	}
}
