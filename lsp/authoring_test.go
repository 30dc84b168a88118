package lsp

import (
	"os"
	"strings"
	"testing"

	"kelpie/rules/load"
)

const (
	logRule = ".kelpie/rules/no-log.yml"
	logTest = ".kelpie/tests/no-log.yml"
)

func TestRuleFileIsReviewedAsItIsTyped(t *testing.T) {
	e := start(t, noLog+"-- "+logTest+" --\nid: no-log\ninvalid:\n  - console.log(1)\n", `{}`)
	saved := e.read(logRule)
	e.open(logRule, saved)
	e.expect(logRule)
	e.retype(logRule, strings.Replace(saved, "error", "eror", 1))
	e.expect(logRule, "no-log 2:10-2:14")
	e.retype(logRule, strings.Replace(saved, "console.log", "console.warn", 1))
	e.contains(e.published(logRule).Get("0.message").Str, logTest+":3", "does not fire")
	e.close(logRule)
	e.expect(logRule)
	e.equal(len(e.drain("window/showMessage")), 0)
}

func TestMendingARuleClearsItsDiagnosticBeforeTheSave(t *testing.T) {
	e := start(t, "-- .kelpie/rules/r.yml --\nrule: [\n", `{}`)
	e.expect(".kelpie/rules/r.yml", "0:0-0:7")
	e.open(".kelpie/rules/r.yml", noDebugger)
	e.expect(".kelpie/rules/r.yml")
	e.close(".kelpie/rules/r.yml")
	e.expect(".kelpie/rules/r.yml", "0:0-0:7")
}

func TestFailingTestIsMarkedAtItsCase(t *testing.T) {
	e := start(t, noLog, `{}`)
	e.open(logTest, "id: no-log\nvalid:\n  - log(1)\n  - console.log(2)\ninvalid:\n  - console.log(3)\n")
	got := e.published(logTest)
	e.equal(summary(got), []string{"no-log 3:4-3:18"})
	e.contains(got.Get("0.message").Str, "listed as valid")
}

func TestBanCodeLikeThis(t *testing.T) {
	for name, c := range map[string]struct{ selected, alike, id string }{
		"a.js": {"alert('hi');", "alert(1, 2)", "no-alert"},
		"a.py": {"import pickle", "import pickle", "no-pickle"},
		"a.go": {"fmt.Println(x)", "fmt.Println(1, 2)", "no-fmt-println"},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, "", showing)
			opening, closing := "\n", ""
			if name == "a.go" {
				opening, closing = "package a; func f() {\n", "}"
			}
			e.open(name, opening+c.selected+"\n"+c.alike+"\nother()\n"+closing)
			e.choose(name, between(1, 0, 2, 0), "Ban code like this")
			e.equal(e.await("window/showDocument").Get("uri").Str, e.uri(".kelpie/rules/"+c.id+".yml"))
			for e.published(name).Get("#.range.start.line").Raw != "[1,2]" {
				t.Log("the rule has not loaded yet")
			}
			test := ".kelpie/tests/" + c.id + "-test.yml"
			e.contains(e.read(test), strings.TrimSuffix(c.selected, ";"))
			e.open(test, e.read(test))
			e.expect(test)

			e.choose(name, between(1, 0, 2, 0), "Ban code like this")
			e.contains(e.message(), c.id+" already reports this code")
			e.equal(e.await("window/showDocument").Get("uri").Str, e.uri(".kelpie/rules/"+c.id+".yml"))
		})
	}
}

func TestBanKeepsToAstGrepsLayout(t *testing.T) {
	e := start(t, "-- sgconfig.yml --\nruleDirs: [lint]\ntestConfigs: [{testDir: cases}]\n"+
		"-- lint/r.yml --\n"+noDebugger, `{}`)
	e.open("a.js", "alert(1)")
	e.choose("a.js", between(0, 0, 0, 8), "Ban code like this")
	e.contains(e.read("lint/no-alert.yml"), "calls: alert")
	e.contains(e.read("cases/no-alert-test.yml"), "alert(1)")
}

func TestBanPutsTheRuleWhereItBelongs(t *testing.T) {
	const byor = "-- .byor/commands/project/c.yml --\n{language: bash, rule: {pattern: ssh}}\n" +
		"-- .byor/rules/project/r.yml --\n"
	for folder, files := range map[string]string{
		".kelpie/local/rules": "-- " + load.PrivateMark + " --\n" + load.PrivateText,
		".byor/rules/project": byor + noDebugger,
	} {
		e := start(t, files, `{}`)
		e.open("a.js", "alert(1)")
		e.choose("a.js", between(0, 0, 0, 8), "Ban code like this")
		e.contains(e.read(folder+"/no-alert.yml"), "calls: alert")
	}
}

func TestATestWhoseRuleIsGoneIsAProblem(t *testing.T) {
	e := start(t, noLog+"-- "+logTest+" --\nid: no-log\ninvalid:\n  - console.log(1)\n", `{}`)
	saved := e.read(logRule)
	e.open("a.js", "")
	e.expect("a.js")
	e.write(logRule, strings.Replace(saved, "no-log", "no-console", 1))
	got := e.published(logTest)
	e.equal(summary(got), []string{"0:4-0:10"})
	e.contains(got.Get("0.message").Str, `unknown rule "no-log"`)
	e.write(logRule, saved)
	e.settles(logTest)
	e.must(os.Remove(e.path(logRule)))
	e.settles(logTest, "0:4-0:10")
}

func TestHalfTypedRulesRaiseNoMessagesThoughEachKeyIsSaved(t *testing.T) {
	e := startWith(t, noLog, `{}`, object{"status": true, "openFilesOnly": false})
	e.openSaved("a.js", "debugger;")
	e.openSaved(".kelpie/rules/r.yml", "")
	e.published(".kelpie/rules/r.yml") // or the server may read the first save before it knows that the file is open
	for _, half := range []string{"id: [", "{id: r, language: jav}", "{id: r, language: js, rule: {kind: debugg}}"} {
		e.retype(".kelpie/rules/r.yml", half)
		e.save(".kelpie/rules/r.yml")
		e.reaches("a.js", stateCouldNotCheck)
	}
	e.retype(".kelpie/rules/r.yml", noDebugger)
	e.save(".kelpie/rules/r.yml")
	e.settles("a.js", "no-debugger 0:0-0:9")
	e.equal(len(e.drain("window/showMessage")), 0)
}
