package lsp

import (
	"os"
	"strings"
	"testing"

	"kelpie/engine/source"
)

const pulling = `{"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": true}}}`

func (e *editor) pull(name string) []string {
	e.Helper()
	return summary(e.call("textDocument/diagnostic", object{"textDocument": e.document(name)}).Get("items"))
}

func TestDiagnosticHasCodeLinkLabelsAndPrompt(t *testing.T) {
	e := start(t, noLog+`
-- .kelpie/rules/no-eval.yml --
id: no-eval
language: JavaScript
severity: warning
url: https://example.com/eval?a=b
rule: {pattern: eval($X)}
labels: {X: {style: secondary, message: this runs}}
`, `{}`)
	e.open("a.js", "console.log(1, 2)\neval(code)")
	got := e.published("a.js")
	e.equal(got.Get("#.[code,severity,source,message,codeDescription.href]").Value(), []any{
		[]any{"no-log", 1.0, "kelpie", "Use the logger.", e.uri(".kelpie/rules/no-log.yml")},
		[]any{"no-eval", 2.0, "kelpie", "no-eval", "https://example.com/eval?a=b"},
	})
	e.equal(got.Get("0.data.prompt").Str, "Pass 1, 2 to log.info instead.")
	e.equal(got.Get("1.relatedInformation.#.[message,location.uri]").Value(), []any{[]any{"this runs", e.uri("a.js")}})
	e.equal(rangeIn(got.Get("1.relatedInformation.0.location.range")), between(1, 5, 1, 9))
}

func TestColumnsAndFixesFollowTheNegotiatedEncoding(t *testing.T) {
	for offered, want := range map[string]string{
		``: "0:17-0:31", `"utf-16","utf-8"`: "0:17-0:31", `"utf-8"`: "0:20-0:34", `"utf-7","utf-32"`: "0:16-0:30",
	} {
		t.Run(offered, func(t *testing.T) {
			e := start(t, noLog, `{"general": {"positionEncodings": [`+offered+`]}}`)
			e.open("a.js", `const m = "é🚀"; console.log(m);`)
			e.expect("a.js", "no-log "+want)
			e.choose("a.js", at(0, 25), "Fix no-log:")
			e.equal(e.texts["a.js"], `const m = "é🚀"; log.info(m);`)
		})
	}
}

func TestTextsAsPeopleSaveThem(t *testing.T) {
	e := start(t, noLog, `{}`)
	for name, c := range map[string]struct{ text, want string }{
		"crlf.js":            {"a;\r\n\r\n  console.log(1);\r\n", "2:2-2:16"},
		"cr.js":              {"a;\r\r  console.log(1);\n", "2:2-2:16"},
		"bom.js":             {source.BOM + "a;\nconsole.log(1)", "1:0-1:14"},
		"-a b $(touch x).js": {"console.log(1)", "0:0-0:14"},
		"bin/tool":           {"#!/usr/bin/env node\nconsole.log(1)", "1:0-1:14"},
		"deep.js": {strings.Repeat("[", 5000) + "console.log(1)" + strings.Repeat("]", 5000),
			"0:5000-0:5014"},
	} {
		e.open(name, c.text)
		e.expect(name, "no-log "+c.want)
	}
}

func TestManyFindingsOnOneLongLine(t *testing.T) {
	e := start(t, noLog, `{}`)
	e.open("a.js", strings.Repeat(`"`+strings.Repeat("🚀", 850)+`";console.log(1);`, 50))
	got := summary(e.published("a.js"))
	e.equal(len(got), 50)
	e.equal(got[49], "no-log 0:85885-0:85899")
}

func TestRepliesKeepTheClientsSpellingOfAURI(t *testing.T) {
	e := start(t, noLog, `{}`)
	name := e.uri(".") + "/@scope/a+b.js"
	e.open(name, "")
	e.expect(name)
	e.retype(name, "console.log(1)")
	e.expect(name, "no-log 0:0-0:14")
	e.close(name)
	e.expect(name)
}

func TestUntitledBuffersGoByTheirLanguage(t *testing.T) {
	e := start(t, noLog, `{}`)
	e.openAs("untitled:Untitled-1", "javascriptreact", "console.log(1)")
	e.expect("untitled:Untitled-1", "no-log 0:0-0:14")
	e.openAs("untitled:Untitled-2", "python", "console.log(1)")
	e.expect("untitled:Untitled-2")
	e.openAs("file://", "javascript", "console.log(1)")
	e.expect("file://", "no-log 0:0-0:14")
}

func TestGlobsAreRelativeToTheRootByAnyPath(t *testing.T) {
	e := newEditor(t, noLog+"files: [app/**]\nignores: [app/gen/**, '**/build/**']\n")
	// The repository lies below a folder that a glob names, and is opened through a link.
	e.must(os.Mkdir(e.path("../build"), 0o755))
	e.must(os.Rename(e.root, e.path("../build/repo")))
	e.must(os.Symlink(e.path("../build/repo"), e.root))
	e.connect("")
	e.initialize(`{}`, nil)
	for name, want := range map[string][]string{
		"app/a.js": {"no-log 0:0-0:14"}, "app/gen/b.js": nil, "tools/c.js": nil,
	} {
		e.open(name, "console.log(1)")
		e.expect(name, want...)
	}
}

func TestPackagesAndWorktreesHaveTheirOwnRules(t *testing.T) {
	e := newEditor(t, noLog+`
-- pkg/.kelpie/rules/no-debugger.yml --
`+noDebugger+`
-- .git/worktrees/w1/HEAD --
-- .git/worktrees/w1/commondir --
../..
-- trees/w1/.git --
gitdir: ../../.git/worktrees/w1
-- trees/w1/.kelpie/rules/no-debugger.yml --
`+noDebugger)
	e.connect("")
	e.initialize(`{}`, object{"workspaceFolders": e.folders("pkg/src")})
	e.open("pkg/src/a.js", both)
	e.expect("pkg/src/a.js", "no-log 0:0-0:14", "no-debugger 0:16-0:25")
	e.open("trees/w1/a.js", both)
	e.expect("trees/w1/a.js", "no-debugger 0:16-0:25")
}

func TestDiagnosticsClearOnClose(t *testing.T) {
	e := start(t, noLog, `{}`)
	e.open("a.js", "console.log(1)")
	e.expect("a.js", "no-log 0:0-0:14")
	e.close("a.js")
	e.expect("a.js")
}

func TestOversizedTextIsSaidToBeUnchecked(t *testing.T) {
	e := start(t, noLog+"-- .kelpie/config.yml --\nlimits: {sourceFile: 10}\n", `{}`)
	e.open("a.js", "console.log(1)")
	e.contains(e.published("a.js").Get("0.message").Str, "not checked", "limits.sourceFile")
	e.contains(e.message(), "a.js", "not checked")
}

func TestStaleVersionsAreDropped(t *testing.T) {
	e := start(t, noLog, `{}`)
	e.open("a.js", strings.Repeat("function f(a) { return [a, a + 1]; }\n", 20_000))
	const edits = 30
	for range edits {
		e.change("a.js", object{"range": at(0, 0), "text": "console.log(1);\n"})
	}
	e.equal(len(summary(e.published("a.js"))), edits)
	if earlier := len(e.drain(publishMethod)); earlier >= edits {
		t.Errorf("all %d earlier versions were published", earlier)
	}
}

func TestRequestsCanBeCancelled(t *testing.T) {
	e := start(t, noLog+`
-- ../config/kelpie/config.yml --
judge: {command: [sh, -c, 'exec sleep 600']}
-- .kelpie/rules/plain.yml --
{id: plain, judge: Write plainly.}
`, `{}`)
	e.open("a.js", "let a = 1;\n")
	id := e.ask("workspace/executeCommand",
		object{"command": commandJudge, "arguments": []object{e.document("a.js")}, "workDoneToken": 7})
	e.equal(e.await("$/progress").Get("value.kind").Str, "begin")
	e.notify("$/cancelRequest", object{"id": id})
	e.contains(e.answer(id).err.Error(), "cancelled")
	e.equal(e.await("$/progress").Get("value.kind").Str, "end")
}

func TestAClientThatPullsIsNeverPushedTo(t *testing.T) {
	e := newEditor(t, noLog+"-- .kelpie/rules/bad.yml --\nrule: [\n-- closed.js --\n console.log(2)")
	e.connect("")
	e.equal(e.initialize(pulling, nil).Get("diagnosticProvider.workspaceDiagnostics").Bool(), true)
	e.open("a.js", "console.log(1)")
	first := e.call("textDocument/diagnostic", object{"textDocument": e.document("a.js")})
	e.equal(summary(first.Get("items")), []string{"no-log 0:0-0:14"})
	again := object{"textDocument": e.document("a.js"), "previousResultId": first.Get("resultId").Str}
	e.equal(e.call("textDocument/diagnostic", again).Get("kind").Str, "unchanged")
	e.equal(e.pull("closed.js"), []string{"no-log 0:1-0:15"})

	e.must(os.Remove(e.path(".kelpie/rules/no-log.yml")))
	for report := ""; report != `["full",[]]`; { // the deletion may ask for a refresh before the rules reload
		e.await("workspace/diagnostic/refresh")
		report = e.call("textDocument/diagnostic", again).Get("[kind,items]").Raw
	}
	e.close("a.js")
	e.call("shutdown", nil)
	e.equal(len(e.drain(publishMethod)), 0)
}

func TestAClientThatDoesNotPullIsNotOfferedIt(t *testing.T) {
	e := newEditor(t, "")
	e.connect("")
	e.equal(e.initialize(`{}`, nil).Get("diagnosticProvider").Exists(), false)
}
