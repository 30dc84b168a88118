package agent

import (
	"kelpie/engine/conversation"
)

// decodeGemini leaves canAsk unset: without a terminal, Gemini CLI waits for
// ever on a question, and its payload does not say whether it has one.
func (e *Event) decodeGemini(fields object) use {
	used := use{name: fields.text("tool_name"), input: fields["tool_input"]}
	if mcp := fields["mcp_context"]; mcp.Exists() {
		used.name = mcpName(mcp.Get("server_name").Str, mcp.Get("tool_name").Str)
	}
	switch e.name {
	case "SessionStart":
		e.Moment = Start
	case "BeforeTool":
		e.Moment = BeforeTool
	case "AfterTool":
		response := fields["tool_response"].Map()
		display := response["returnDisplay"].Map()
		e.Moment, used.failed = AfterTool, response["error"].IsObject()
		used.before, used.made = display["originalContent"], display["isNewFile"].Bool()
	case "AfterAgent":
		e.Moment = Stop
	}
	return used
}

func (e *Event) replyGemini(answer conversation.Answer) reply {
	var r reply
	switch {
	case e.holds(answer), e.decides(answer):
		r = r.with("decision", "deny").with("reason", answer.Feedback)
	case answer.Feedback != "":
		r = r.nest("hookSpecificOutput", reply{}.with("hookEventName", e.name).with("additionalContext", answer.Feedback))
	}
	return r.with("systemMessage", answer.Notice)
}
