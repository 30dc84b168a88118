package agent

import "kelpie/engine/plan"

var kiro = Agent{
	Name: Kiro, Title: "Kiro",
	Events: []HookEvent{
		{Name: "SessionStart", Moment: Start},
		{Name: "PreToolUse", Moment: BeforeTool},
		{Name: "PostToolUse", Moment: AfterTool},
		{Name: "Stop", Moment: Stop},
	},
	otherEvents: []HookEvent{{Name: "agentSpawn", Moment: Start}}, // in the agent files of the CLI's older engine
	tools: tools{
		shell: "execute_bash execute_pwsh", edit: "fs_write str_replace", appending: "fs_append",
		delete: "delete_file", read: "read_file read_files fs_read", search: "grep_search file_search list_directory",
		fetch: "web_fetch web_search", plan: "todo_list todo", harmless: "todo_list todo knowledge",
	},
	// Its docs give no arguments for the tool, and a guess could hold it to steps that are done.
	readPlan: func(string, object, object) *plan.Update { return &plan.Update{Unread: true} },
	keys: keys{
		keyWorkdir: "working_dir", keyPath: "targetFile", keyPaths: "operations", keyFilter: "includePattern",
		keyContent: "text", keyOld: "oldStr", keyNew: "newStr",
	},
	mcp:   mcpNames{prefix: "@", separator: "/"},
	probe: claudeProbe + `"PreToolUse","tool_name":"execute_bash"}`,
	// It ignores a denial in JSON. Its docs say that stdout reaches the model, which users
	// report only of the start; errors are said again at the stop.
	replies: replies{
		deny: exitTwo, hold: block, card: plainText, before: plainText, after: plainText, notice: aside,
	},
	NoticesAppear: "On the hook's stderr, which it may not show",
	Settings: Settings{
		Programs: []string{"kiro", "kiro-cli"}, Home: ".kiro", Skills: ".kiro/skills",
		User:    Place{File: "hooks/kelpie.json", Approval: kiroEngine},
		Project: Place{File: ".kiro/hooks/kelpie.json", Approval: "Trust the workspace. " + kiroEngine},
		Layout:  Listed, Version: `"v1"`,
		Handler: `{"name":"kelpie-$EVENT","trigger":"$EVENT","action":{"type":"command","command":$COMMAND},` +
			`"timeout":$SECONDS}`,
	},
}

const kiroEngine = "Without a terminal, give kiro-cli --agent-engine v3: its older engine skips these hooks."
