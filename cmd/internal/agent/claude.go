package agent

import (
	"path/filepath"
	"strings"

	"kelpie/engine/toolcall"
)

var claudeCode = Agent{
	Name: ClaudeCode, Title: "Claude Code",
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
		shell: "Bash PowerShell", edit: "Write Edit MultiEdit NotebookEdit", read: "Read",
		search: "Grep Glob LS", fetch: "WebFetch WebSearch", agents: "Agent Task", harmless: "SlashCommand Skill",
		plan: "TaskCreate TaskUpdate TaskList TodoWrite",
		// Monitor is judged by its command, which it lacks when it watches a socket.
	},
	keys:     keys{keySubagent: "agent_id", keyStepID: "taskId"},
	readPlan: readClaudeTasks,
	adjust:   readClaudeOriginal,
	probe:    claudeProbe + `"PreToolUse","tool_name":"Bash"}`,
	replies: replies{
		deny: nestedDeny, ask: nestedAsk, hold: block,
		card: nestedAdvice, before: nestedAdvice, after: nestedAdvice, notice: message,
	},
	NoticesAppear: "In the conversation",
	Settings: Settings{
		Programs: []string{"claude"}, Home: ".claude", Moved: "CLAUDE_CONFIG_DIR", Skills: ".claude/skills",
		User: Place{File: "settings.json", Approval: "Hooks run in a folder once you have accepted its trust dialog."},
		Project: Place{
			File: ".claude/settings.json",
			Approval: "Start claude in the project's top folder and accept the trust dialog; " +
				"below it, only user-wide hooks load.",
		},
		Handler: commandHandler, BashOnWindows: true,
		Off: []Switch{{[]string{"disableAllHooks"}, "true"}},
	},
}

func readClaudeOriginal(e *Event, payload object, used *use) {
	if kind, _ := e.Agent.tools.kind(used.name); kind != toolcall.Edit || e.Moment != AfterTool {
		return
	}
	response := payload.inner(payload.at("tool_response"))
	if used.before = response.at("original_file"); !used.before.Exists() { // a notebook's
		used.before, used.made = response.at("originalFile"), response.at("type").Str == "create"
	}
}

// transcript is the path of the agent's log of the conversation, with slashes.
func transcript(payload object) string { return filepath.ToSlash(payload.at("transcript_path").Str) }

const codexReview = "approve kelpie's hooks in the review at start-up, or with /hooks. " +
	"Until then, codex exec skips them without a word."

var codex = Agent{
	Name: Codex, Title: "Codex",
	Loads: []Name{ClaudeCode}, // as a plugin
	sends: func(payload object, _ string) bool {
		return payload.has("turn_id") || strings.HasPrefix(filepath.Base(transcript(payload)), "rollout-")
	},
	Events: []HookEvent{
		{Name: "SessionStart", Moment: Start},
		{Name: "PreToolUse", Moment: BeforeTool},
		{Name: "PostToolUse", Moment: AfterTool},
		{Name: "Stop", Moment: Stop},
		{Name: "SubagentStart", Moment: Start, Subagent: true},
		{Name: "SubagentStop", Moment: Stop, Subagent: true},
	},
	tools: tools{
		shell: "Bash", edit: "apply_patch", read: "view_image", agents: "spawn_agent", plan: "update_plan",
	},
	keys:                keys{keySubagent: "agent_id", keySteps: "plan", keyStepText: "step"},
	onWindowsPowerShell: true,
	adjust: func(e *Event, _ object, used *use) {
		// In code mode a denial is an exception, which the model's script may swallow.
		if strings.HasPrefix(used.id, "exec-") {
			e.replies.deny = strings.TrimSuffix(nestedDeny, "}") + `,"additionalContext":$TEXT}`
		}
	},
	probe: claudeProbe + `"PreToolUse","tool_name":"Bash"}`,
	// Codex counts "ask" as a failed hook, and runs the tool. So it does for any key that it does not know.
	replies: replies{
		deny: nestedDeny, hold: block, card: nestedAdvice, before: nestedAdvice, after: nestedAdvice, notice: message,
	},
	NoticesAppear: "In the terminal interface, not under `exec`",
	Settings: Settings{
		Programs: []string{"codex"}, Home: ".codex", Moved: "CODEX_HOME",
		User:    Place{File: "hooks.json", Approval: "Start codex and " + codexReview},
		Project: Place{File: ".codex/hooks.json", Approval: "Start codex, trust the folder and " + codexReview},
		Handler: commandHandler,
	},
}
