package agent

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"kelpie/engine/conversation"
)

func (e *Event) decodeCursor(fields object) use {
	e.Dir = cmp.Or(e.Dir, fields["workspace_roots"].Get("0").Str)
	// On Windows, Cursor gives folders as the path of a URI: /c:/project.
	if rest, ok := strings.CutPrefix(e.Dir, "/"); ok && filepath.VolumeName(rest) != "" {
		e.Dir = rest
	}
	used := use{id: fields.text("tool_use_id"), name: fields.text("tool_name"), input: fields["tool_input"]}
	if tool, ok := strings.CutPrefix(used.name, "MCP:"); ok {
		used.name = mcpName("", tool) // Cursor does not name the server
	}
	switch e.name {
	case "sessionStart":
		e.Moment = Start
	case "preToolUse": // where "ask" is not enforced
		e.Moment = BeforeTool
	case "beforeShellExecution":
		e.Moment, e.canAsk = BeforeTool, true
		used = use{name: "Shell", input: gjson.Parse(`{"command":` + fields["command"].Raw + `}`)}
	case "postToolUse":
		e.Moment = AfterTool
	case "postToolUseFailure":
		e.Moment, used.failed = AfterTool, true
	case "stop":
		if fields.text("status") == "completed" {
			e.Moment, e.Again = Stop, fields["loop_count"].Int() > 0
		}
	}
	return used
}

// replyCursor sends a notice to stderr, which Cursor keeps in its Hooks output,
// unless it goes with a denial: a reply of any other shape would itself deny.
func (e *Event) replyCursor(answer conversation.Answer) (stdout, stderr string) {
	var r reply
	switch {
	case e.holds(answer):
		r = r.with("followup_message", answer.Feedback)
	case e.decides(answer):
		r = r.with("permission", answer.Action.String()).with("agent_message", answer.Feedback)
		return r.with("user_message", Paragraphs(answer.Feedback, answer.Notice)).line(), ""
	case e.Moment != BeforeTool:
		r = r.with("additional_context", answer.Feedback)
	}
	if answer.Notice != "" {
		stderr = answer.Notice + "\n"
	}
	return r.line(), stderr
}
