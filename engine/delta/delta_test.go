package delta

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// files reads "name: text" pairs.
func files(pairs ...string) (all []*source.File) {
	for _, pair := range pairs {
		name, text, _ := strings.Cut(pair, ": ")
		all = append(all, source.New(name, []byte(text)))
	}
	return all
}

// A finder stands for a rule: it finds the nodes of a kind whose text starts with a prefix.
type finder struct {
	kind, prefix string
	action       rules.Action
	says         func(code string) string // makes it a linter
}

func (f finder) find(t *testing.T, texts []*source.File) (past Past) {
	rule := &rules.Rule{ID: "r", Action: f.action}
	for _, file := range texts {
		tree, err := syntax.Parse(syntax.ForFile(file.Path, nil), file.Text)
		if err != nil {
			t.Fatal(err)
		}
		marker := NewMarker(tree)
		for n := range syntax.Node(tree.Len()) {
			if tree.Language.KindName(tree.Kind(n)) != f.kind || !strings.HasPrefix(string(tree.Bytes(n)), f.prefix) {
				continue
			}
			found := finding.Finding{Rule: rule, File: file, Span: tree.Span(n), Node: int32(n)}
			if f.says == nil {
				marker.Match(&found)
			} else {
				found.Message = f.says(string(found.Text()))
				marker.Report(&found)
			}
			past.Findings = append(past.Findings, found)
		}
		for _, damage := range tree.Damages() {
			past.Gaps = append(past.Gaps, Gap{Rule: "r", Path: file.Path, Span: damage.Item})
		}
	}
	return past
}

// blamed returns the places that are not old, with a ? if undecided.
func (f finder) blamed(t *testing.T, before, after []*source.File, marksOnly bool) string {
	past, findings := f.find(t, before), f.find(t, after).Findings
	var changes []source.Change
	for _, file := range after {
		changes = append(changes, source.Change{After: file})
	}
	for _, file := range before {
		changes = append(changes, source.Change{Before: file})
	}
	if changes = Rejoin(changes); marksOnly {
		for i, old := range past.Findings {
			past.Findings[i].File = source.New(old.Path(), nil)
		}
	}
	Pair(past, findings, changes)
	var places []string
	for _, found := range findings {
		place := fmt.Sprint(found.Path(), ":", found.File.LineOf(found.Span.Start)+1)
		if found.Verdict == finding.Undecided {
			place += "?"
		}
		if !found.Verdict.Old() {
			places = append(places, place)
		}
	}
	return strings.Join(places, " ")
}

var (
	prints    = finder{kind: "call", prefix: "print"}
	functions = finder{kind: "function_definition"}
	secrets   = finder{kind: "string", prefix: "'sk", action: rules.Deny}
	linter    = finder{kind: "identifier", prefix: "bad", says: func(code string) string {
		return "E12 `" + code + "` is bad"
	}}
)

func TestPair(t *testing.T) {
	const f, g = "def f(x):\n    print('total', x)\n", "def g(y):\n    return y\n"
	for name, c := range map[string]struct {
		rule          finder
		before, after []*source.File
		want          string
		// textOnly marks a case that marks alone cannot settle, as in a baseline.
		textOnly bool
	}{
		"pushed down": {prints, files("a.py: " + f), files("a.py: " + g + f), "", false},
		"line ends": {prints, files("a.py: " + f), files("a.py: \ufeff" + strings.ReplaceAll(f, "\n", "\r\n")),
			"", false},
		"reformatted": {prints, files("a.py: " + f), files("a.py: def f(x):\n  print(\n\"total\", # why\nx,\n)\n"),
			"", false},
		"variable renamed": {prints, files("a.py: " + f), files("a.py: " + strings.ReplaceAll(f, "x", "z")), "", false},
		"function renamed": {prints, files("a.py: " + f), files("a.py: " + strings.Replace(f, "f(", "h(", 1)), "",
			false},
		"moved and wrapped": {
			prints, files("a.py: "+f+g, "b.py: z = 1\n"),
			files("a.py: "+g, "b.py: z = 1\ndef f(x):\n  print(\n'total', x)\n"), "", false,
		},
		"extracted": {prints, files("a.py: " + f),
			files("a.py: def f(x):\n    h(x)\ndef h(x):\n    print(\n'total', x)\n"), "", false},
		"copied": {prints, files("a.py: " + f), files("a.py: "+f, "b.py: "+f), "b.py:2", false},
		"twin above": {
			prints, files("a.py: a = 1\nprint(1)\n"), files("a.py: print(1)\na = 1\nprint(1)\n"), "a.py:1", true,
		},
		"one mended, another made": {
			prints, files("a.py: " + f + g), files("a.py: def f(x):\n    pass\ndef g(y):\n    print(y)\n"), "a.py:4",
			false,
		},
		"replaced in place": {prints, files("a.py: " + f), files("a.py: def f(x):\n    print(key)\n"), "a.py:2",
			true},
		"at the top, renamed": {prints, files("a.py: print(a, b)\n"), files("a.py: print(a, c)\n"), "", false},
		"signature changed": {functions, files("a.py: " + g), files("a.py: def g(y, *, z):\n    return [z]\n"), "",
			false},
		"definition renamed": {functions, files("a.py: " + g), files("a.py: def h(y):\n    return y\n"), "", false},
		"class renamed": {
			functions, files("a.py: class A:\n  def m(s): pass\n"), files("a.py: class B:\n  def m(s): pass\n"), "",
			false,
		},
		"second definition": {functions, files("a.py: " + g), files("a.py: " + f + g), "a.py:1", false},
		"whole file edited": {finder{kind: "module"}, files("a.py: " + g), files("a.py: import os\n"), "", false},
		"whole file does not move": {
			finder{kind: "module"}, files("a.py: " + g), files("b.py: import os\n"), "b.py:1", false,
		},
		"another secret": {secrets, files("a.py: key = 'sk live 1'\n"), files("a.py: key = 'sk live 2'\n"), "a.py:1",
			false},
		"a linter's, wrapped": {
			linter, files("a.py: run(one, two, bad)\n"), files("a.py: run(\n  one,\n  two,\n  bad,\n)\n"), "", false,
		},
		"a linter's, on a whole file": {
			finder{kind: "module", says: func(string) string { return "No docstring" }},
			files("a.py: x = 1\n"), files("a.py: import os\nx = 1\n", "b.py: x = 1\n"), "b.py:1", false,
		},
		"a linter's, renamed": {linter, files("a.py: def f():\n  x = bad1a\n"), files("a.py: def f():\n  x = badb\n"),
			"", false},
		"a linter's, elsewhere": {
			linter, files("a.py: def f():\n  bad\n"), files("a.py: def f():\n  ok\ndef g():\n  y = bad\n"), "a.py:4",
			false,
		},
		"hidden by a syntax error": {functions, files("a.py: x = [(1\n\n" + g), files("a.py: x = [(1)]\n\n" + g), "",
			true},
		"hidden, and touched": {
			functions, files("a.py: x = [(1\n\n" + g), files("a.py: x = [(1)]\n\ndef g(y):\n    return 2\n"), "a.py:3?",
			true,
		},
		"written beside a syntax error": {prints, files("a.py: x = [(1\n"), files("a.py: x = [(1)]\nprint(x)\n"),
			"a.py:2", true},
		"methods of two types": {
			finder{kind: "call_expression"},
			files("a.go: package p\nfunc (a *A) M() { f(1) }\nfunc (b B) M() {}\n"),
			files("a.go: package p\nfunc (a *A) M() {}\nfunc (b B) M() { f(2) }\n"), "a.go:3", false,
		},
		"an arrow function, moved and formatted": {
			finder{kind: "call_expression"},
			files("a.ts: export const f = x => { return log('a', x) }\nlet y\n", "b.ts: let z\n"),
			files("a.ts: let y\n", "b.ts: let z;\nexport const f = (x) => {\n  return log(\"a\", x);\n};\n"), "", false,
		},
	} {
		if got := c.rule.blamed(t, c.before, c.after, false); got != c.want {
			t.Errorf("%s: blamed %q, want %q", name, got, c.want)
		}
		if got := c.rule.blamed(t, c.before, c.after, true); got != c.want && !c.textOnly {
			t.Errorf("%s: by marks alone, blamed %q, want %q", name, got, c.want)
		}
	}
}

func TestAnInsertedCopyIsTheOneBlamed(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var lines []string
		for i := range 1 + random.IntN(20) {
			middle := []string{"print(1)\n", "print(2)\n", "y\n"}[random.IntN(3)]
			lines = append(lines, strings.Repeat("x", i+1)+"\n"+middle+"z\n")
		}
		at := random.IntN(len(lines) + 1)
		before, after := strings.Join(lines, ""), strings.Join(slices.Insert(lines, at, "print(1)\n"), "")
		if got := prints.blamed(t, files("a.py: "+before), files("a.py: "+after), false); got != fmt.Sprint("a.py:",
			3*at+1) {
			t.Fatalf("inserted line %d, blamed %v in\n%s", 3*at+1, got, after)
		}
	}
}

func TestDefinitionsAreNamedInEveryLanguageThatHasThem(t *testing.T) {
	for _, file := range files(
		"a.c: static int *two(int a) { return 1; }", "a.cpp: namespace one { int two() { return 1; } }",
		"a.cs: class one { int two() { return 1; } }", "a.java: class one { int two() { return 1; } }",
		"a.js: const one = { two: () => 1 }", "a.kt: class one { fun two() = 1 }", "a.lua: function two() return 1 end",
		"a.php: <?php class one { function two() { return 1; } }", "a.rb: class One\n def two\n 1\n end\nend",
		"a.rs: impl one { fn two() -> u8 { 1 } }", "a.scala: object one { def two() = 1 }", "a.sh: two() { echo 1; }",
		"a.swift: class one { func two() -> Int { return 1 } }", "a.ts: abstract class one { two = () => 1 }",
	) {
		tree, err := syntax.Parse(syntax.ForFile(file.Path, nil), file.Text)
		if err != nil {
			t.Fatal(err)
		}
		n := tree.Innermost(strings.Index(string(file.Text), "1"))
		for n != syntax.Root && tree.Defines(n) == "" {
			n = tree.Parent(n)
		}
		if got := tree.Defines(n); got != "two" {
			t.Errorf("%s: the innermost definition is %q", file.Path, got)
		}
	}
}

func TestAToolsFindingStaysWithWhoeverWroteItsCode(t *testing.T) {
	texts := files("a.py: import bad0\n", "a.py: import bad0\nf('x', bad1)\n",
		"a.py: import bad0\nf(\n\"x\",\nbad1,\n)\ng(bad2)\n")
	findings := linter.find(t, texts[2:]).Findings
	Attribute([]*finding.Finding{&findings[0], &findings[1], &findings[2]}, []source.Step{
		{Before: texts[0], After: texts[1], Own: true}, {Before: texts[1], After: texts[2]},
	})
	for i, want := range []finding.Verdict{finding.Undecided, finding.New, finding.ByOthers} {
		if findings[i].Verdict != want {
			t.Errorf("%s is %v, want %v", findings[i].Text(), findings[i].Verdict, want)
		}
	}
}
