package agent

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"kelpie/engine/conversation"
	"kelpie/engine/source"
	"kelpie/engine/toolcall"
	"kelpie/rules"
)

// A sample is a section of testdata/AGENT.txtar: a line that is the payload,
// then a line that describes its event. A second word in its name is --event.
type sample struct {
	agent                      Name
	name, event, payload, want string
}

func samples(tb testing.TB) (all []sample) {
	tb.Helper()
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		for _, file := range archive.Files {
			s := sample{agent: Name(strings.TrimSuffix(filepath.Base(path), ".txtar"))}
			s.name, s.event, _ = strings.Cut(file.Name, " ")
			s.payload, s.want, _ = strings.Cut(strings.TrimSpace(string(file.Data)), "\n")
			all = append(all, s)
		}
	}
	return all
}

func (s sample) decode() (Event, error) { return Row(s.agent).Decode(s.event, []byte(s.payload)) }

func describe(e Event, err error) string {
	switch {
	case err != nil:
		return "error: " + err.Error()
	case e.Moment == Ignored:
		return "ignored"
	}
	moments := []string{Start: "start", BeforeTool: "before", AfterTool: "after", Declined: "declined", Stop: "stop"}
	words := []string{string(e.Agent.Name), fmt.Sprintf("%.8s", e.Conversation), moments[e.Moment]}
	add := func(present bool, format string, args ...any) {
		if present {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	call := e.Call
	add(true, "in %s", cmp.Or(call.Dir, e.Dir))
	add(e.Subagent != "", "by %.8s", e.Subagent)
	add(e.Again, "again")
	add(call.Tool != "", "%s(%s)", call.Tool, call.Name)
	add(call.Command != "", "%.30q", call.Command)
	add(call.Dialect != "", "as %s", call.Dialect)
	add(call.Reads != nil, "reads %v", call.Reads)
	add(call.Plan != nil, "plans %s", describePlan(call.Plan))
	for _, write := range call.Writes {
		add(write.Deleted, "deletes %s", write.Path)
		add(!write.Deleted, "writes %s", write.Path)
		add(write.From != "", "from %s", write.From)
		add(write.HasBefore && write.Before == nil, "new")
		add(write.Before != nil, "was %.16q", write.Before)
	}
	return strings.ReplaceAll(strings.Join(words, " "), "/home/dev/project", "@")
}

func TestPayloadsBecomeEvents(t *testing.T) {
	all := samples(t)
	t.Chdir("/") // for an agent that names no folder
	t.Setenv(devinProject, "")
	for _, s := range all {
		for _, s.payload = range []string{s.payload, source.BOM + s.payload + "\r\n"} {
			if got := describe(s.decode()); got != s.want {
				t.Errorf("%s %s:\n got %s\nwant %s", s.agent, s.name, got, s.want)
			}
		}
	}
}

func TestOnWindowsMostShellToolsRunPowerShell(t *testing.T) {
	was := onWindows
	t.Cleanup(func() { onWindows = was })
	onWindows = true
	for _, a := range All {
		event, _ := a.Decode("preToolUse", []byte(a.Probe(t.TempDir(), "ls")))
		// These name their PowerShell tool as such.
		bash := slices.Contains([]Name{ClaudeCode, Pi, BYZ, Kiro}, a.Name)
		if (event.Call.Dialect == toolcall.Bash) != bash {
			t.Errorf("%s: the dialect is %q", a.Name, event.Call.Dialect)
		}
	}
}

func TestAnAgentThatDevinStartedIsNotTakenForDevin(t *testing.T) {
	t.Setenv(devinProject, "/home/dev/project")
	for payload, want := range map[string]string{
		`{"hook_event_name":"Stop","session_id":"s"}`:                                        "devin s stop in @",
		`{"hook_event_name":"Stop","session_id":"s","cwd":"/","transcript_path":"/t.jsonl"}`: "claude-code s stop in /",
	} {
		if got := describe(claudeCode.Decode("", []byte(payload))); got != want {
			t.Errorf("%s: got %s, want %s", payload, got, want)
		}
	}
}

func TestRepliesAreInEachAgentsOwnWords(t *testing.T) {
	deny := conversation.Answer{Action: rules.Deny, Feedback: "R"}
	ask := conversation.Answer{Action: rules.Ask, Feedback: "R"}
	advice, notice := conversation.Answer{Feedback: "R"}, conversation.Answer{Notice: "N"}
	both := conversation.Answer{Action: rules.Warn, Feedback: "R", Notice: "N"}
	const (
		before     = `{"hookSpecificOutput":{"hookEventName":"PreToolUse",`
		claudeDeny = before + `"permissionDecision":"deny","permissionDecisionReason":`
		claudeAsk  = before + `"permissionDecision":"ask","permissionDecisionReason":"R"}}`
		block      = `{"decision":"block","reason":"R"}`
	)
	context := func(event string) string {
		return `{"hookSpecificOutput":{"hookEventName":"` + event + `","additionalContext":"R"}}`
	}
	tests := []struct {
		agent  Name
		sample string
		answer conversation.Answer
		want   string // ! starts stderr, after any exit status, and A stands for the request for approval
	}{
		{ClaudeCode, "pre-bash-ok", deny, claudeDeny + `"R"}}`},
		{ClaudeCode, "pre-bash-ok", ask, claudeAsk},
		{ClaudeCode, "pre-bash-ok", both, before + `"additionalContext":"R"},"systemMessage":"N"}`},
		{ClaudeCode, "post-failure-bash-fail", advice, context("PostToolUseFailure")},
		{ClaudeCode, "stop", deny, block},
		{ClaudeCode, "stop", advice, `{"systemMessage":"R"}`},
		{ClaudeCode, "copilot-pre-shell", deny, `{"permissionDecision":"deny","permissionDecisionReason":"R"}`},
		{ClaudeCode, "cursor-pre-shell", deny, `{"permission":"deny","agent_message":"R","user_message":"R"}`},
		{ClaudeCode, "devin-pre-shell", deny, block},
		{ClaudeCode, "grok-pre-shell", deny, `{"decision":"deny","reason":"R"}`},
		{Codex, "pre-bash-ok", ask, claudeDeny + `"R\n\nA"}}`},
		{Codex, "pre-code-mode-patch", deny, claudeDeny + `"R","additionalContext":"R"}}`},
		{Codex, "stop", deny, block},
		{Copilot, "pre-shell", ask, `{"permissionDecision":"ask","permissionDecisionReason":"R"}`},
		{Copilot, "post-edit", both, `{"type":"progress","message":"N"}` + "\n" + `{"additionalContext":"R"}`},
		{Copilot, "stop", deny, block},
		{Copilot, "vscode-pre-shell", both, before + `"additionalContext":"R"},"systemMessage":"N"}`},
		{VSCode, "stop", deny, `{"hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":"R"}}`},
		{Gemini, "pre-shell", ask, `{"decision":"deny","reason":"R\n\nA"}`},
		{Gemini, "post-edit", advice, context("AfterTool")},
		{Gemini, "stop", deny, `{"decision":"deny","reason":"R"}`},
		{Gemini, "stop", notice, `{"systemMessage":"N"}`},
		{Qwen, "pre-shell", ask, claudeAsk},
		{Droid, "pre-shell", ask, claudeDeny + `"R\n\nA"}}`},
		{Grok, "pre-shell", ask, claudeAsk},
		{Grok, "pre-shell-approving-all", ask, `{"decision":"deny","reason":"R\n\nA"}`},
		{Grok, "old-pre-read", ask, `{"decision":"deny","reason":"R\n\nA"}`},
		{Cline, "editor-pre-shell", deny, `{"cancel":true,"errorMessage":"R"}`},
		{Cline, "post-editor", both, `{"contextModification":"R"}` + "\n!N"},
		{Cline, "editor-stop", deny, "!R"},
		{Cursor, "pre-shell", ask, `{"permission":"deny","agent_message":"R\n\nA","user_message":"R\n\nA"}`},
		{Cursor, "before-shell", ask, `{"permission":"ask","agent_message":"R","user_message":"R"}`},
		{Cursor, "pre-shell", notice, "!N"},
		{Cursor, "post-write", advice, `{"additional_context":"R"}`},
		{Cursor, "stop-again", deny, `{"followup_message":"R"}`},
		{Windsurf, "pre-shell", deny, "2!R"},
		{Windsurf, "pre-shell", notice, "N"},
		{Windsurf, "post-write", both, "N\n2!R"},
		{Windsurf, "stop", deny, "R"},
		{Kiro, "session-start", advice, "R"},
		{Kiro, "pre-shell", deny, "2!R"},
		{Kiro, "pre-shell", notice, "!N"},
		{Kiro, "stop", deny, block},
		{OpenCode, "v2-pre-shell", ask, `{"decision":"deny","feedback":"R\n\nA"}`},
		{Pi, "pre-shell", ask, `{"decision":"deny","feedback":"R\n\nA"}`},
		{Pi, "pre-shell-with-a-terminal", ask, `{"decision":"ask","feedback":"R"}`},
		{Pi, "agent-end", deny, `{"decision":"deny","feedback":"R"}`},
	}
	events := map[string]Event{}
	for _, s := range samples(t) {
		events[string(s.agent)+s.name], _ = s.decode()
	}
	for _, test := range tests {
		event := events[string(test.agent)+test.sample]
		out := event.Reply(test.answer)
		got := out.Stdout
		if out.Status != 0 {
			got += fmt.Sprint(out.Status)
		}
		if out.Stderr != "" {
			got += "!" + out.Stderr
		}
		if got = strings.ReplaceAll(got, needsApproval, "A"); got != test.want+"\n" {
			t.Errorf("%s %s %+v:\n got %swant %s", test.agent, test.sample, test.answer, got, test.want)
		}
	}
}

func TestAPassIsSilenceAndNeverApproval(t *testing.T) {
	for _, s := range samples(t) {
		event, _ := s.decode()
		for _, action := range []rules.Action{rules.NoAction, rules.Allow, rules.Warn} {
			if out := event.Reply(conversation.Answer{Action: action}); out != (Output{}) {
				t.Errorf("%s %s: %v gave %+v", s.agent, s.name, action, out)
			}
		}
		if out := event.Reply(conversation.Answer{Notice: "N"}); out.Status != 0 || out == (Output{}) {
			t.Errorf("%s %s: a notice gave %+v", s.agent, s.name, out)
		}
	}
}

func TestAProbeIsReadBackAsADenial(t *testing.T) {
	const command = `say "$DIR"`
	for _, a := range All {
		event, err := a.Decode("preToolUse", []byte(a.Probe(t.TempDir(), command)))
		out := event.Reply(conversation.Answer{Action: rules.Deny, Feedback: "why", Notice: "N"})
		if err != nil || event.Agent != a || event.Call.Command != command || !a.Denies(out, "why") {
			t.Errorf("%s: %v, %q, %+v", a.Name, err, event.Call.Command, out)
		}
		if a.Denies(event.Reply(conversation.Answer{Feedback: "why"}), "why") {
			t.Errorf("%s: advice was taken for a denial", a.Name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(uint8(slices.Index(All, Row(s.agent))), s.event, s.payload, "one\n$TEXT\x00\xff<\u2028")
	}
	f.Fuzz(func(t *testing.T, row uint8, eventName, payload, text string) {
		event, _ := All[int(row)%len(All)].Decode(eventName, []byte(payload))
		for _, write := range event.Call.Writes {
			if !filepath.IsAbs(write.Path) {
				t.Errorf("%q is not absolute", write.Path)
			}
			if write.Apply != nil {
				write.Apply([]byte(text))
			}
		}
		out := event.Reply(conversation.Answer{Action: rules.Deny, Feedback: text, Notice: text})
		for line := range strings.Lines(out.Stdout) {
			if event.replies.deny != exitTwo && !isJSON([]byte(line)) {
				t.Errorf("%q is not JSON", line)
			}
		}
	})
}

func BenchmarkDecodeAnEditOfALargeFile(b *testing.B) {
	original := quote(strings.Repeat("    value = compute(\"argument\", 42)\n", 2600))
	payload := []byte(`{"cwd":"/","hook_event_name":"PostToolUse","tool_name":"Edit",` +
		`"tool_input":{"file_path":"/a.py"},"tool_response":{"originalFile":` + original + `}}`)
	b.SetBytes(int64(len(payload)))
	for b.Loop() {
		if _, err := claudeCode.Decode("", payload); err != nil {
			b.Fatal(err)
		}
	}
}
