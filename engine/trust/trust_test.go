//go:build unix

package trust

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kelpie/rules"
	"kelpie/rules/fspath"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
}

func clone(t *testing.T) *rules.Set {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	top := filepath.Join(fspath.Real(t.TempDir()), "[clone]")
	for name := range strings.FieldsSeq("lint.sh notes.md package.json Makefile bin/tool " +
		"tools/a.py tools/b.js tools/cmd/main.go tools/x.sh") {
		write(t, filepath.Join(top, name), "{}")
	}
	return &rules.Set{Top: top, Root: top}
}

func ruleIn(set *rules.Set, line string) *rules.Rule {
	return &rules.Rule{
		Script: &rules.Script{Line: line},
		Origin: rules.Origin{Scope: rules.ScopeProject, Root: set.Top},
	}
}

func TestWhichFilesConsentCovers(t *testing.T) {
	set := clone(t)
	t.Setenv("PATH", filepath.Join(set.Top, "bin")+":"+os.Getenv("PATH"))
	for line, want := range map[string]string{
		"ruff check .":            "",
		"./lint.sh":               "lint.sh",
		"sh -e lint.sh >Makefile": "lint.sh",
		"sh <lint.sh":             "lint.sh",
		`"$(git rev-parse --show-toplevel)/lint.sh"`: "lint.sh",
		`bash -c "sh -c './lint.sh {file}'"`:         "lint.sh",
		`s=./lint.sh; $s`:                            "lint.sh",
		"cd tools && ./x.sh":                         "tools/x.sh",
		`for c in tools/*.sh; do "$c"; done`:         "tools/x.sh",
		"uv run tools/a.py":                          "tools/a.py",
		"python3 -m tools.a":                         "tools/a.py",
		"node tools/b":                               "tools/b.js",
		"eslint --config=tools/b.js":                 "tools/b.js",
		"go run ./tools/cmd":                         "tools/cmd/main.go",
		"tool --fast":                                "bin/tool",
		"make":                                       "Makefile",
		"timeout 60 make lint":                       "Makefile",
		"bash -e -lc './lint.sh --all'":              "lint.sh",
		"npm test":                                   "package.json (scripts)",
		"grep -q x notes.md package.json":            "",
		"sh notes.md":                                "notes.md",
		set.Top + "/lint.sh /bin/sh":                 "lint.sh",
	} {
		var got []string
		for _, file := range Examine(set, ruleIn(set, line)).Files {
			got = append(got, file.Name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestConsentLapsesWithWhatRuns(t *testing.T) {
	set := clone(t)
	rule, other := ruleIn(set, "./lint.sh later.sh"), ruleIn(set, "npm test")
	rule.Script.Sandbox.NoNetwork = true
	expect := func(when string, rule *rules.Rule, trusted bool) {
		t.Helper()
		if err := Examine(set, rule).Err(); (err == nil) != trusted {
			t.Errorf("%s: got %v", when, err)
		}
	}
	expect("at first", rule, false)
	if err := errors.Join(Examine(set, rule).Grant(), Examine(set, other).Grant()); err != nil {
		t.Fatal(err)
	}
	rule.ID, rule.Message, rule.Script.Timeout = "renamed", "reworded", 1
	expect("after rewording", rule, true)
	expect("without its sandbox", ruleIn(set, rule.Script.Line), false)

	write(t, filepath.Join(set.Top, "lint.sh"), "changed")
	expect("after its script changed", rule, false)
	expect("after another rule's script changed", other, true)
	write(t, filepath.Join(set.Top, "lint.sh"), "{}")
	expect("after the change was undone", rule, true)
	write(t, filepath.Join(set.Top, "later.sh"), "")
	expect("after a named file appeared", rule, false)

	write(t, filepath.Join(set.Top, "package.json"), `{"dependencies": {"a": "1"}}`)
	expect("after a new dependency", other, true)
	write(t, filepath.Join(set.Top, "package.json"), `{"scripts": {"pretest": "x"}}`)
	expect("after a new package script", other, false)
}

func TestGlobalRulesNeedConsentOnlyForTheRepositorysFiles(t *testing.T) {
	set := clone(t)
	for line, trusted := range map[string]bool{"ruff check": true, "./lint.sh": false, "make lint": false} {
		rule := ruleIn(set, line)
		rule.Origin.Scope = rules.ScopeGlobal
		if err := Examine(set, rule).Err(); (err == nil) != trusted {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
