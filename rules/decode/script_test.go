package decode

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kelpie/rules"
	"kelpie/rules/linter"
)

func TestARuleNamesALinter(t *testing.T) {
	origin := rules.Origin{Place: rules.Place{File: "/p/r.yml"}, Root: "/p"}
	read, problems := Rules([]byte("run: {linter: ruff, args: [--preview]}"), origin)
	if problems != nil || read[0].Script.String() != "ruff --preview" || !read[0].Covers("/p/a/b.py") ||
		read[0].Covers("/p/b.js") {
		t.Errorf("got %v, %v", read, problems)
	}
	for text, want := range map[string]string{
		"run: {linter: ruf}":              `did you mean "ruff"`,
		"run: {linter: ruff, pass: each}": `"pass" does nothing here`,
		"run: {command: x, args: [y]}":    `put them in the command`,
		"task: {run: {linter: ruff}}":     `"linter" is for scripts that check files`,
	} {
		if _, problems := Rules(
			[]byte(text),
			origin,
		); len(problems) != 1 ||
			!strings.Contains(problems[0].Message, want) {
			t.Errorf("%s: got %v", text, problems)
		}
	}
}

func TestTheSchemaListsEveryLinter(t *testing.T) {
	var listed []string
	for _, name := range gjson.Get(string(Schema()), "definitions.run.properties.linter.enum").Array() {
		listed = append(listed, name.Str)
	}
	if !slices.Equal(listed, linter.Names()) {
		t.Errorf("the schema has %q, and the data %q", listed, linter.Names())
	}
}
