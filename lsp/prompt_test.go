package lsp

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func TestWithoutAnAgentThePromptIsShown(t *testing.T) {
	e := start(t, noLog, `{}`)
	e.openSaved("src/a.js", "\nconsole.log(1); console.log(2)")
	prompt := e.choose("src/a.js", at(1, 0), "Fix no-log with an agent").Get("command.arguments.0.prompt").Str
	e.contains(prompt, "no-log", "src/a.js:2:1", "console.log(1)", "Pass 1 to log.info instead.")
	e.equal(e.message(), prompt)
	e.choose("src/a.js", at(0, 0), "Fix this file's 2 findings")
	e.contains(e.message(), "src/a.js:2:1", "src/a.js:2:17", "Pass 2 to log.info instead.")

	e = start(t, noLog, showing)
	e.openSaved("src/a.js", "\nconsole.log(1)")
	e.choose("src/a.js", at(1, 0), "Fix no-log with an agent")
	shown, err := os.ReadFile(uri.MustParse(e.await("window/showDocument").Get("uri").Str).FsPath())
	e.must(err)
	e.equal(string(shown), prompt)
}

func TestTheUsersAgentGetsThePromptAsText(t *testing.T) {
	for how, agent := range map[string]string{
		"argument": `[sh, -c, 'printf %s "$0" > got', "{prompt}"]`, "stdin": `[sh, -c, 'cat > got']`,
	} {
		t.Run(how, func(t *testing.T) {
			e := start(t, noLog+"-- ../config/kelpie/config.yml --\nagent: "+agent+"\n", `{}`)
			e.openSaved("a.js", "console.log(`$(touch ran)`, \"';touch ran;'\")")
			request := e.choose("a.js", at(0, 0), "Fix no-log with an agent").Get("command.arguments.0")
			e.equal(request.Get("startsAgent").Bool(), true)
			e.contains(e.message(), "sh is at work")
			e.contains(e.message(), "sh has finished")
			e.equal(e.read("got"), request.Get("prompt").Str)
			if _, err := os.Stat(e.path("ran")); err == nil {
				t.Error("a shell read the prompt")
			}
		})
	}
}

func TestAnAgentThatCannotStartLosesNoPrompt(t *testing.T) {
	e := start(t, noLog+"-- ../config/kelpie/config.yml --\nagent: [no-such-agent]\n", `{}`)
	e.openSaved("a.js", "console.log(1)")
	e.choose("a.js", at(0, 0), "Fix no-log with an agent")
	e.contains(e.message(), "cannot start the agent", "no-such-agent")
	e.contains(e.message(), "Pass 1 to log.info instead.")
}

func TestARepositoryCannotNameTheAgent(t *testing.T) {
	e := start(t, noLog+"-- .kelpie/config.yml --\nagent: [touch, ran]\n", `{}`)
	e.contains(e.message(), "a repository may not set")
	e.openSaved("a.js", "console.log(1)")
	e.choose("a.js", at(0, 0), "Fix no-log with an agent")
	e.contains(e.message(), "Pass 1 to log.info instead.")
}

func TestRestrictedWorkspaceStartsNoAgent(t *testing.T) {
	e := newEditor(t, noLog+"-- ../config/kelpie/config.yml --\nagent: [touch, ran]\n")
	e.connect("")
	e.initialize(`{}`, object{"initializationOptions": json.RawMessage(`{"restricted": true}`)})
	e.openSaved("a.js", "console.log(1)")
	e.choose("a.js", at(0, 0), "Fix no-log with an agent")
	e.contains(e.message(), "Pass 1 to log.info instead.")
}

// requestOf is the argument of the agent action whose title begins so.
func (e *editor) requestOf(name string, where protocol.Range, title string) json.RawMessage {
	e.Helper()
	return json.RawMessage(e.actions(name, where).Get(fmt.Sprintf("#(title%%%q).command.arguments.0", title+"*")).Raw)
}

func (e *editor) promptRefusal(request json.RawMessage) string {
	e.Helper()
	params := object{"command": commandPrompt, "arguments": []any{request}}
	return fmt.Sprint(e.answer(e.ask("workspace/executeCommand", params)).err)
}

func TestThePromptDescribesWhatASaveLeft(t *testing.T) {
	e := start(t, noLog+"-- .kelpie/rules/r.yml --\n{id: no-eval, language: js, rule: {pattern: eval($A)}}", `{}`)
	e.openSaved("a.js", "")
	e.retype("a.js", "console.log(1); eval('a');eval('b')")
	second := e.requestOf("a.js", at(0, 28), "Fix no-eval with an agent")
	fixable := e.requestOf("a.js", at(0, 0), "Fix no-log with an agent")
	all := e.requestOf("a.js", at(0, 0), "Fix this file's 3 findings")
	e.contains(e.promptRefusal(second), "save the file first")

	// Saving fixes and formats the file, and an earlier finding of the rule goes.
	e.retype("a.js", "log.info(1);\n\neval(\"b\");\n")
	e.save("a.js")
	e.contains(e.execute(commandPrompt, second).Get("prompt").Str, "a.js:3:1", `eval("b")`)
	e.contains(e.execute(commandPrompt, all).Get("prompt").Str, "Fix 1 rule violation in a.js")
	e.contains(e.promptRefusal(fixable), "fixed now")
}

func TestThePromptWaitsForTheScripts(t *testing.T) {
	e := start(t, noLog+todoRule, `{}`)
	e.openSaved("a.js", "console.log(1); console.log(2)\n")
	all := e.requestOf("a.js", at(0, 0), "Fix this file's 2 findings")
	e.retype("a.js", "console.log(1)\n// TODO\n")
	e.save("a.js")
	id := e.ask("workspace/executeCommand", object{"command": commandPrompt, "arguments": []any{all}})
	e.write("../go", "")
	e.contains(e.answer(id).body.Get("prompt").Str, "a.js:1:1", "a.js:2:1", "todo")
}

func TestNoAgentStartsOnAnUnsavedFile(t *testing.T) {
	e := start(t, noLog+"-- ../config/kelpie/config.yml --\nagent: [touch, ran]\n", `{}`)
	e.openSaved("a.js", "")
	e.retype("a.js", "console.log(1)")
	e.choose("a.js", at(0, 0), "Fix no-log with an agent")
	e.contains(e.message(), "save the file first")
	e.equal(len(e.drain("window/showMessage")), 0)
}

func TestAPromptSaysHowToListWhatItLeavesOut(t *testing.T) {
	e := newEditor(t, noLog)
	e.options.Program = "/an extension/kelpie"
	e.connect("")
	e.initialize(`{}`, nil)
	e.openSaved("-it's.js", strings.Repeat("console.log(1);\n", 100))
	e.choose("-it's.js", at(0, 0), "Fix this file's 100 findings")
	e.contains(e.message(), "more like this", "`'/an extension/kelpie' check \"./-it's.js\"` lists every finding")
}

func TestAPromptForAnUntitledTextNamesNoFile(t *testing.T) {
	e := start(t, noLog, `{}`)
	e.openAs("untitled:Untitled-1", "javascript", "before();\nconsole.log(1); console.log(2)")
	for _, title := range []string{"Fix no-log with an agent", "Fix this file's 2 findings"} {
		e.choose("untitled:Untitled-1", at(1, 0), title)
		prompt := e.message()
		e.contains(prompt, "(text):2:1", "in no file", "before();")
		e.equal(strings.Contains(strings.ToLower(prompt), "untitled") ||
			strings.Contains(prompt, "kelpie check"), false)
	}
}

func TestMakeThisARule(t *testing.T) {
	e := newEditor(t, "")
	e.options.RuleGuide = "Run `kelpie test`."
	e.connect("")
	e.initialize(`{}`, nil)
	const text = `# Habits

- Never call
  print.
  - Not even once.
- Use uv.

Keep functions
short.
` + "```\npip install\n```" + `
<!-- kelpie:begin version 1 -->
- no-log: Use the logger.
<!-- kelpie:end -->
`
	e.open("docs/CLAUDE.md", text)
	for line, want := range map[uint32]string{
		0: "", 1: "", 3: "- Never call\n  print.\n  - Not even once.", 4: "  - Not even once.", 5: "- Use uv.",
		8: "Keep functions\nshort.", 10: "", 13: "",
	} {
		prompt := gjson.GetBytes(e.requestOf("docs/CLAUDE.md", at(line, 2), "Make this a rule"), "prompt").Str
		if e.equal(prompt == "", want == ""); want != "" {
			e.contains(prompt, "docs/CLAUDE.md:", "```markdown\n"+want+"\n```", "Run `kelpie test`.")
		}
	}
	e.choose("docs/CLAUDE.md", between(2, 2, 2, 12), "Make this a rule")
	e.contains(e.message(), "CLAUDE.md:3", "```markdown\nNever call\n```")
	e.open("README.md", text)
	e.equal(len(e.requestOf("README.md", at(5, 2), "Make this a rule")), 0)
}
