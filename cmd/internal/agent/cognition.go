package agent

import (
	"os"
	"strings"

	"github.com/tidwall/gjson"
)

// Windsurf's Cascade has an event for each kind of tool, and reads nothing but a hook's exit status and streams.
var windsurf = Agent{
	Name: Windsurf, Title: "Windsurf",
	Events: []HookEvent{
		{Name: "pre_run_command", Moment: BeforeTool},
		{Name: "post_run_command", Moment: AfterTool},
		{Name: "pre_write_code", Moment: BeforeTool},
		{Name: "post_write_code", Moment: AfterTool},
		{Name: "pre_read_code", Moment: BeforeTool},
		{Name: "post_read_code", Moment: AfterTool},
		{Name: "pre_mcp_tool_use", Moment: BeforeTool},
		{Name: "post_mcp_tool_use", Moment: AfterTool},
		{Name: "post_cascade_response", Moment: Stop},
	},
	tools: tools{shell: "run_command", edit: "write_code", read: "read_code"},
	keys: keys{
		keyEvent: "agent_action_name", keySession: "trajectory_id", keyTurn: "execution_id", keyInput: "tool_info",
	},
	onWindowsPowerShell: true,
	adjust: func(e *Event, payload object, used *use) {
		if _, used.name, _ = strings.Cut(e.name, "_"); used.name == "mcp_tool_use" {
			used.name = mcpName(payload.at("tool_info.mcp_server_name").Str, payload.at("tool_info.mcp_tool_name").Str)
			used.input = payload.at("tool_info.mcp_tool_arguments")
		}
	},
	probe: `{"agent_action_name":"pre_run_command","trajectory_id":"probe",` +
		`"tool_info":{"command_line":$COMMAND,"cwd":$DIR}}`,
	replies:       replies{deny: exitTwo, after: exitTwo, notice: plainText},
	NoticesAppear: "In the hook's output, in Cascade",
	Settings: Settings{
		Programs: []string{"windsurf"}, Home: ".codeium/windsurf",
		User: Place{File: "hooks.json"}, Project: Place{File: ".windsurf/hooks.json"},
		Layout: Flat, Handler: `{"command":$COMMAND,"show_output":true}`,
	},
}

const devinProject = "DEVIN_PROJECT_DIR"

var devin = Agent{
	Name: Devin, Title: "Devin CLI",
	Loads: []Name{ClaudeCode},
	// Its payloads are told only by what they lack, so the variable has to agree.
	sends: func(payload object, _ string) bool {
		sparse := !payload.has("transcript_path") && !payload.has("permission_mode") && !payload.has("timestamp")
		return sparse && (os.Getenv(devinProject) != "" || payload.at("tool_name").Str == "exec")
	},
	Events: []HookEvent{
		{Name: "SessionStart", Moment: Start},
		{Name: "PreToolUse", Moment: BeforeTool},
		{Name: "PostToolUse", Moment: AfterTool},
		{Name: "Stop", Moment: Stop},
	},
	tools: tools{
		shell: "exec", edit: "write edit apply_patch notebook_edit", read: "read notebook_read", search: "grep glob",
		plan: "todo_write",
	},
	onWindowsPowerShell: true,
	adjust: func(e *Event, payload object, used *use) {
		if e.Dir == "" {
			e.Dir = os.Getenv(devinProject)
		}
		used.failed = payload.at("tool_response.success").Type == gjson.False
	},
	probe:         claudeProbe + `"PreToolUse","tool_name":"exec"}`,
	replies:       replies{deny: block, hold: block, card: nestedAdvice, after: nestedAdvice, notice: message},
	NoticesAppear: "Where it shows those of Claude Code's hooks",
	Settings: Settings{
		Programs: []string{"devin"}, Home: ".config/devin",
		User: Place{File: "config.json"}, Project: Place{File: ".devin/hooks.v1.json", Bare: true},
		Handler: commandHandler, Comments: true, FailsClosed: true,
	},
}
