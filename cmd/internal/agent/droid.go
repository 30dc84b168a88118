package agent

import "strings"

var droid = Agent{
	Name: Droid, Title: "Factory Droid",
	Loads: []Name{ClaudeCode}, // as a plugin
	sends: func(payload object, _ string) bool { return strings.Contains(transcript(payload), "/.factory/") },
	// No event follows a command that failed, so what it wrote is checked at the stop.
	Events: []HookEvent{
		{Name: "SessionStart", Moment: Start},
		{Name: "PreToolUse", Moment: BeforeTool},
		{Name: "PostToolUse", Moment: AfterTool},
		{Name: "Stop", Moment: Stop},
	},
	tools: tools{
		shell: "Execute", edit: "Create Edit ApplyPatch", read: "Read", search: "Grep Glob LS",
		fetch: "FetchUrl WebSearch", agents: "Task", plan: "TodoWrite",
	},
	keys:                keys{keyPaths: "directory_path folder", keyFilter: "glob_pattern", keyEvery: "change_all"},
	mcp:                 mcpNames{separator: "___"},
	onWindowsPowerShell: true,
	probe:               claudeProbe + `"PreToolUse","tool_name":"Execute"}`,
	// Under droid exec a call that a hook asks about runs unasked, and the payload does not say that it is that.
	replies:       replies{deny: nestedDeny, hold: block, card: nestedAdvice, after: nestedAdvice, notice: message},
	NoticesAppear: "In the terminal interface",
	Settings: Settings{
		Programs: []string{"droid"}, Home: ".factory", Skills: ".factory/skills",
		User: Place{File: "hooks.json", Bare: true}, Project: Place{File: ".factory/hooks.json", Bare: true},
		Instead: []Place{{File: "hooks/hooks.json", Bare: true}, {File: "settings.json"}},
		Handler: commandHandler, Comments: true,
		Off: []Switch{{[]string{"hooksDisabled"}, "true"}, {[]string{"hooks", "hooksDisabled"}, "true"}},
	},
}
