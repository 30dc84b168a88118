package lsp

import (
	"os"
	"path/filepath"
	"testing"

	"kelpie/rules/fspath"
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
	if _, err := os.Stat(e.path("../asked")); err == nil {
		t.Fatal("a save asked the model")
	}
	e.choose("a.js", at(0, 0), "Judge this file")
	e.contains(e.message(), "1 finding")
	e.expect("a.js", "plain 1:0-1:12")
}

func TestUntrustedScriptsDoNotRunAndAreNamedOnce(t *testing.T) {
	e := startWith(t, noLog+"-- .kelpie/rules/s.yml --\n{id: theirs, run: [touch, ran]}\n", `{}`,
		object{"status": true})
	e.openSaved("b.js", "console.log(1)")
	e.expect("b.js", "no-log 0:0-0:14")
	e.contains(e.message(), "theirs", "kelpie trust")
	e.openSaved("c.js", "")
	e.reaches("c.js", stateAwaitsTrust)
	e.equal(len(e.drain("window/showMessage")), 0)
	e.equal(fspath.Exists(e.path("ran")), false)
}

func TestScriptsRunWhenAFileOpensOrChangesOnDisk(t *testing.T) {
	e := start(t, todoRule+"-- ../go --\n", `{}`)
	e.openSaved("src/a.js", "// TODO\n")
	e.settles("src/a.js", "todo 0:0-0:7")

	// An agent writes the file, and the editor takes it in. This client watches nothing.
	e.write("src/a.js", "a;\nb; // TODO\n")
	e.retype("src/a.js", "a;\nb; // TODO\n")
	e.settles("src/a.js", "todo 1:0-1:10")
}

func TestAFormatterRunsOnlyOnSave(t *testing.T) {
	e := start(t, todoRule+`-- ../go --
-- ../config/kelpie/rules/format.yml --
{id: format, files: ["*.js"], run: {rewrites: true, command: 'echo formatted > "$1"'}}
`, `{}`)
	e.openSaved("a.js", "// TODO\n")
	e.settles("a.js", "todo 0:0-0:7")
	e.write("b.js", "// TODO\n")
	e.execute(commandWorkspace, nil)
	e.settles("b.js", "todo 0:0-0:7")
	e.equal(e.read("a.js")+e.read("b.js"), "// TODO\n// TODO\n")
	e.save("a.js")
	eventually(e, func() string { return e.read("a.js") }, "formatted\n")
}

func TestAFindingGoesWhenAnotherFileMendsIt(t *testing.T) {
	e := start(t, `-- ../config/kelpie/rules/declared.yml --
{id: declared, files: ["*.js"], run: {pass: nothing, command: 'grep -qr declare src || ! grep -Hnr use src'}}
`, `{}`)
	e.openSaved("src/a.js", "use;\n")
	e.settles("src/a.js", "declared 0:0-0:4")
	e.open("src/b.js", "declare;\n")
	e.save("src/b.js")
	e.settles("src/a.js")
}

func TestAProgramThatWritesWhatItChecksIsRunLessAndLess(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	q := newQueue(false)
	for range 12 {
		q.add(path, changed, 0)
		q.job = map[string]reason{path: changed}
		q.finish(map[string]stamp{path: {size: 1}}, map[string]stamp{path: {size: 2}})
	}
	if job, _, _ := q.take(func() {}); job != nil {
		t.Error("a file that changes under every job is due at once")
	}
	q.add(path, saved, 0)
	if job, _, _ := q.take(func() {}); job == nil {
		t.Error("the person's save waits too")
	}
}
