package ruletest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kelpie/engine"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/hometest"
	"kelpie/rules/packs"
)

func TestBuiltinPacks(t *testing.T) {
	hometest.New(t)
	dir := fspath.Real(t.TempDir())
	config := "packs: [" + strings.Join(packs.Names(), ", ") + "]"
	if err := os.Mkdir(filepath.Join(dir, ".kelpie"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, ".kelpie", "config.yml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../../docs/packs.md")
	if err != nil {
		t.Fatal(err)
	}
	account, _ := os.ReadFile("../../docs/loosening.md")
	rows := regexp.MustCompile("`[a-z*-]+`").FindAllString(string(page)+string(account), -1)
	e := engine.New(engine.Options{})
	project := e.Project(dir)
	outcomes, notices := RunAll(t.Context(), e, project, Options{})
	if faults := append(project.Verify(), notices...); len(faults) > 0 || len(outcomes) == 0 {
		t.Fatalf("%d rules were tested; faults: %v", len(outcomes), faults)
	}
	for _, outcome := range outcomes {
		for _, failure := range outcome.Failures {
			t.Errorf("%s: %s", failure.Case.Place, failure.Reason)
		}
	}
	var tests []rules.Test
	for _, folder := range project.Tests {
		found, _ := project.ReadTests(folder)
		tests = append(tests, found...)
	}
	for _, rule := range project.Rules {
		bothWays := func(test rules.Test) bool {
			return test.ID.Value == rule.ID && test.Valid != nil && test.Invalid != nil
		}
		tested := slices.ContainsFunc(tests, bothWays) || rule.Loosened != 0 // a case cannot hold a project's rules
		documented := slices.ContainsFunc(rows, func(row string) bool {
			matches, _ := filepath.Match(row, "`"+rule.ID+"`")
			return matches
		})
		if rule.Message == "" || rule.Prompt == "" || !tested || !documented {
			t.Errorf("%s needs a message, a prompt, tests both ways and a row in the docs", rule.ID)
		}
	}
}
