package agent

import (
	"strings"

	"github.com/tidwall/gjson"

	"kelpie/engine/conversation"
	"kelpie/engine/toolcall"
)

// decodeClaude reads Claude Code's payloads, whose shape Codex shares.
func (e *Event) decodeClaude(fields object) use {
	// Codex counts "ask" as a failed hook, and runs the tool.
	e.canAsk = e.Agent == ClaudeCode
	used := use{id: fields.text("tool_use_id"), name: fields.text("tool_name"), input: fields["tool_input"]}
	switch e.name {
	case "SessionStart":
		e.Moment = Start
	case "PreToolUse":
		e.Moment = BeforeTool
	case "PostToolUse":
		e.Moment = AfterTool
		if response := fields["tool_response"]; KindOf(used.name) == toolcall.Edit && response.IsObject() {
			used.before, used.made = claudeOriginal(response.Map())
		}
	case "PostToolUseFailure":
		e.Moment, used.failed = AfterTool, true
	case "Stop":
		e.Moment = Stop
	}
	return used
}

func claudeOriginal(response object) (before gjson.Result, made bool) {
	if notebook, ok := response["original_file"]; ok {
		return notebook, false
	}
	return response["originalFile"], response.text("type") == "create"
}

// replyClaude keeps to the keys that Codex knows: one more voids a denial.
func (e *Event) replyClaude(answer conversation.Answer) reply {
	var r reply
	specific := reply{}.with("hookEventName", e.name)
	switch {
	case e.holds(answer):
		r = r.with("decision", "block").with("reason", answer.Feedback)
	case e.decides(answer):
		specific = specific.with("permissionDecision", answer.Action.String()).with("permissionDecisionReason", answer.Feedback)
		// In Codex's code mode a denial is an exception, which the model's script may swallow.
		if strings.HasPrefix(e.Call.ID, "exec-") {
			specific = specific.with("additionalContext", answer.Feedback)
		}
		r = r.nest("hookSpecificOutput", specific)
	case answer.Feedback != "":
		r = r.nest("hookSpecificOutput", specific.with("additionalContext", answer.Feedback))
	}
	return r.with("systemMessage", answer.Notice)
}
