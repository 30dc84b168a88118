package agent

import "kelpie/engine/plan"

var grok = Agent{
	Name: Grok, Title: "Grok",
	Loads: []Name{ClaudeCode, Cursor},
	sends: func(payload object, _ string) bool { return payload.has("hookEventName") },
	Events: []HookEvent{
		{Name: "SessionStart", Moment: Start},
		{Name: "PreToolUse", Moment: BeforeTool},
		{Name: "PostToolUse", Moment: AfterTool},
		{Name: "PostToolUseFailure", Moment: AfterTool, failed: true},
		{Name: "Stop", Moment: Stop},
		{Name: "SubagentStop", Moment: Stop}, // each subagent is a conversation of its own
	},
	tools: tools{
		shell: "run_terminal_command run_terminal_cmd", edit: "write search_replace", read: "read_file",
		search: "grep list_dir", fetch: "web_fetch web_search", agents: "spawn_subagent", plan: "todo_write",
	},
	// A call may give only what changed, and its result has the whole list.
	readPlan: func(tool string, _, payload object) *plan.Update {
		return readTodoList(tool, payload.inner(payload.at("toolResult.TodosUpdated")), payload)
	},
	keys: keys{
		keyEvent: "hookEventName", keySession: "sessionId", keyAgain: "stopHookActive",
		keyTool: "toolName", keyCall: "toolUseId", keyInput: "toolInput", keyPath: "target_file target_directory",
		keyBackground: "backgroundTasks",
	},
	mcp:                 mcpNames{separator: "__"},
	onWindowsPowerShell: true,
	adjust: func(e *Event, payload object, used *use) {
		used.cutShort = payload.at("toolInputTruncated").Bool()
		// Versions that lack this key know no questions, and when it approves everything it approves these too.
		if !payload.has("hook_event_name") || payload.at("permissionMode").Str == "bypassPermissions" {
			e.replies.ask = ""
		}
		if reason := payload.at("reason").Str; e.Moment == Stop && reason != "" && reason != "end_turn" {
			e.Moment = Ignored // the session is closing
		}
	},
	probe: `{"hookEventName":"pre_tool_use","sessionId":"probe","cwd":$DIR,` +
		`"toolName":"run_terminal_command","toolInput":{"command":$COMMAND}}`,
	replies: replies{
		deny: flatDeny, ask: nestedAsk, hold: block, before: nestedAdvice, after: nestedAdvice, notice: message,
	},
	NoticesAppear: "In the terminal interface",
	Settings: Settings{
		Programs: []string{"grok"}, Home: ".grok", Moved: "GROK_HOME",
		User: Place{File: "hooks/kelpie.json"},
		Project: Place{
			File: ".grok/hooks/kelpie.json",
			Approval: "Start grok and trust the folder with /hooks-trust. " +
				"Until then, it skips the project's hooks without a word.",
		},
		Handler: commandHandler,
	},
}
