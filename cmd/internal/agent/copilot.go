package agent

import "strings"

// Copilot CLI has two dialects: its own, in camel case, and Claude Code's, for a hook whose event is spelled that way.
var copilot = Agent{
	Name: Copilot, Title: "Copilot CLI",
	Loads: []Name{ClaudeCode, VSCode},
	sends: func(payload object, _ string) bool { return isGitHubs(payload) && !looksLikeVSCode(payload) },
	Events: []HookEvent{
		{Name: "sessionStart", Moment: Start},
		{Name: "preToolUse", Moment: BeforeTool},
		{Name: "postToolUse", Moment: AfterTool},
		{Name: "postToolUseFailure", Moment: AfterTool, failed: true},
		{Name: "agentStop", Moment: Stop},
	},
	otherEvents: []HookEvent{{Name: "Stop", Moment: Stop}},
	tools: tools{
		shell: "bash powershell", edit: "create edit apply_patch", read: "view",
		search: "grep rg glob", fetch: "web_fetch web_search", agents: "task", plan: "sql",
	},
	readPlan:            readTodoSQL,
	keys:                keys{keySession: "sessionId", keyTool: "toolName", keyInput: "toolArgs"},
	mcp:                 mcpNames{separator: "-", last: true}, // no built-in name has a hyphen
	onWindowsPowerShell: true,                                 // which Claude Code's dialect calls Bash
	probe:               `{"sessionId":"probe","cwd":$DIR,"toolName":"bash","toolArgs":{"command":$COMMAND}}`,
	replies: replies{
		deny: `"permissionDecision":"deny","permissionDecisionReason":$TEXT`,
		ask:  `"permissionDecision":"ask","permissionDecisionReason":$TEXT`,
		hold: block, card: flatAdvice, before: flatAdvice, after: flatAdvice,
		notice: ownLine + `"type":"progress","message":$TEXT`,
	},
	NoticesAppear: "In the timeline",
	Settings: Settings{
		Programs: []string{"copilot"}, Home: ".copilot", Moved: "COPILOT_HOME",
		User: Place{File: "hooks/kelpie.json"},
		Project: Place{
			File: ".github/hooks/kelpie.json",
			Approval: "Start copilot and trust the folder. " +
				"Until then, copilot -p skips the project's hooks without a word.",
		},
		Layout: Flat, Version: "1", NamesNoEvent: true, FailsClosed: true,
		Handler: `{"type":"command","bash":$BASH,"powershell":$POWERSHELL,"timeoutSec":$SECONDS}`,
	},
}

const flatAdvice = `"additionalContext":$TEXT`

// isGitHubs picks out the payloads of Copilot CLI and VS Code.
func isGitHubs(payload object) bool {
	return payload.has("timestamp") && !payload.has("permission_mode") && !payload.has("hookEventName") &&
		!inQwensFolder(payload)
}

// looksLikeVSCode tells those two apart. Copilot CLI gives a call no id, and has a transcript only at a stop.
func looksLikeVSCode(payload object) bool {
	switch event := payload.at("hook_event_name").Str; {
	case event == "":
		return false
	case strings.HasSuffix(event, "Stop"):
		return !payload.has("stop_reason")
	}
	return payload.has("tool_use_id") || payload.has("transcript_path")
}

// VS Code's own agent also hosts other agents, and each of those keeps its own contract.
var vsCode = Agent{
	Name: VSCode, Title: "VS Code",
	Loads: []Name{ClaudeCode, Copilot},
	sends: func(payload object, event string) bool {
		// For an event in its own spelling, Copilot CLI never uses Claude Code's dialect.
		named := payload.at("hook_event_name").Str
		return isGitHubs(payload) && (looksLikeVSCode(payload) || event != "" && named != "" && named != event)
	},
	Events: []HookEvent{
		{Name: "SessionStart", Moment: Start},
		{Name: "PreToolUse", Moment: BeforeTool},
		{Name: "PostToolUse", Moment: AfterTool},
		{Name: "Stop", Moment: Stop},
		// A call does not say which subagent made it, so there is no stop of theirs to hold.
		{Name: "SubagentStart", Moment: Start, Subagent: true},
	},
	tools: tools{
		shell: "run_in_terminal send_to_terminal create_and_run_task",
		edit: "create_file replace_string_in_file multi_replace_string_in_file insert_edit_into_file " +
			"apply_patch edit_notebook_file editFiles",
		read: "read_file view_image", search: "grep_search file_search list_dir semantic_search",
		fetch: "fetch_webpage", agents: "runSubagent", plan: "manage_todo_list",
		harmless: "memory vscode_get_terminal_confirmation",
	},
	keys: keys{
		keySubagent: "agent_id", keyCommand: "task.command", keyArguments: "task.args", keyPaths: "files",
		keyEdits: "replacements", keyFilter: "includePattern", keySteps: "todoList", keyStepText: "title",
	},
	mcp:                 mcpNames{prefix: "mcp_", separator: "_"},
	onWindowsPowerShell: true,
	probe:               claudeProbe + `"PreToolUse","tool_name":"run_in_terminal","tool_use_id":"probe"}`,
	replies: replies{
		deny: nestedDeny, ask: nestedAsk, hold: specific + block + "}",
		card: nestedAdvice, before: nestedAdvice, after: nestedAdvice, notice: message,
	},
	NoticesAppear: "In the chat",
	Settings: Settings{
		Programs: []string{"code", "code-insiders"}, Folders: []string{".vscode", ".vscode-insiders"}, Home: ".copilot",
		User: Place{File: "hooks/kelpie-vscode.json"},
		Project: Place{
			File: ".github/hooks/kelpie-vscode.json", Approval: "The project's hooks run once you trust the workspace.",
		},
		Layout: Flat, Handler: commandHandler,
		NamesNoEvent: true, // as Copilot CLI sends them, which reads the same folders
	},
}
