package suppress

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// read takes § for kelpie's word.
func read(t *testing.T, name, text string) (*source.File, []Directive) {
	t.Helper()
	file := source.New(name, []byte(strings.ReplaceAll(text, "§", Word)))
	language := syntax.ForFile(name, nil)
	if language == nil {
		return file, ReadPlain(file)
	}
	tree, err := syntax.Parse(language, file.Text)
	if err != nil {
		t.Fatal(err)
	}
	return file, Read(file, tree)
}

// checkReach holds the rule r to being silenced on each line with "hid", and on none with "seen".
func checkReach(t *testing.T, name, text string) {
	t.Helper()
	for _, text := range []string{text, source.BOM + strings.ReplaceAll(text, "\n", "\r\n")} {
		file, directives := read(t, name, text)
		for number := range file.LineCount() {
			found := finding.Finding{Rule: &rules.Rule{ID: "r"}, File: file, Span: file.Line(number)}
			kept, _ := Apply(directives, []finding.Finding{found})
			if line := string(found.Text()); strings.Contains(line, "hid") && len(kept) > 0 ||
				strings.Contains(line, "seen") && len(kept) == 0 {
				t.Errorf("%s: line %d of %q", name, number+1, text)
			}
		}
	}
}

func TestWhatADirectiveReaches(t *testing.T) {
	for _, c := range [][2]string{
		{"a.js", "seen;\n// §: r - a\n// §: b - c\n// eslint-disable-next-line x\nhid;\nseen;\n"},
		{"a.js", "seen;\n// §: r - a reason\n// that is wrapped\nhid;\nseen;\n"},
		{"a.js", "seen;\n// §: a,\n// r - why\nhid;\nseen;\n"},
		{"a.js", "seen;\n/*\n * §: a,\n * r - why\n */\n/* and\nmore */\nhid;\nseen;\n"},
		{"a.js", "seen;\n// §: r - why\n\nseen;\n"},
		{"a.js", "seen;\n/* a */ // §: r - why\nhid;\n"},
		{"a.js", "hid; // eslint-disable-line x // §: r - why\nseen;\n"},
		{"a.js", "[hid(\n  seen,\n), // §: r - why\nseen]\n"},
		{"a.js", "seen; // see http://a//§\nseen; // write `// §: r`\nseen;\n"},
		{"a.js", "#!/usr/bin/env node\n// §: r - why\n// §: b - why\n\nhid;\nhid;\n"},
		{"a.js", "// Licence\n\n// §: r - why\n\nseen;\n"},
		{"a.tsx", "<a>\n{/* §: r - a */}\n{/* §: b - c */}\n<hid/>\n<seen/>\n</a>\n"},
		{"a.py", "hid  # type: ignore  # §: r - why\nhid  # §: a - b  # §: r - c  # noqa\nseen\n"},
		{"a.py", "seen\n# pylint: disable-next=x  # §: r - why\nhid\n# old()  # §: r - why\nseen\n"},
		{"a.py", "#!/usr/bin/python\n# -*- coding: utf-8 -*-\n\n# §: r - a reason\n# that is wrapped\n\nhid\nhid\n"},
		{"a.py", "#!/usr/bin/python\n# §: r - why\nhid\n\nseen\n"},
		{"a.go", "package seen\nvar hid int //nolint:x // §: r - why\nvar seen int\n"},
		{"a.php", "<?php\n\n# §: r - why\n\nhid();\n"},
		{"a.rb", "seen\n=begin\n§: r\n=end\nhid\nseen\n"},
		{"a.lua", "seen()\n--[[ §: r]]\nhid()\nhid() -- luacheck: ignore -- §: r\nseen()\n"},
		{"a.sql", "SELECT seen;\n/* §: r */\nSELECT hid;\nSELECT hid; -- noqa -- §: r\nSELECT seen;\n"},
		{"a.c", "#define hid 1 // §: r - why\n#define seen 2\n"},
		{"a.json", "{\"seen\": 1,\n// §: r - why\n\"hid\": 1,\n\"seen\": 1}\n"},
		{"Dockerfile", "FROM seen\nRUN hid # §: r - why\nRUN seen\n"},
		{"a.md", "seen\n\n<!-- §: r - why -->\n\n# hid\n\nseen\n\nhid <!-- §: r -->\n\n[//]: # (§: r)\n\nhid\n"},
		{"a.md", "seen `<!-- §: r -->`\n\n```\n<!-- §: r -->\nseen\n```\n\n| a |\n|---|\n| hid <!-- §: r --> |\n"},
		{"a.md", "---\ntitle: a\n---\n<!-- §: r - why -->\n\nhid\n\nhid\n"},
		{"a.txt", "seen\n# §: r - a\n# §: b - c\nhid\nseen\n§: r - why\nhid\nseen, says §: r\nhid # a # §: r\nseen\n"},
		{"a.vue", "seen\n<!-- §: r - a reason\n  that is wrapped -->\nhid\nseen\nhid <!-- §: r-->\n"},
		{"a.pl", "#!/usr/bin/perl\n# §: r - why\n\nhid\nhid\n"},
		{"a.ini", "seen\n; §: r - why\nhid\nhid ; §: r\nseen\n"},
		{"a.rst", "seen\n.. §: r - why\nhid\nseen\n"},
		{"a.bat", "seen\nREM §: r - why\nhid\nseen\n"},
	} {
		checkReach(t, c[0], c[1])
	}
}

func TestThePartsNearDirectivesAreEnough(t *testing.T) {
	padding := strings.Repeat("    f()\n", 4*maxStack)
	file, want := read(t, "a.py", "# §: r - all\n\ndef a():\n"+padding+"    # §: r - a\n# b\n"+
		"def b():\n"+padding+"    g(1,\n      2)  # §: r - c\n"+padding)
	tree := syntax.ForFile(file.Path, nil).Outline(file.Text).ParseSpans(Near(file)...)
	if got := Read(file, tree); len(got) != 3 || tree.Parts == nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the parts %v have %v, want %v", tree.Parts, got, want)
	}
}

func TestEachLanguagesOwnCommentWorks(t *testing.T) {
	for _, language := range syntax.Languages() {
		if sign := language.Comment; sign.Open != "" {
			stack := sign.Open + " §: r - why " + sign.Close + "\n" + sign.Open + " §: b - why " + sign.Close + "\n"
			checkReach(
				t,
				"a"+language.Extension(),
				map[string]string{"Php": "<?php\n"}[language.Name]+stack+"hid\nseen\n",
			)
		}
	}
}

func TestAWrappedReasonIsReadWhole(t *testing.T) {
	for text, want := range map[string]string{
		"# §: r - one\n# two\n# pylint: disable=x\nx": "one two",
		"# §: r -\n# two\nx":                          "two",
		"# §: r\n# - two\nx":                          "two",
		"# §: r\n# Add them up.\nx":                   "",
		"x  # §: r  # noqa":                           "",
		"x  # §: r  # it is wanted":                   "it is wanted",
	} {
		if _, directives := read(t, "a.py", text); directives[0].Reason != want {
			t.Errorf("%q gives the reason %q", text, directives[0].Reason)
		}
	}
}

func TestDeletingAnUnusedDirectiveLosesNothingElse(t *testing.T) {
	team, mine := &rules.Rule{ID: "team"}, &rules.Rule{ID: "team", Origin: rules.Origin{Scope: rules.ScopeLocal}}
	team.Origin.Scope = rules.ScopeProject
	set := &rules.Set{Rules: []*rules.Rule{{ID: "r"}, mine}, Inactive: []rules.Inactive{{Rule: team, ShadowedBy: mine}}}
	const kept = ""
	for _, c := range [][3]string{
		{"a.py", "x  # §: r - why\r\ny", "x\r\ny"},
		{"a.py", "if x:\n  # §: r - why\n  y", "if x:\n  y"},
		{"a.py", "x  # §: r - why  # noqa: F401", "x  # noqa: F401"},
		{"a.py", "x  # type: ignore  # §: r - why", "x  # type: ignore"},
		{"a.py", "x  # a  # §: r - why  # b", "x  # a  # b"},
		{"a.go", "package p // §: r - why #nosec G1", "package p // #nosec G1"},
		{"a.js", "x /* §: r - why // eslint-disable-line */", "x /* // eslint-disable-line */"},
		{"a.js", "x /* istanbul ignore next // §: r */", "x /* istanbul ignore next */"},
		{"a.tsx", "<a>\n  {/* §: r */}\n</a>", "<a>\n</a>"},
		{"a.cc", "int x; // §: r - why NOLINT", kept},
		{"a.py", "x  # §: r - why, gitleaks:allow", kept},
		{"a.py", "x  # §: r, theirs - why", kept},
		{"a.py", "x  # §: team - why", kept},
	} {
		file, directives := read(t, c[0], c[1])
		fix, got := directives[0].Unused(file, "", set).Fixes[0], kept
		if span := WithItsSpace(file, fix.Span); fix.Harm == "" {
			got = string(slices.Concat(file.Text[:span.Start], file.Text[span.End:]))
		}
		if got != c[2] {
			t.Errorf("%q became %q, with the harm %q", c[1], got, fix.Harm)
		}
	}
}
