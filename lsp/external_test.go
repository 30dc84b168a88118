package lsp

import (
	"os"
	"testing"
)

// todoRule is a script rule that needs no consent, being the user's own. It
// waits for a file, so that a test decides how slow it is.
const todoRule = `
-- ../config/kelpie/rules/todo.yml --
id: todo
files: ["**/*.js"]
run: 'until [ -e ../go ]; do sleep 0.02; done; ! grep -Hn TODO "$@"'
`

func TestScriptsRunOnSaveAndDelayNothing(t *testing.T) {
	e := start(t, noLog+todoRule, `{}`)
	e.open("a.js", "a;\n// TODO\n")
	e.expect("a.js")
	e.save("a.js")
	e.change("a.js", object{"range": at(0, 0), "text": "console.log(1);\n"})
	e.expect("a.js", "no-log 0:0-0:14")

	// The finding arrives for an older text, and follows its line.
	e.write("../go", "")
	e.expect("a.js", "no-log 0:0-0:14", "todo 2:0-2:7")
	e.retype("a.js", "\n\n\na;\n// TODO\n")
	e.expect("a.js", "todo 4:0-4:7")
	e.retype("a.js", "a;\n// done\n")
	e.expect("a.js")

	// The editor's line ends need not be the disk's.
	e.retype("a.js", "a;\r\n// TODO\r\n")
	e.expect("a.js", "todo 1:0-1:7")
	e.must(os.Remove(e.path("../config/kelpie/rules/todo.yml")))
	e.settles("a.js")
}

func TestProseRulesAreJudgedOnlyOnRequest(t *testing.T) {
	e := start(t, `
-- ../config/kelpie/config.yml --
judge: {command: [sh, -c, 'cat > "$HOME/asked"; cat "$HOME/verdict"']}
-- ../verdict --
{"violations": [{"rule": "plain", "file": "a.js", "line": 2, "quote": "let qty = 1;", "reason": "qty is short."}]}
-- .kelpie/rules/plain.yml --
{id: plain, judge: Use whole words for names.}
`, `{}`)
	e.open("a.js", "a();\nlet qty = 1;\n")
	e.expect("a.js")
	e.save("a.js")
	e.expect("a.js")
	if _, err := os.Stat(e.path("../asked")); err == nil {
		t.Fatal("a save asked the model")
	}
	e.choose("a.js", at(0, 0), "Judge this file")
	e.contains(e.message(), "1 finding")
	e.expect("a.js", "plain 1:0-1:12")
}

func TestUntrustedScriptsDoNotRunAndAreNamedOnce(t *testing.T) {
	e := start(t, noLog+"-- .kelpie/rules/s.yml --\n{id: theirs, run: [touch, ran]}\n", `{}`)
	e.open("b.js", "console.log(1)")
	e.expect("b.js", "no-log 0:0-0:14")
	e.save("b.js")
	e.contains(e.message(), "theirs", "kelpie trust")
	e.expect("b.js", "no-log 0:0-0:14")
	e.save("b.js")
	e.expect("b.js", "no-log 0:0-0:14")
	e.equal(len(e.drain("window/showMessage")), 0)
	if _, err := os.Stat(e.path("ran")); err == nil {
		t.Error("the script ran")
	}
}
