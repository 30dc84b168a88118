//go:build e2e

// Package scripttest runs test scripts that use other programs beside kelpie.
//
// A script shares nothing with the real home but Go's build and download caches.
package scripttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Run runs the scripts in the testdata of a package below cmd/e2e. They have
// $REPO, $KELPIE and $TOOLS, and the variables of more, as NAME=value.
func Run(t *testing.T, commands map[string]func(*testscript.TestScript, bool, []string), more ...string) {
	repo, err := filepath.Abs("../../..")
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS", "GONOSUMDB", "GOSUMDB"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for i, value := range strings.Split(string(values), "\n")[:len(names)] {
				env.Setenv(names[i], value)
			}
			env.Vars = append(env.Vars, "REPO="+repo, "KELPIE="+os.Getenv("KELPIE"), "TOOLS="+os.Getenv("KELPIE_TOOLS"),
				"HOME="+filepath.Join(env.WorkDir, "home"),
				"GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=dev",
				"GIT_COMMITTER_EMAIL=dev@example.com")
			env.Vars = append(env.Vars, more...)
			return nil
		},
		Cmds: commands,
	})
}
