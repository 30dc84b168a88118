package suppress

import (
	"fmt"
	"strings"
	"testing"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

func TestBullysCommentsSilenceWhatTheyNameOnTheLineTheySay(t *testing.T) {
	a, b := &rules.Rule{ID: "a", Origin: rules.Origin{Format: rules.Bully}}, &rules.Rule{ID: "b"}
	for line, want := range map[string]string{
		"x # bully-disable: a":                         "a1 silenced, ",
		"x # bully-disable a why not":                  "a1 silenced, why not",
		"x # bully-disable: a, b why not":              "a1 b1 silenced, why not",
		"x # bully-disable":                            "a1 silenced, ",
		"x /* bully-disable */":                        "a1 silenced, ",
		"x /* bully-disable: b*/":                      "b1 silenced, ",
		"x # noqa # bully-disable: a":                  "a1 silenced, ",
		"# bully-disable: a,b":                         "a2 b2 silenced, ",
		"x # bully-disable next-line a":                "a2 silenced, ",
		"x // bully-disable-next-line: a":              "a2 silenced, ",
		"x # bully-disable-line a reason: it is a CLI": "a1 silenced, it is a CLI",
		"x # bully-disabled a":                         "",
		"x # see bully-disable: a":                     "",
	} {
		file := source.New("f.py", []byte(line+"\ny\n"))
		if strings.Contains(line, "/") {
			file = source.New("f.js", file.Text)
		}
		tree, err := syntax.Parse(syntax.ForFile(file.Path, nil), file.Text)
		if err != nil {
			t.Fatal(err)
		}
		directives := Read(file, tree)
		got := ""
		for number := range 2 {
			for _, rule := range []*rules.Rule{a, b} {
				if kept, _ := Apply(
					directives,
					[]finding.Finding{{Rule: rule, File: file, Span: file.Line(number)}},
				); len(
					kept,
				) == 0 {
					got += fmt.Sprintf("%s%d ", rule.ID, number+1)
				}
			}
		}
		if len(directives) > 0 {
			got += "silenced, " + directives[0].Reason
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
