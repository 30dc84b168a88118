package agent

import (
	"cmp"
	"strings"

	"kelpie/engine/conversation"
	"kelpie/engine/toolcall"
)

// OpenCode, Pi and BYZ have no command hooks. The plug-ins that kelpie installs
// pass on the agent's own event, with the folder and session that it lacks.

// decodeOpenCode reads both lines of OpenCode. Version 1 hands a tool hook two
// arguments, which arrive as input and output; version 2 hands it one.
func (e *Event) decodeOpenCode(fields object) use {
	used := use{id: fields.text("id"), name: fields.text("tool"), input: fields["input"], failed: fields.text("status") == "error"}
	if strings.HasPrefix(e.name, "tool.") {
		input := object(used.input.Map())
		e.Conversation = cmp.Or(e.Conversation, input.text("sessionID"))
		used = use{id: input.text("callID"), name: input.text("tool"), input: input["args"]}
		if !used.input.Exists() {
			used.input = fields["output"].Get("args")
		}
	}
	// An MCP tool is named server_tool, and either part may hold underscores.
	for _, server := range fields["mcp_servers"].Array() {
		if tool, ok := strings.CutPrefix(used.name, server.Str+"_"); ok && KindOf(used.name) == toolcall.Other {
			used.name = mcpName(server.Str, tool)
		}
	}
	switch strings.TrimPrefix(e.name, "tool.") {
	case "session.start":
		e.Moment = Start
	case "execute.before":
		e.Moment = BeforeTool
	case "execute.after":
		e.Moment = AfterTool
	case "session.idle":
		e.Moment = Stop
	}
	return used
}

func (e *Event) decodePi(fields object) use {
	e.canAsk = fields["hasUI"].Bool()
	switch e.name {
	case "session_start", "session_compact":
		e.Moment = Start
	case "tool_call":
		e.Moment = BeforeTool
	case "tool_result":
		e.Moment = AfterTool
	case "agent_end":
		e.Moment = Stop
	}
	return use{
		id: fields.text("toolCallId"), name: fields.text("toolName"), input: fields["input"],
		failed: fields["isError"].Bool(), pathPrefix: "@",
	}
}

func (e *Event) replyPlugin(answer conversation.Answer) reply {
	var r reply
	if e.holds(answer) || e.decides(answer) {
		r = r.with("decision", answer.Action.String())
	}
	return r.with("feedback", answer.Feedback).with("notice", answer.Notice)
}
