package lsp

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"kelpie/engine"
	"kelpie/engine/conversation"
	"kelpie/rules/fspath"
)

var showsStatus = object{"status": true, "quiet": true, "openFilesOnly": false}

// status takes the next status of a file or folder.
func (e *editor) status(name string) gjson.Result {
	e.Helper()
	return e.take("status of "+name, func(m message) bool {
		return m.method == methodStatus && m.body.Get("uri").Str == e.uri(name)
	}).body
}

func (e *editor) reaches(name, state string) {
	e.Helper()
	for e.status(name).Get("state").Str != state {
		e.Log("passing over another state")
	}
}

// neverChecked is reaches for a state that must come before any tick.
func (e *editor) neverChecked(name, state string) gjson.Result {
	e.Helper()
	for {
		switch got := e.status(name); got.Get("state").Str {
		case state:
			return got
		case stateChecked:
			e.Fatalf("%s was said to be checked", name)
		}
	}
}

func (e *editor) takeStep(status gjson.Result) {
	e.Helper()
	e.execute(status.Get("next.command").Str, json.RawMessage(status.Get("next.argument").Raw))
}

func TestAProjectWithoutRulesIsSetUpFromTheEditor(t *testing.T) {
	e := newEditor(t, "")
	e.options.SetUp = func(_ context.Context, dir string, dryRun bool) (string, error) {
		if !dryRun {
			e.write(fspath.Relative(e.root, dir+"/.kelpie/rules/r.yml"), noDebugger)
		}
		return "Would write a rule", nil
	}
	e.connect("")
	e.initialize(`{}`, object{"initializationOptions": showsStatus})
	e.openSaved("src/a.js", "debugger;")
	e.neverChecked(".", stateNoRules)
	e.takeStep(e.neverChecked("src/a.js", stateNoRules))
	question, press := e.question()
	e.contains(question, e.root, "Would write a rule")
	press("Cancel")

	e.choose("src/a.js", at(0, 0), "Set kelpie up")
	_, press = e.question()
	e.equal(fspath.Exists(e.path(".kelpie")), false)
	press("Set Up")
	e.settles("src/a.js", "no-debugger 0:0-0:9")
	e.reaches("src/a.js", stateChecked)
	e.reaches(".", stateChecked)
}

func TestFilesThatNothingChecksGetNoTick(t *testing.T) {
	for _, capabilities := range []string{`{}`, pulling} {
		e := startWith(t, noLog+"-- .gitignore --\nout/\n-- .kelpie/config.yml --\nlimits: {sourceFile: 10}\n",
			capabilities, showsStatus)
		for name, state := range map[string]string{
			"a.js": stateChecked, "a.py": stateNoRules, "out/a.js": stateIgnored, "the-long-one.js": stateCouldNotCheck,
		} {
			e.open(name, name)
			e.equal(e.status(name).Get("[state,next]").Raw, `["`+state+`"]`)
		}
		for language, state := range map[string]string{"javascript": stateChecked, "python": stateNoRules} {
			e.openAs("untitled:"+language, language, "")
			e.equal(e.status("untitled:"+language).Get("state").Str, state)
		}
		e.equal(len(e.drain("window/showMessage")), 0)
	}
}

func TestAWrongConfigurationGetsNoTick(t *testing.T) {
	e := newEditor(t, noLog)
	e.connect(e.path("nowhere"))
	e.initialize(`{}`, object{"initializationOptions": showsStatus})
	e.open("a.js", "")
	e.contains(e.neverChecked("a.js", stateCouldNotCheck).Get("detail").Str, "nowhere")
	e.neverChecked(".", stateCouldNotCheck)
}

func TestTheStepForABrokenRuleOpensIt(t *testing.T) {
	e := startWith(t, noLog+"-- .kelpie/rules/bad.yml --\nid: bad\nrule: [\n", showing, showsStatus)
	e.open("a.js", "")
	e.takeStep(e.neverChecked("a.js", stateCouldNotCheck))
	e.equal(e.await("window/showDocument").Get("[uri,selection.start.line]").Value(),
		[]any{e.uri(".kelpie/rules/bad.yml"), 1.0})
}

func TestAFileIsRunningUntilItsScriptsEnd(t *testing.T) {
	e := startWith(t, noLog+todoRule, `{}`, showsStatus)
	e.openSaved("a.js", "")
	e.neverChecked("a.js", stateRunning)
	e.write("../go", "")
	e.reaches("a.js", stateChecked)
}

func TestAScriptThatCannotRunGetsNoTick(t *testing.T) {
	e := startWith(t, "-- ../config/kelpie/rules/s.yml --\n{id: lint, run: [no-such-linter]}\n", `{}`, showsStatus)
	e.openSaved("a.js", "")
	e.contains(e.neverChecked("a.js", stateCouldNotCheck).Get("detail").Str, "no-such-linter")
}

const theirScript = `-- .kelpie/rules/s.yml --
{id: theirs, files: ["*.js"], run: 'sh lint.sh "$@"'}
-- lint.sh --
! grep -Hn TODO "$@"
-- a.js --
// TODO
`

func TestConsentIsGivenInTheEditorAndScriptsRunAtOnce(t *testing.T) {
	e := startWith(t, theirScript, `{}`, showsStatus)
	e.open("a.js", e.read("a.js"))
	e.neverChecked(".", stateAwaitsTrust)
	awaiting := e.neverChecked("a.js", stateAwaitsTrust)
	e.contains(awaiting.Get("detail").Str, "theirs")
	e.takeStep(awaiting)
	question, press := e.question()
	e.contains(question, "theirs (.kelpie/rules/s.yml)", `runs  | sh lint.sh "$@"`, "names lint.sh")
	press("Cancel")

	e.choose("a.js", at(0, 0), "Review and trust")
	_, press = e.question()
	e.equal(len(untrusted(engine.New(engine.Options{}).Project(e.root))), 1)
	press("Trust and Run")
	e.settles("a.js", "theirs 0:0-0:7")
	e.reaches("a.js", stateChecked)
	e.reaches(".", stateChecked)
	e.equal(len(e.drain("window/showMessage")), 0)
}

func TestConsentDoesNotCoverAScriptThatChangedWhileThePersonRead(t *testing.T) {
	e := startWith(t, theirScript, `{}`, showsStatus)
	e.execute(commandTrust, e.document("."))
	_, press := e.question()
	e.write("lint.sh", "touch ran\n")
	press("Trust and Run")
	eventually(e, func() bool {
		requests := untrusted(engine.New(engine.Options{}).Project(e.root))
		return len(requests) == 1 && strings.Contains(requests[0].Err().Error(), "lint.sh has changed")
	}, true)
}

func TestConsentGivenInATerminalIsNoticed(t *testing.T) {
	e := startWith(t, theirScript, `{}`, showsStatus)
	e.open("a.js", e.read("a.js"))
	e.reaches("a.js", stateAwaitsTrust)
	e.must(untrusted(engine.New(engine.Options{}).Project(e.root))[0].Grant())
	e.settles("a.js", "theirs 0:0-0:7")
}

func TestARestrictedWorkspaceRunsAndTrustsNothing(t *testing.T) {
	e := startWith(t, "-- ../config/kelpie/rules/s.yml --\n{id: mine, run: [touch, ran]}\n", `{}`,
		object{"status": true, "restricted": true})
	e.openSaved("a.js", "")
	e.neverChecked("a.js", stateAwaitsTrust)
	e.execute(commandWorkspace, nil)
	e.equal(e.refusal("workspace/executeCommand",
		object{"command": commandTrust, "arguments": []any{e.document(".")}}), -32602)
	e.equal(fspath.Exists(e.path("ran")), false)
}

func TestTextRulesCheckAndFixAFileWithoutAGrammar(t *testing.T) {
	const rule = "-- .kelpie/rules/r.yml --\n{id: say-plugin, files: [NOTES], text: 'add-?on', fix: plugin}\n"
	e := startWith(t, rule, `{}`, showsStatus)
	e.openSaved("NOTES", "🚀 An add-on.\r\nAn addon.")
	e.expect("NOTES", "say-plugin 0:6-0:12", "say-plugin 1:3-1:8")
	e.reaches("NOTES", stateChecked)
	e.choose("NOTES", at(0, 0), "Apply all")
	e.equal(e.texts["NOTES"], "🚀 An plugin.\r\nAn plugin.")
	e.openSaved("OTHER", "addon")
	e.neverChecked("OTHER", stateNoRules)
}

func TestTheAgentsLineIsSentWhenItChanges(t *testing.T) {
	e := startWith(t, noLog, `{}`, showsStatus)
	project := engine.New(engine.Options{}).Project(e.root)
	e.must(conversation.Pause(t.Context(), project, "lunch"))
	e.equal(e.await(methodTask).Value(), object{"uri": e.uri("."), "line": "paused"})
	_, err := conversation.Resume(t.Context(), project, e.root)
	e.must(err)
	e.equal(e.await(methodTask).Get("line").Raw, `""`)
}
