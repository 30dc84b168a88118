package agent

import "strings"

const geminiTrust = "Hooks run only in folders that you have told gemini to trust."

const millisecondHandler = `{"name":"kelpie","type":"command","command":$COMMAND,"timeout":$MILLISECONDS}`

var gemini = Agent{
	Name: Gemini, Title: "Gemini CLI",
	Events: []HookEvent{
		{Name: "SessionStart", Moment: Start},
		{Name: "BeforeTool", Moment: BeforeTool},
		{Name: "AfterTool", Moment: AfterTool},
		{Name: "AfterAgent", Moment: Stop},
	},
	tools: tools{
		shell: "run_shell_command", edit: "write_file replace", read: "read_file read_many_files",
		search: "grep_search search_file_content glob list_directory",
		fetch:  "web_fetch google_web_search", agents: "invoke_agent", plan: "write_todos",
	},
	keys: keys{
		keyWorkdir: "dir_path", keyPaths: "dir_path", keyFilter: "include_pattern", keyEvery: "allow_multiple",
		keyStepText: "description",
	},
	onWindowsPowerShell: true,
	adjust: func(_ *Event, payload object, used *use) {
		if mcp := payload.at("mcp_context"); mcp.Exists() {
			used.name = mcpName(mcp.Get("server_name").Str, mcp.Get("tool_name").Str)
		}
		response := payload.inner(payload.at("tool_response"))
		display := payload.inner(response.at("returnDisplay"))
		used.failed = response.at("error").IsObject()
		used.before, used.made = display.at("originalContent"), display.at("isNewFile").Bool()
	},
	probe: claudeProbe + `"BeforeTool","tool_name":"run_shell_command"}`,
	// Without a terminal it waits for ever on a question, and its payload does not say whether it has one.
	replies:       replies{deny: flatDeny, hold: flatDeny, card: nestedAdvice, after: nestedAdvice, notice: message},
	NoticesAppear: "In the conversation",
	Settings: Settings{
		Programs: []string{"gemini"}, Home: ".gemini", MovedParent: "GEMINI_CLI_HOME",
		User:    Place{File: "settings.json", Approval: geminiTrust},
		Project: Place{File: ".gemini/settings.json", Approval: geminiTrust},
		Handler: millisecondHandler, Comments: true, FailsClosed: true,
		Off: []Switch{{[]string{"hooksConfig", "enabled"}, "false"}},
	},
}

const flatDeny = `"decision":"deny","reason":$TEXT`

// Qwen Code began as a fork of Gemini CLI, and has its tools with Claude Code's events.
var qwen = Agent{
	Name: Qwen, Title: "Qwen Code",
	Loads: []Name{ClaudeCode}, // as a plugin
	sends: func(payload object, _ string) bool { return inQwensFolder(payload) },
	Events: []HookEvent{
		{Name: "SessionStart", Moment: Start},
		{Name: "PreToolUse", Moment: BeforeTool},
		{Name: "PostToolUse", Moment: AfterTool},
		{Name: "PostToolUseFailure", Moment: AfterTool, failed: true},
		{Name: "Stop", Moment: Stop},
		{Name: "SubagentStart", Moment: Start, Subagent: true},
		{Name: "SubagentStop", Moment: Stop, Subagent: true},
	},
	tools: tools{
		shell: "run_shell_command", edit: "write_file edit notebook_edit", read: "read_file",
		search: "grep_search glob list_directory", fetch: "web_fetch web_search", agents: "agent", plan: "todo_write",
	},
	keys:                keys{keySubagent: "agent_id", keyWorkdir: "directory"},
	onWindowsPowerShell: true, // or cmd.exe, which is nearer to that than to Bash
	probe:               claudeProbe + `"PreToolUse","tool_name":"run_shell_command"}`,
	replies: replies{
		deny: nestedDeny, ask: nestedAsk, hold: block,
		card: nestedAdvice, before: nestedAdvice, after: nestedAdvice, notice: message,
	},
	NoticesAppear: "In the terminal interface",
	Settings: Settings{
		Programs: []string{"qwen"}, Home: ".qwen", Moved: "QWEN_HOME",
		User: Place{File: "settings.json"},
		Project: Place{
			File:     ".qwen/settings.json",
			Approval: "Set security.folderTrust.enabled in your settings, then start qwen and trust the folder.",
		},
		Handler:  millisecondHandler, // a timeout of 1,000 or more is in milliseconds in every version
		Comments: true,
		Off:      []Switch{{[]string{"disableAllHooks"}, "true"}},
	},
}

func inQwensFolder(payload object) bool { return strings.Contains(transcript(payload), "/.qwen/") }
