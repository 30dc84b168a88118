package engine

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules/fspath"
	"kelpie/rules/hometest"
)

// projectWith returns the folder of a project that has only these rules.
func projectWith(t *testing.T, text string) string {
	root := fspath.Real(t.TempDir())
	hometest.New(t)
	if err := os.MkdirAll(filepath.Join(root, ".kelpie", "rules"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, ".kelpie", "rules", "rules.yml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return root
}

func places(findings []finding.Finding) (all []string) {
	for _, f := range findings {
		all = append(all, fmt.Sprint(f.Rule.ID, f.Span))
	}
	return all
}

func TestTheEditorAndAScanReadBrokenCodeAlike(t *testing.T) {
	root := projectWith(t, `{id: call, language: [py, go, ts],
  rule: {kind: identifier, regex: ^banned$, inside: {regex: '^banned\(1\)$'}}}
---
{id: statement, language: [py, ts], rule: {pattern: return banned}}`)
	e, random := New(Options{}), rand.New(rand.NewPCG(1, 2))
	slips := []string{
		"", "class ", "def ", "func ", "type ", "=", ",", ".", ":", "<", "if ", "import ", "\n", "@", "=>",
	}
	for name, item := range map[string]string{
		"a.py": "def f(a):\n    return g(a)\n",
		"a.go": "func f(a int) int {\n\treturn g(a)\n}\n",
		"a.ts": "function f(a: T) {\n  return g(a);\n}\n",
	} {
		var buffer check.Buffer
		defer buffer.Close()
		for range 1000 {
			text := item
			for range 3 {
				at := random.IntN(len(text))
				text = text[:at] + slips[random.IntN(len(slips))] + text[at+random.IntN(2):]
			}
			text += strings.Replace(item, "g(a)", "banned(1)", 1) + strings.Replace(item, "g(a)", "banned", 1)
			file := source.New(filepath.Join(root, name), []byte(text))
			typed := check.File(file)
			typed.Buffer = &buffer
			if got, want := places(e.Run(t.Context(), typed, inScan).Findings),
				places(e.Check(file).Findings); !slices.Equal(got, want) {
				t.Fatalf("%s\nhas %v in the editor and %v in a scan", text, got, want)
			}
		}
	}
}

func TestJudgingOnlyTheChangedItemsGivesTheWholeFilesAnswer(t *testing.T) {
	root := projectWith(t, `
{id: print, language: py, rule: {pattern: print($A)}}
---
{id: unclosed, language: py,
  rule: {kind: function_definition, regex: open, not: {has: {pattern: close(), stopBy: end}}}}
---
{id: late-import, language: py, rule: {kind: import_statement, follows: {kind: class_definition, stopBy: end}}}
`)
	e, path := New(Options{}), filepath.Join(root, "a.py")
	padding := strings.Repeat("x = 1\n", 30)
	lines := strings.SplitAfter("print(1)\ndef f():\n    open()\n    close()\n    print(1)\ny = 2\n", "\n")
	partial := 0
	for _, tail := range []string{padding + "print(1)\n", padding + "import a\n"} {
		before := source.New(path, []byte(strings.Join(lines, "")+tail))
		for at := range lines {
			for _, added := range []string{
				"", "print(1)\n", "    print(2)\n", "class C: pass\n", "def g(:\n", "'''\n",
			} {
				for removed := range 2 {
					after := source.New(path, []byte(strings.Join(lines[:at],
						"")+added+strings.Join(lines[min(at+removed, len(lines)):], "")+tail))
					subject := check.Subject{Files: []source.Change{{Before: before, After: after}}, Compare: true}
					got := e.Run(t.Context(), subject, inScan)
					subject.Whole = true
					want := e.Run(t.Context(), subject, inScan)
					if len(got.Old) < len(want.Old) {
						partial++
					}
					if !slices.Equal(places(got.Findings), places(want.Findings)) {
						t.Errorf("%s\ngave %v, want %v", after.Text, places(got.Findings), places(want.Findings))
					}
				}
			}
		}
	}
	if partial == 0 {
		t.Error("no edit was judged by its items")
	}
}
