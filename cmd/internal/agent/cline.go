package agent

import "time"

// Cline's editor extension names an event after the hook's file, and sends every argument
// as a string. Its CLI has names of its own, and adds the call as the model made it.
var cline = Agent{
	Name: Cline, Title: "Cline",
	Events: []HookEvent{
		{Name: "TaskStart", Moment: Start},
		{Name: "PreToolUse", Moment: BeforeTool},
		{Name: "PostToolUse", Moment: AfterTool},
		{Name: "TaskComplete", Moment: Stop},
	},
	otherEvents: []HookEvent{
		{Name: "TaskResume", Moment: Start},
		{Name: "agent_start", Moment: Start},
		{Name: "agent_resume", Moment: Start},
		{Name: "tool_call", Moment: BeforeTool},
		{Name: "tool_result", Moment: AfterTool},
		{Name: "agent_end", Moment: Stop},
	},
	tools: tools{
		shell: "run_commands execute_command", edit: "editor apply_patch write_to_file replace_in_file",
		read: "read_files read_file", search: "search_codebase search_files list_files", fetch: "fetch_web_content",
		agents: "spawn_agent",
	},
	keys: keys{
		keyEvent: "hookName", keySession: "taskId", keyDir: "workspaceRoots.0",
		keyTool: "preToolUse.toolName postToolUse.toolName", keyCall: "tool_call.id tool_result.id",
		keyInput:     "tool_call.input tool_result.input preToolUse.parameters postToolUse.parameters",
		keyArguments: "args", keyPaths: "files file_paths", keyFilter: "file_pattern",
		keyOld: "old_text", keyNew: "new_text", keyLine: "insert_line",
	},
	mcp:                 mcpNames{separator: "__"},
	onWindowsPowerShell: true,
	adjust: func(e *Event, payload object, used *use) {
		used.failed = e.Moment == AfterTool && !payload.at("postToolUse.success").Bool()
	},
	probe: `{"hookName":"PreToolUse","taskId":"probe","workspaceRoots":[$DIR],` +
		`"preToolUse":{"toolName":"run_commands","parameters":{"commands":$COMMAND}}}`,
	// The only denial ends the whole run, and its reason goes to the person.
	replies: replies{
		deny:   `"cancel":true,"errorMessage":$TEXT`,
		before: `"contextModification":$TEXT`, after: `"contextModification":$TEXT`, notice: aside,
	},
	NoticesAppear: "In the hook's output, in the editor",
	timeLimit:     30 * time.Second,
	Settings: Settings{
		Programs: []string{"cline"}, Folders: []string{"Documents/Cline", ".cline"}, Home: "Documents/Cline",
		User: Place{File: "Hooks"}, Project: Place{File: ".clinerules/hooks"}, Layout: Scripts, FailsClosed: true,
	},
}
