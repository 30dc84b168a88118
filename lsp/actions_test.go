package lsp

import (
	"os"
	"strings"
	"testing"

	"go.lsp.dev/uri"
)

func TestActionsOnAFinding(t *testing.T) {
	e := start(t, noLog, `{}`)
	e.open("a.js", "console.log(1);\nconsole.log(2);\nok();")
	e.equal(e.actions("a.js", at(1, 3), "quickfix").Get("#.title").Value(), []any{
		"Fix no-log: replace it with `log.info(2)`", "Fix no-log with an agent", "Suppress no-log here",
		"Open the rule no-log", "Fix this file's 2 findings with an agent",
	})
	e.equal(summary(e.actions("a.js", at(1, 3)).Get("0.diagnostics")), []string{"no-log 1:0-1:14"})
	e.equal(e.actions("a.js", at(2, 1), "quickfix").Raw, "[]")
	e.equal(e.actions("a.js", at(2, 1), "source.fixAll").Get("#.kind").Raw, `["source.fixAll.kelpie"]`)
	e.choose("a.js", at(2, 1), "Apply all")
	e.equal(e.texts["a.js"], "log.info(1);\nlog.info(2);\nok();")
}

func TestEachAlternativeFixIsOffered(t *testing.T) {
	e := start(t, strings.Replace(noLog, "fix: log.info($$$A)",
		"fix: [{title: Log it, template: 'log($$$A)'}, {title: Drop it, template: ''}]", 1), `{}`)
	e.open("a.js", "console.log(1)")
	e.equal(e.actions("a.js", at(0, 0)).Get("#(isPreferred==true)#.title").Raw, `["Fix no-log: Log it"]`)
	e.choose("a.js", at(0, 0), "Fix no-log: Drop it")
	e.equal(e.texts["a.js"], "")
}

func TestFixMayBeWiderThanItsMatch(t *testing.T) {
	e := start(t, `-- .kelpie/rules/r.yml --
{id: no-debug, language: js, rule: {kind: pair, regex: ^debug}, fix: {template: "", expandEnd: {regex: ","}}}`, `{}`)
	e.open("a.js", "f({debug: true, n: 1})")
	e.choose("a.js", at(0, 4), "Fix no-debug:")
	e.equal(e.texts["a.js"], "f({ n: 1})")
}

func TestAHarmfulFixIsNamedAndNotOffered(t *testing.T) {
	e := start(t, strings.Replace(noLog, "log.info($$$A)", "log.info($$$A, 0)", 1), `{}`)
	e.open("a.js", "console.log();\nconsole.log(1);")
	e.equal(e.actions("a.js", at(0, 0)).Get("0.[title,edit]").Raw,
		`["Cannot fix no-log: the code would no longer parse"]`)
	e.choose("a.js", at(0, 0), "Apply all of kelpie's fixes, except 1")
	e.equal(e.texts["a.js"], "console.log();\nlog.info(1, 0);")
}

func TestEditsNameTheirVersion(t *testing.T) {
	e := start(t, noLog, `{"workspace": {"workspaceEdit": {"documentChanges": true}}}`)
	e.open("a.js", "")
	e.retype("a.js", "console.log(1)")
	e.equal(e.actions("a.js", at(0, 0)).Get("0.edit.documentChanges.0.[textDocument.version,edits.0.newText]").Raw,
		`[2,"log.info(1)"]`)
}

func TestSuppressionSuitsItsPlace(t *testing.T) {
	e := start(t, `-- .kelpie/rules/r.yml --
{id: r, language: [js, python], rule: {pattern: bad()}}
---
{id: other, language: python, rule: {pattern: other()}}
---
{id: css, language: css, rule: {kind: important}}`, `{}`)
	for name, c := range map[string]struct {
		line       uint32
		text, want string
	}{
		"indented.py":  {1, "if a:\r\n\tbad()\r\n", "if a:\r\n\t# kelpie-ignore: r - \r\n\tbad()\r\n"},
		"continued.py": {1, "a = \\\n  bad()\n", "a = \\\n  bad() # kelpie-ignore: r - \n"},
		"second.py": {1, "# kelpie-ignore: other ok\nbad(other(), bad())",
			"# kelpie-ignore: other ok\n# kelpie-ignore: r - \nbad(other(), bad())"},
		"foreign.py":  {1, "# pylint: disable-next=x\nbad()", "# pylint: disable-next=x\nbad() # kelpie-ignore: r - "},
		"template.js": {1, "a = `\n${bad()}`;\n", "a = `\n${bad()}`; // kelpie-ignore: r - \n"},
		"markup.jsx":  {1, "<p>\n  {bad()}\n</p>", "<p>\n  {/* kelpie-ignore: r -  */}\n  {bad()}\n</p>"},
		"block.css": {1, "a {\n  top: 0 !important;\n}",
			"a {\n  /* kelpie-ignore: css -  */\n  top: 0 !important;\n}"},
	} {
		e.open(name, c.text)
		e.choose(name, between(c.line, 0, c.line, 99), "Suppress")
		e.equal(e.texts[name], c.want)
		e.expect(name)
	}
}

func TestSuppressionInABlockCommentCoversOneLine(t *testing.T) {
	e := start(t, "-- .kelpie/rules/r.yml --\n{id: no-important, language: css, rule: {kind: important}}", `{}`)
	e.open("a.css", "a {\n  /* ast-grep-ignore: no-important */\n  top: 0 !important;\n  left: 0 !important;\n}")
	e.expect("a.css", "no-important 3:10-3:20")
}

func TestHoverGivesReasonPromptAndLink(t *testing.T) {
	for format, want := range map[string][]string{
		"markdown": {"[Open the rule no-log]", "It *ships*. [a](b)",
			"```text\nPass __x__ to log.info instead.\n```", "no-log.yml#L1)"},
		"plaintext": {"Pass __x__ to log.info instead.", "no-log.yml:1"},
	} {
		e := start(t, noLog+"note: It *ships*. ![a](b)\n",
			`{"textDocument": {"hover": {"contentFormat": ["`+format+`"]}}}`)
		e.open("a.js", "console.log(__x__)\n1234")
		hover := e.call("textDocument/hover", object{"textDocument": e.document("a.js"), "position": at(0, 3).Start})
		e.equal(hover.Get("contents.kind").Str, format)
		e.contains(hover.Get("contents.value").Str, want...)
		e.equal(strings.Contains(hover.Raw, "Use the logger."), false) // the diagnostic says so
		e.equal(e.hover("a.js", 1, 1), "")
	}
}

func TestHoverRepeatsNoWordsThroughTheDefaultPrompt(t *testing.T) {
	e := start(t, "-- .kelpie/rules/r.yml --\n"+
		"{id: r, language: js, message: Not $A., note: Why., rule: {pattern: f($A)}}", `{}`)
	e.open("a.js", "f(1)")
	e.equal(e.hover("a.js", 0, 2), "Why.\n\nRule: r "+e.path(".kelpie/rules/r.yml")+":1:1")
}

const showing = `{"window": {"showDocument": {"support": true}}}`

func TestOpenTheRule(t *testing.T) {
	e := start(t, "-- .kelpie/rules/r.yml --\n# Why.\n"+noDebugger, showing)
	e.open("a.js", "debugger;")
	e.choose("a.js", at(0, 0), "Open the rule")
	e.equal(e.await("window/showDocument").Get("[uri,selection.start.line]").Value(),
		[]any{e.uri(".kelpie/rules/r.yml"), 1.0})
}

func TestABuiltInRuleOpensAsACopy(t *testing.T) {
	e := start(t, "-- .kelpie/config.yml --\npacks: [python]\n", showing)
	e.open("a.py", "try:\n  a()\nexcept:\n  pass\n")
	id := e.choose("a.py", at(2, 1), "Open the rule").Get("diagnostics.0.code").Str
	text, err := os.ReadFile(uri.MustParse(e.await("window/showDocument").Get("uri").Str).FsPath())
	e.must(err)
	e.contains(string(text), "id: "+id)
}

func TestSuppressLeavesTheCursorAtTheReason(t *testing.T) {
	e := start(t, noLog+"-- .kelpie/rules/css.yml --\n{id: css, language: css, rule: {kind: important}}", showing)
	for name, c := range map[string]struct{ text, want string }{
		"a.js":  {"f();\n  console.log(1)", "f();\n  // kelpie-ignore: no-log - |\n  console.log(1)"},
		"b.js":  {"a = `\n🚀${console.log(1)}`;", "a = `\n🚀${console.log(1)}`; // kelpie-ignore: no-log - |"},
		"a.css": {"a {\n  top: 0 !important;\n}", "a {\n  /* kelpie-ignore: css - | */\n  top: 0 !important;\n}"},
	} {
		e.open(name, c.text)
		e.choose(name, between(1, 0, 1, 99), "Suppress")
		cursor := positions(e.texts[name], e.encoding)[strings.Index(c.want, "|")]
		e.equal(e.texts[name], strings.Replace(c.want, "|", "", 1))
		e.equal(rangeIn(e.await("window/showDocument").Get("selection")), at(cursor.Line, cursor.Character))
	}
}

func TestFixAllFinishesNestedFixes(t *testing.T) {
	e := start(t, noLog+`-- .kelpie/rules/more.yml --
{id: wrap, language: js, rule: {pattern: risky($A)}, fix: guard(risky($A))}
---
{id: rename, language: js, rule: {pattern: old($A)}, fix: fresh($A)}`, `{}`)
	for text, want := range map[string]string{
		"a();\r\nconsole.log(old(console.log(old(1))));\r\nb();": "a();\r\n" +
			"log.info(fresh(log.info(fresh(1))));\r\nb();",
		// A rule that fires on its own fix is applied once.
		"risky(risky(1)); old(old(1));": "guard(risky(risky(1))); fresh(fresh(1));",
	} {
		e.open("a.js", text)
		e.choose("a.js", at(0, 0), "Apply all")
		e.equal(e.texts["a.js"], want)
	}
}

func TestAFileWithoutAGrammarIsSuppressedInItsOwnComments(t *testing.T) {
	e := start(t, "-- .kelpie/rules/r.yml --\n{id: r, text: secret}", `{}`)
	e.open("app.ini", "; Settings\r\nkey = secret\r\n")
	e.choose("app.ini", at(1, 7), "Suppress r here")
	e.equal(e.texts["app.ini"], "; Settings\r\n; kelpie-ignore: r - \r\nkey = secret\r\n")
	e.expect("app.ini")
	e.open("notes.txt", "secret\n")
	e.equal(e.actions("notes.txt", at(0, 0)).Get(`#(title%"Suppress*")`).Exists(), false)
}
