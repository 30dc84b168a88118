package decode

import (
	"fmt"
	"strings"
	"testing"

	"kelpie/rules"
)

func TestParseNamesTheFaultAndItsPlace(t *testing.T) {
	bomb := "id: r\nlanguage: js\nmetadata:\n  a0: &a0 {kind: x}\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("  a%d: &a%d {any: [*a%d, *a%d, *a%d]}\n", i, i, i-1, i-1, i-1)
	}
	for _, test := range []struct{ text, want string }{
		{"id: r\nrule: {kind: x}", `r.yml:1:1: rule "r": rule file has no "language"; add it`},
		{"id: r\nlanguage: js",
			`nothing to check; add one of rule, text, path, run, judge, command, tool, task, order`},
		{"language: js\nrule: {kind: x}\nrun: x", `r.yml:3:6: rule "r": both "rule" and "run" are given`},
		{
			"language: js\nrule: {kind: x}\nseverity: fatal",
			`r.yml:3:11: rule "r": unknown severity "fatal"; use off, hint, info, warning or error`,
		},
		{"language: js\nrule: {patern: x}", `r.yml:2:8: rule "r": unknown rule key "patern"; did you mean "pattern"?`},
		{"language: js\nrule: {kind: x, kind: y}", `"kind" is given twice`},
		{"language: js\nrule: {kind: [x]}", `found a list where text belongs`},
		{"language: js\nrule: x", `found "x" where a mapping belongs`},
		{"language: js\nrule: {kind: x}\nfiles: ['[a']", `r.yml:3:9: rule "r": glob "[a" is malformed`},
		{"language: js\nrule: {kind: x}\nfiles: *.js", `not valid YAML`},
		{"language: js\nrule: &loop {not: *loop}", `does an alias hold itself?`},
		{"language: js\nrule: " + strings.Repeat("[", 100_000), `not valid YAML`},
		{"language: js\nrule: &loop {any: [*loop, *loop, *loop]}\n# ", `does an alias hold itself?`},
		{bomb + "rule: *a29", `aliases expand to more than`},
	} {
		text, want := test.text, test.want
		found, problems := Rules([]byte(text), rules.Origin{File: "r.yml"})
		if len(found) > 0 || len(problems) != 1 || !strings.Contains(problems[0].Error(), want) {
			t.Errorf("%.80q gave %d rules and %v, want %s", text, len(found), problems, want)
		}
	}
}

func TestByorMetadataGivesThePromptAndTags(t *testing.T) {
	text := "language: js\nrule: {kind: x}\ntags: a\nmetadata: {byor: {agent_prompt: Do so., tags: [b]}}"
	found, _ := Rules([]byte(text), rules.Origin{})
	if got := fmt.Sprint(found[0].Instruction(), found[0].Tags); got != "Do so.[a b]" {
		t.Errorf("got %s", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("id: a\nlanguage: js\n" +
		"rule: {all: [{pattern: {context: a, selector: b}}, {inside: {kind: c, stopBy: end}}]}\nfix: [{template: x}]")
	f.Add("language: js\nrule: {matches: {a: {b: {nthChild: {position: 1}}}}}\n" +
		"transform: {A: 'substring($B, startChar=1)'}\nlabels: {A: {style: primary}}")
	f.Add("command: git push\n---\ntool: {paths: [a]}\n---\nrun: x\n---\njudge: x\n---\ntask: {when: a}")
	f.Fuzz(func(t *testing.T, text string) {
		found, problems := Rules([]byte(text), rules.Origin{File: "r.yml"})
		for _, problem := range problems {
			if problem.Place.File != "r.yml" || problem.Place.Line < 1 || problem.Message == "" {
				t.Errorf("a problem without a place or words: %#v", problem)
			}
		}
		for _, rule := range found {
			if rule.ID == "" || rule.Kind() == rules.KindStructural && rule.Structural.Matcher == nil {
				t.Errorf("an incomplete rule: %#v", rule)
			}
		}
	})
}
