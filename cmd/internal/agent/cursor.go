package agent

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

var cursor = Agent{
	Name: Cursor, Title: "Cursor",
	Loads: []Name{ClaudeCode},
	sends: func(payload object, _ string) bool { return payload.has("cursor_version") },
	Events: []HookEvent{
		{Name: "sessionStart", Moment: Start},
		{Name: "preToolUse", Moment: BeforeTool},
		{Name: "postToolUse", Moment: AfterTool},
		{Name: "postToolUseFailure", Moment: AfterTool, failed: true},
		{Name: "stop", Moment: Stop},
	},
	otherEvents: []HookEvent{{Name: "beforeShellExecution", Moment: BeforeTool}},
	tools: tools{
		shell: "Shell", edit: "Write StrReplace ApplyPatch", delete: "Delete", read: "Read", search: "Grep",
		agents: "Task", plan: "TodoWrite",
	},
	keys:                keys{keySession: "conversation_id", keyDir: "cwd workspace_roots.0", keyAgain: "loop_count"},
	mcp:                 mcpNames{prefix: "MCP:"},
	onWindowsPowerShell: true,
	adjust:              adjustCursor,
	probe:               claudeProbe + `"preToolUse","tool_name":"Shell"}`,
	// Before a tool, a reply of any other shape would itself deny.
	replies: replies{
		deny: `"permission":"deny","agent_message":$TEXT,"user_message":$BOTH`, hold: `"followup_message":$TEXT`,
		card: `"additional_context":$TEXT`, after: `"additional_context":$TEXT`, notice: aside,
	},
	NoticesAppear: "In the Hooks output",
	Settings: Settings{
		Programs: []string{"cursor-agent", "cursor"}, Home: ".cursor",
		User:    Place{File: "hooks.json"},
		Project: Place{File: ".cursor/hooks.json", Approval: "The project's hooks run once you trust the workspace."},
		Layout:  Flat, Version: "1", Handler: `{"command":$COMMAND,"timeout":$SECONDS}`,
	},
}

func adjustCursor(e *Event, payload object, used *use) {
	// On Windows, Cursor gives folders as the path of a URI: /c:/project.
	if rest, ok := strings.CutPrefix(e.Dir, "/"); ok && filepath.VolumeName(rest) != "" {
		e.Dir = rest
	}
	switch {
	case e.name == "beforeShellExecution": // the only event at which "ask" is enforced
		e.replies.ask = `"permission":"ask","agent_message":$TEXT,"user_message":$BOTH`
		used.name, used.input = "Shell", gjson.Parse(`{"command":`+payload.at("command").Raw+`}`)
	case used.failed && payload.at("failure_type").Str == "permission_denied":
		e.Moment = Declined
	case e.Moment == Stop && payload.at("status").Str != "completed":
		e.Moment = Ignored
	}
}
