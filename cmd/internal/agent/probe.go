package agent

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// CommandPayload is what the agent sends before it runs a shell command.
func CommandPayload(name Name, dir, command string) string {
	shape := `"session_id":"probe","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input"`
	switch name {
	case Copilot:
		shape = `"sessionId":"probe","toolName":"bash","toolArgs"`
	case Gemini:
		shape = `"session_id":"probe","hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input"`
	case Cursor:
		shape = `"conversation_id":"probe","hook_event_name":"preToolUse","tool_name":"Shell","tool_input"`
	case OpenCode:
		shape = `"sessionID":"probe","type":"execute.before","tool":"shell","input"`
	case Pi, BYZ:
		shape = `"sessionId":"probe","type":"tool_call","toolName":"bash","input"`
	case ClaudeCode, Codex:
	}
	return fmt.Sprintf(`{%s,%s:{%s}}`, reply{}.with("cwd", dir), shape, reply{}.with("command", command))
}

// Denial returns what the model would be told by a hook's output, or "" if the
// agent would not take that output for a denial.
func Denial(name Name, stdout string) string {
	decision, reason := "decision", "feedback"
	switch name {
	case ClaudeCode, Codex:
		decision, reason = "hookSpecificOutput.permissionDecision", "hookSpecificOutput.permissionDecisionReason"
	case Copilot:
		decision, reason = "permissionDecision", "permissionDecisionReason"
		stdout = stdout[strings.LastIndexByte(strings.TrimSpace(stdout), '\n')+1:] // past any notice
	case Gemini:
		reason = "reason"
	case Cursor:
		decision, reason = "permission", "agent_message"
	case OpenCode, Pi, BYZ:
	}
	if !gjson.Valid(stdout) || gjson.Get(stdout, decision).Str != "deny" {
		return ""
	}
	return gjson.Get(stdout, reason).Str
}
