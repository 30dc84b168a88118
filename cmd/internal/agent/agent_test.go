package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"kelpie/engine/conversation"
	"kelpie/engine/source"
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

func describe(e Event, err error) string {
	switch {
	case err != nil:
		return "error: " + err.Error()
	case e.Moment == Ignored:
		return "ignored"
	}
	words := []string{string(e.Agent), fmt.Sprintf("%.8s", e.Conversation), []string{Start: "start", BeforeTool: "before", AfterTool: "after", Stop: "stop"}[e.Moment]}
	add := func(present bool, format string, args ...any) {
		if present {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	call := e.Call
	add(true, "in %s", cmp.Or(call.Dir, e.Dir))
	add(e.Again, "again")
	add(call.Tool != "", "%s(%s)", call.Tool, call.Name)
	add(call.Command != "", "%.30q", call.Command)
	add(call.Reads != nil, "reads %v", call.Reads)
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
	for _, s := range samples(t) {
		for _, payload := range []string{s.payload, source.BOM + s.payload + "\r\n"} {
			if got := describe(Decode(s.agent, s.event, []byte(payload))); got != s.want {
				t.Errorf("%s %s:\n got %s\nwant %s", s.agent, s.name, got, s.want)
			}
		}
	}
}

func TestRepliesAreInEachAgentsOwnWords(t *testing.T) {
	deny, ask := conversation.Answer{Action: rules.Deny, Feedback: "R"}, conversation.Answer{Action: rules.Ask, Feedback: "R"}
	advice, notice := conversation.Answer{Feedback: "R"}, conversation.Answer{Notice: "N"}
	const (
		claudeDeny = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":`
		block      = `{"decision":"block","reason":"R"}`
	)
	tests := []struct {
		agent  Name
		sample string
		answer conversation.Answer
		want   string // ! starts stderr, and A stands for the request for approval
	}{
		{ClaudeCode, "pre-bash-ok", deny, claudeDeny + `"R"}}`},
		{ClaudeCode, "pre-bash-ok", ask, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"R"}}`},
		{ClaudeCode, "pre-bash-ok", conversation.Answer{Action: rules.Warn, Feedback: "R", Notice: "N"}, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","additionalContext":"R"},"systemMessage":"N"}`},
		{ClaudeCode, "post-failure-bash-fail", advice, `{"hookSpecificOutput":{"hookEventName":"PostToolUseFailure","additionalContext":"R"}}`},
		{ClaudeCode, "stop", deny, block},
		{ClaudeCode, "stop", advice, `{"systemMessage":"R"}`},
		{ClaudeCode, "copilot-pre-shell", deny, `{"permissionDecision":"deny","permissionDecisionReason":"R"}`},
		{ClaudeCode, "cursor-pre-shell", deny, `{"permission":"deny","agent_message":"R","user_message":"R"}`},
		{Codex, "pre-bash-ok", ask, claudeDeny + `"R\n\nA"}}`},
		{Codex, "pre-code-mode-patch", deny, claudeDeny + `"R","additionalContext":"R"}}`},
		{Codex, "stop", deny, block},
		{Copilot, "pre-shell", ask, `{"permissionDecision":"ask","permissionDecisionReason":"R"}`},
		{Copilot, "post-edit", conversation.Answer{Feedback: "R", Notice: "N"}, `{"type":"progress","message":"N"}` + "\n" + `{"additionalContext":"R"}`},
		{Copilot, "stop", deny, block},
		{Gemini, "pre-shell", ask, `{"decision":"deny","reason":"R\n\nA"}`},
		{Gemini, "post-edit", advice, `{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":"R"}}`},
		{Gemini, "stop", deny, `{"decision":"deny","reason":"R"}`},
		{Gemini, "stop", notice, `{"systemMessage":"N"}`},
		{Cursor, "pre-shell", ask, `{"permission":"deny","agent_message":"R\n\nA","user_message":"R\n\nA"}`},
		{Cursor, "before-shell", ask, `{"permission":"ask","agent_message":"R","user_message":"R"}`},
		{Cursor, "pre-shell", notice, "!N"},
		{Cursor, "post-write", advice, `{"additional_context":"R"}`},
		{Cursor, "stop-again", deny, `{"followup_message":"R"}`},
		{OpenCode, "v2-pre-shell", ask, `{"decision":"deny","feedback":"R\n\nA"}`},
		{Pi, "pre-shell", ask, `{"decision":"deny","feedback":"R\n\nA"}`},
		{Pi, "pre-shell-with-a-terminal", ask, `{"decision":"ask","feedback":"R"}`},
		{Pi, "agent-end", deny, `{"decision":"deny","feedback":"R"}`},
	}
	events := map[string]Event{}
	for _, s := range samples(t) {
		events[string(s.agent)+s.name], _ = Decode(s.agent, s.event, []byte(s.payload))
	}
	for _, test := range tests {
		event := events[string(test.agent)+test.sample]
		got, stderr := event.Reply(test.answer)
		if stderr != "" {
			got += "!" + stderr
		}
		if got = strings.ReplaceAll(got, needsApproval, "A"); got != test.want+"\n" {
			t.Errorf("%s %s %+v:\n got %swant %s", test.agent, test.sample, test.answer, got, test.want)
		}
	}
}

func TestAPassIsSilenceAndNeverApproval(t *testing.T) {
	for _, s := range samples(t) {
		event, _ := Decode(s.agent, s.event, []byte(s.payload))
		for _, action := range []rules.Action{rules.NoAction, rules.Allow, rules.Warn} {
			if stdout, stderr := event.Reply(conversation.Answer{Action: action}); stdout+stderr != "" {
				t.Errorf("%s %s: %v gave %q", s.agent, s.name, action, stdout+stderr)
			}
		}
	}
}

func TestAProbeIsReadBackAsADenial(t *testing.T) {
	for _, name := range Names {
		event, err := Decode(name, "preToolUse", []byte(CommandPayload(name, t.TempDir(), `say "hi"`)))
		stdout, _ := event.Reply(conversation.Answer{Action: rules.Deny, Feedback: "R", Notice: "N"})
		if err != nil || event.Call.Command != `say "hi"` || Denial(name, stdout) != "R" {
			t.Errorf("%s: %v, %q, %s", name, err, event.Call.Command, stdout)
		}
		if stdout, _ = event.Reply(conversation.Answer{Feedback: "R"}); Denial(name, stdout) != "" {
			t.Errorf("%s: advice was taken for a denial", name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(string(s.agent), s.event, s.payload, "one\ntwo\x00\xff<\u2028")
	}
	f.Fuzz(func(t *testing.T, name, eventName, payload, text string) {
		event, _ := Decode(Name(name), eventName, []byte(payload))
		for _, write := range event.Call.Writes {
			if !filepath.IsAbs(write.Path) {
				t.Errorf("%q is not absolute", write.Path)
			}
			if write.Apply != nil {
				write.Apply([]byte(text))
			}
		}
		stdout, _ := event.Reply(conversation.Answer{Action: rules.Deny, Feedback: text, Notice: text})
		for line := range strings.Lines(stdout) {
			if !json.Valid([]byte(line)) {
				t.Errorf("%q is not JSON", line)
			}
		}
	})
}

func BenchmarkDecodeAnEditOfALargeFile(b *testing.B) {
	original, _ := json.Marshal(strings.Repeat("    value = compute(\"argument\", 42)\n", 2600))
	payload := []byte(`{"cwd":"/","hook_event_name":"PostToolUse","tool_name":"Edit","tool_input":{"file_path":"/a.py"},"tool_response":{"originalFile":` + string(original) + `}}`)
	b.SetBytes(int64(len(payload)))
	for b.Loop() {
		if _, err := Decode(ClaudeCode, "", payload); err != nil {
			b.Fatal(err)
		}
	}
}
