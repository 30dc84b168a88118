package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kelpie/engine/source"
)

const (
	noDebugger = "{id: no-debugger, language: js, severity: error, message: Stop., rule: {kind: debugger_statement}}\n"
	both       = "console.log(1); debugger;"
)

func TestRulesReloadWithoutTheClientWatching(t *testing.T) {
	for _, folder := range []string{
		".kelpie/rules", ".kelpie/local/rules/deep", "src/.kelpie/rules", "../config/kelpie/rules",
	} {
		t.Run(folder, func(t *testing.T) {
			e, rule := start(t, "", `{}`), folder+"/r.yml"
			e.open("src/a.js", "debugger;")
			e.expect("src/a.js")
			e.write(rule, noDebugger)
			e.settles("src/a.js", "no-debugger 0:0-0:9")

			// Many editors save by renaming a new file over the old.
			e.write(rule+".tmp", strings.Replace(noDebugger, "Stop.", "Changed.", 1))
			e.must(os.Rename(e.path(rule+".tmp"), e.path(rule)))
			for e.published("src/a.js").Get("0.message").Str != "Changed." {
				t.Log("passing over the old message")
			}
			e.must(os.RemoveAll(e.path(folder)))
			e.settles("src/a.js")
			e.write(rule, noDebugger)
			e.settles("src/a.js", "no-debugger 0:0-0:9")
		})
	}
}

func TestRulesReloadFromAFolderThatWasMissing(t *testing.T) {
	e := start(t, "-- sgconfig.yml --\nruleDirs: [lint/rules]\n", `{}`)
	e.open("a.js", "debugger;")
	e.contains(e.message(), "sgconfig.yml:1", "does not exist")
	e.write("lint/rules/r.yml", noDebugger)
	e.settles("a.js", "no-debugger 0:0-0:9")
}

func TestRulesReloadAfterTheirFolderIsSwapped(t *testing.T) {
	e := start(t, noLog+"-- next/rules/r.yml --\n"+noDebugger, `{}`)
	e.open("a.js", both)
	e.expect("a.js", "no-log 0:0-0:14")
	e.must(os.Rename(e.path(".kelpie"), e.path("old")))
	e.must(os.Rename(e.path("next"), e.path(".kelpie")))
	e.settles("a.js", "no-debugger 0:16-0:25")
	e.write(".kelpie/rules/r.yml", "")
	e.settles("a.js")
}

func TestRulesReloadThroughALink(t *testing.T) {
	e := newEditor(t, noLog+"-- ../elsewhere/r.yml --\n"+noDebugger)
	e.must(os.Symlink(e.path("../elsewhere/r.yml"), e.path(".kelpie/rules/r.yml")))
	e.connect("")
	e.initialize(`{}`, nil)
	e.open("a.js", "debugger;")
	e.expect("a.js", "no-debugger 0:0-0:9")
	e.write("../elsewhere/r.yml", "")
	e.settles("a.js")
}

func TestRulesReloadAtOnceWhenTheClientSaysSo(t *testing.T) {
	e := start(t, noLog, pulling)
	e.open("a.js", both)
	e.equal(len(e.pull("a.js")), 1)
	e.write(".kelpie/rules/r.yml", noDebugger)
	e.notify("workspace/didChangeWatchedFiles",
		object{"changes": []object{{"uri": e.uri(".kelpie/rules/r.yml"), "type": 1}}})
	e.equal(len(e.pull("a.js")), 2)
}

func TestBrokenRuleIsNamedAndTheRestWork(t *testing.T) {
	e := start(t, noLog+`
-- .kelpie/rules/bad.yml --
id: bad
rule: [
-- .kelpie/rules/typo.yml --
id: typo
language: python
rule:
  kind: cal
`, `{}`)
	e.contains(e.message(), "bad.yml:2", "typo.yml:4:9", `did you mean "call"`)
	e.expect(".kelpie/rules/bad.yml", "1:0-1:7")
	e.expect(".kelpie/rules/typo.yml", "typo 3:8-3:11")
	e.open("a.js", "console.log(1)")
	e.expect("a.js", "no-log 0:0-0:14")

	e.write(".kelpie/rules/bad.yml", noDebugger)
	e.settles(".kelpie/rules/bad.yml")
	e.retype("a.js", both)
	e.settles("a.js", "no-log 0:0-0:14", "no-debugger 0:16-0:25")
	e.equal(len(e.drain("window/showMessage")), 0) // typo.yml is no news
}

func TestEachFolderHasItsOwnRules(t *testing.T) {
	for _, order := range [][]string{{"notes", "web"}, {"web", "notes"}} {
		e := newEditor(t, strings.Replace(noLog, ".kelpie", "web/.kelpie", 1)+
			"-- api/.kelpie/rules/r.yml --\n"+noDebugger)
		e.connect("")
		e.initialize(`{}`, object{"workspaceFolders": e.folders(order...)})
		e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": e.folders("api")}})
		for name, want := range map[string][]string{
			"notes/x.js": nil, "web/x.js": {"no-log 0:0-0:14"}, "api/x.js": {"no-debugger 0:16-0:25"},
		} {
			e.open(name, both)
			e.expect(name, want...)
		}
	}
}

func TestConfigurationOutsideTheWorkspace(t *testing.T) {
	e := newEditor(t, noLog+"-- ../team/sgconfig.yml --\nruleDirs: [rules]\n-- ../team/rules/r.yml --\n"+noDebugger)
	e.connect(e.path("../team/sgconfig.yml"))
	e.initialize(`{}`, nil)
	e.open("a.js", both)
	e.expect("a.js", "no-debugger 0:16-0:25")
	e.write("../team/rules/r.yml", "")
	e.settles("a.js")
}

// pullWorkspace sends the ids of the report before, and returns each file's diagnostics or "unchanged".
func (e *editor) pullWorkspace(before *gjson.Result) map[string][]string {
	e.Helper()
	previous, files := []object{}, map[string][]string{}
	for _, item := range before.Array() {
		previous = append(previous, object{"uri": item.Get("uri").Str, "value": item.Get("resultId").Str})
	}
	*before = e.call("workspace/diagnostic", object{"previousResultIds": previous}).Get("items")
	for _, item := range before.Array() {
		name := strings.TrimPrefix(item.Get("uri").Str, e.uri(".")+"/")
		if files[name] = summary(item.Get("items")); item.Get("kind").Str == "unchanged" {
			files[name] = []string{"unchanged"}
		}
	}
	return files
}

func TestWorkspaceDiagnostics(t *testing.T) {
	e := newEditor(t, noLog+`
-- .kelpie/rules/bad.yml --
rule: [
-- .gitignore --
ignored.js
-- ignored.js --
console.log(1)
-- open.js --
console.log(1)
-- fixed.js --
console.log(1)
-- bom.js --
`+source.BOM+`console.log(1)
-- ../other/.kelpie/rules/r.yml --
`+noDebugger+"-- ../other/x.js --\ndebugger;\n")
	// Reports name files as the client does, which is here through a link.
	e.must(os.Symlink(e.root, e.root+"-link"))
	e.root += "-link"
	e.connect("")
	e.initialize(`{"textDocument": {"diagnostic": {}}, "window": {"workDoneProgress": true},
		"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}}`, nil)
	e.open("open.js", "")
	var report gjson.Result
	e.equal(e.pullWorkspace(&report), map[string][]string{
		".kelpie/rules/bad.yml": {"0:0-0:7"}, "bom.js": {"no-log 0:0-0:14"}, "fixed.js": {"no-log 0:0-0:14"},
	})
	token, steps := e.await("window/workDoneProgress/create").Get("token").Str, e.drain("$/progress")
	e.equal(steps[0].Get("[token,value.kind]").Value(), []any{token, "begin"})
	e.equal(steps[len(steps)-2].Get("value.percentage").Int(), int64(100))
	e.equal(steps[len(steps)-1].Get("value.kind").Str, "end")

	e.contains(e.await("client/registerCapability").Raw, "workspace/didChangeWatchedFiles")
	e.write("fixed.js", "")
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri("fixed.js"), "type": 2}}})
	e.equal(e.pullWorkspace(&report),
		map[string][]string{".kelpie/rules/bad.yml": {"unchanged"}, "bom.js": {"unchanged"}, "fixed.js": nil})

	e.notify("workspace/didChangeWorkspaceFolders",
		object{"event": object{"added": e.folders("../other"), "removed": e.folders(".")}})
	e.close("open.js")
	got := e.pullWorkspace(&report)
	e.equal(got["bom.js"], []string(nil))
	e.equal(got[e.uri(filepath.Join("..", "other", "x.js"))], []string{"no-debugger 0:0-0:9"})
}

func TestWorkspaceCheckForAClientThatDoesNotPull(t *testing.T) {
	e := start(t, noLog+"-- a.js --\nconsole.log(1)\n-- latin.js --\nconsole.log('\xe9')\n", `{}`)
	e.call("workspace/executeCommand", object{"command": commandWorkspace})
	e.expect("a.js", "no-log 0:0-0:14")
	e.contains(e.message(), "latin.js", "not UTF-8")
	e.write("a.js", "")
	e.call("workspace/executeCommand", object{"command": commandWorkspace})
	e.expect("a.js")
}
