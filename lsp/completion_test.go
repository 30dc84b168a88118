package lsp

import (
	"slices"
	"strings"
	"testing"
)

func TestCompletionInRuleFiles(t *testing.T) {
	e := start(t, noLog, `{}`)
	for _, c := range []struct{ name, text, offered, withheld string }{
		{logRule, "id: a\nsev‸", "severity", "kind"},
		{logRule, "severity: ‸", "warning", "message"},
		{logRule, "language: [Go, Py‸]", "Python", "call"},
		{logRule, "language: python\nrule:\n  any:\n    - ‸", "inside", "stopBy"},
		{logRule, "language: python\nrule:\n  has:\n    kind: call\n    st‸", "stopBy", "severity"},
		{logRule, "rule:\r\n  kind: func‸\r\nlanguage: python\r\n", "function_definition", "function_declaration"},
		{logRule, "language: python\n---\n{language: go, rule: {not: {kind: ‸}}}",
			"function_declaration", "function_definition"},
		{logRule, "language: js\nutils:\n  mine:\n    inside: {kind: call_expression, field: ‸}",
			"arguments", "call_expression"},
		{logRule, "language: js\nnote: |\n  rule:\n    kind: ‸", "", "call_expression"},
		{logRule, "language: python\nrule:\n  ca‸", "calls", "severity"},
		{logRule, "language: python\nrule: {has: {field: function, ‸}}", "refers", "severity"},
		{logRule, "language: ts\nrule:\n  not:\n    ‸", "imports", "severity"},
		{logRule, "id: a\nte‸", "text", "regex"},
		{logRule, "text:\n  ‸", "lacks", "kind"},
		{logRule, "missingFrom:\n  ‸", "sameFile", "severity"},
		{logRule, "change: [added, ‸]", "removed", "warning"},
		{logTest, "invalid:\n  - ‸", "before", "severity"},
		{logTest, "id: a\n‸", "invalid", "severity"},
		{".kelpie/config.yml", "limits:\n  ‸", "sourceFile", "severity"},
		{"compose.yml", "‸", "", "severity"},
	} {
		before, after, _ := strings.Cut(c.text, "‸")
		e.open(c.name, before+after)
		position := positions(before, e.encoding)[len(before)]
		var labels []string
		items := e.call("textDocument/completion", object{"textDocument": e.document(c.name), "position": position})
		for _, label := range items.Get("#.label").Array() {
			labels = append(labels, label.Str)
		}
		if c.offered != "" && !slices.Contains(labels, c.offered) || slices.Contains(labels, c.withheld) {
			t.Errorf("%q: want %q and not %q, got %q", c.text, c.offered, c.withheld, labels)
		}
		e.close(c.name)
	}
}
