package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

func TestJudgingOnlyTheChangedItemsGivesTheWholeFilesAnswer(t *testing.T) {
	root := rules.RealPath(t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(root, "none"))
	if err := os.MkdirAll(filepath.Join(root, ".kelpie", "rules"), 0o700); err != nil {
		t.Fatal(err)
	}
	err := os.WriteFile(filepath.Join(root, ".kelpie", "rules", "rules.yml"), []byte(`
{id: print, language: py, rule: {pattern: print($A)}}
---
{id: unclosed, language: py, rule: {kind: function_definition, regex: open, not: {has: {pattern: close(), stopBy: end}}}}
---
{id: late-import, language: py, rule: {kind: import_statement, follows: {kind: class_definition, stopBy: end}}}
`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	e, path := New(Options{}), filepath.Join(root, "a.py")
	places := func(findings []finding.Finding) (all []string) {
		for _, f := range findings {
			all = append(all, fmt.Sprint(f.Rule.ID, f.Span))
		}
		return all
	}
	padding := strings.Repeat("x = 1\n", 30)
	lines := strings.SplitAfter("print(1)\ndef f():\n    open()\n    close()\n    print(1)\ny = 2\n", "\n")
	partial := 0
	for _, tail := range []string{padding + "print(1)\n", padding + "import a\n"} {
		before := source.New(path, []byte(strings.Join(lines, "")+tail))
		for at := range lines {
			for _, added := range []string{"", "print(1)\n", "    print(2)\n", "class C: pass\n", "def g(:\n", "'''\n"} {
				for removed := range 2 {
					after := source.New(path, []byte(strings.Join(lines[:at], "")+added+strings.Join(lines[min(at+removed, len(lines)):], "")+tail))
					if _, ok := e.checkChangedItems(Change{Before: before, After: after}); ok {
						partial++
					}
					whole := func(file *source.File) []finding.Finding {
						var document Document
						defer document.Close()
						return document.Check(e, file).Findings
					}
					want := places(finding.New(whole(before), whole(after)))
					if got := places(e.CheckChange(Change{Before: before, After: after}).Findings); !slices.Equal(got, want) {
						t.Errorf("%s\ngave %v, want %v", after.Text, got, want)
					}
				}
			}
		}
	}
	if partial == 0 {
		t.Error("no edit was judged by its items")
	}
}
