package agent

import (
	"strings"

	"github.com/tidwall/gjson"

	"kelpie/engine/conversation"
)

// decodeCopilot reads both of Copilot CLI's dialects: its own, in camel case,
// and the one that it sends to hooks in Claude Code's settings.
func (e *Event) decodeCopilot(fields object) use {
	e.canAsk = true
	used := use{name: fields.text("toolName", "tool_name"), input: fields["toolArgs"]}
	if !used.input.Exists() {
		used.input = fields["tool_input"]
	}
	// Older versions send the arguments as JSON inside a string.
	if strings.HasPrefix(used.input.Str, "{") {
		used.input = gjson.Parse(used.input.Str)
	}
	// An MCP tool is named server-tool, and no built-in name has a hyphen.
	if hyphen := strings.LastIndexByte(used.name, '-'); hyphen > 0 {
		used.name = mcpName(used.name[:hyphen], used.name[hyphen+1:])
	}
	switch strings.ToLower(e.name) {
	case "sessionstart":
		e.Moment = Start
	case "pretooluse":
		e.Moment = BeforeTool
	case "posttooluse":
		e.Moment = AfterTool
	case "posttoolusefailure":
		e.Moment, used.failed = AfterTool, true
	case "agentstop", "stop":
		e.Moment = Stop
	}
	return used
}

// replyCopilot puts a notice on a line of its own, which Copilot moves to the
// person's timeline before it parses the rest.
func (e *Event) replyCopilot(answer conversation.Answer) string {
	var progress, r reply
	if answer.Notice != "" {
		progress = progress.with("type", "progress").with("message", answer.Notice)
	}
	switch {
	case e.holds(answer):
		r = r.with("decision", "block").with("reason", answer.Feedback)
	case e.decides(answer):
		r = r.with("permissionDecision", answer.Action.String()).with("permissionDecisionReason", answer.Feedback)
	default:
		r = r.with("additionalContext", answer.Feedback)
	}
	return progress.line() + r.line()
}
