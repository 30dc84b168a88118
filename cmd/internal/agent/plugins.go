package agent

import (
	"strings"

	"kelpie/engine/toolcall"
)

// OpenCode, Pi and BYZ have no command hooks. The plug-ins that kelpie installs pass on
// the agent's own event, with the folder and session that it lacks, and read these forms.
const (
	pluginDeny   = `"decision":"deny","feedback":$TEXT`
	pluginAdvice = `"feedback":$TEXT`
	pluginNotice = `"notice":$TEXT`
)

// OpenCode 1 hands a tool hook two arguments, which arrive as input and output. OpenCode 2 hands it one.
var openCode = Agent{
	Name: OpenCode, Title: "OpenCode",
	Events: []HookEvent{
		{Name: "session.start", Moment: Start},
		{Name: "execute.before", Moment: BeforeTool},
		{Name: "execute.after", Moment: AfterTool},
		{Name: "session.idle", Moment: Stop},
	},
	otherEvents: []HookEvent{
		{Name: "tool.execute.before", Moment: BeforeTool},
		{Name: "tool.execute.after", Moment: AfterTool},
	},
	tools: tools{
		shell: "bash shell", edit: "write edit apply_patch patch", read: "read", search: "grep glob list",
		fetch: "webfetch websearch", agents: "task subagent", plan: "todowrite",
	},
	keys: keys{
		keyEvent: "type", keySession: "sessionID input.sessionID", keyTool: "tool input.tool",
		keyCall: "id input.callID", keyInput: "input", keySubagent: "subagent",
	},
	onWindowsPowerShell: true,
	adjust:              adjustOpenCode,
	probe: `{"sessionID":"probe","cwd":$DIR,"type":"execute.before",` +
		`"tool":"shell","input":{"command":$COMMAND}}`,
	// A question loses its reason when there is no terminal.
	replies: replies{
		deny: pluginDeny, hold: pluginDeny, card: pluginAdvice, after: pluginAdvice, notice: pluginNotice,
	},
	NoticesAppear: "As a toast; in version 2, in the conversation",
	Settings: Settings{
		Programs: []string{"opencode"}, Home: ".config/opencode", MovedParent: "XDG_CONFIG_HOME",
		User: Place{File: "plugins/kelpie.ts"}, Project: Place{File: ".opencode/plugins/kelpie.ts"},
		Layout: Plugin, Plugin: "opencode.ts",
	},
}

func adjustOpenCode(e *Event, payload object, used *use) {
	if strings.HasPrefix(e.name, "tool.") {
		if used.input = payload.at("input.args"); !used.input.Exists() {
			used.input = payload.at("output.args")
		}
	}
	used.failed = payload.at("status").Str == "error"
	// An MCP tool is named server_tool, and either part may hold underscores.
	for _, server := range payload.at("mcp_servers").Array() {
		tool, ok := strings.CutPrefix(used.name, server.Str+"_")
		if kind, _ := e.Agent.tools.kind(used.name); ok && kind == toolcall.Other {
			used.name = mcpName(server.Str, tool)
			return
		}
	}
}

var piEvents = []HookEvent{
	{Name: "session_start", Moment: Start},
	{Name: "session_compact", Moment: Start},
	{Name: "tool_call", Moment: BeforeTool},
	{Name: "tool_result", Moment: AfterTool},
	{Name: "agent_end", Moment: Stop},
}

var (
	piTools = tools{shell: "bash powershell", edit: "write edit", read: "read", search: "grep find ls"}
	piKeys  = keys{
		keyEvent: "type", keySession: "sessionId", keyTool: "toolName", keyCall: "toolCallId", keyInput: "input",
	}

	piReplies = replies{
		deny: pluginDeny, ask: `"decision":"ask","feedback":$TEXT`, hold: pluginDeny,
		card: pluginAdvice, after: pluginAdvice, notice: pluginNotice,
	}
)

const (
	piProbe   = `{"sessionId":"probe","cwd":$DIR,"type":"tool_call","toolName":"bash","input":{"command":$COMMAND}}`
	piNotices = "As a notification, or on stderr"
	piTrust   = " and trust the project. Until then, -p skips its extensions unless given --approve."
)

func adjustPi(e *Event, payload object, used *use) {
	if !payload.at("hasUI").Bool() {
		e.replies.ask = ""
	}
	used.failed, used.pathPrefix = payload.at("isError").Bool(), "@"
}

var pi = Agent{
	Name: Pi, Title: "Pi", Events: piEvents, tools: piTools, keys: piKeys, adjust: adjustPi, probe: piProbe,
	replies: piReplies, NoticesAppear: piNotices,
	Settings: Settings{
		Programs: []string{"pi"}, Home: ".pi/agent", Moved: "PI_CODING_AGENT_DIR",
		User:    Place{File: "extensions/kelpie.ts"},
		Project: Place{File: ".pi/extensions/kelpie.ts", Approval: "Start pi" + piTrust},
		Layout:  Plugin, Plugin: "pi.ts",
	},
}

// BYZ is a fork of Pi.
var byz = Agent{
	Name: BYZ, Title: "BYZ", Events: piEvents, tools: piTools, keys: piKeys, adjust: adjustPi, probe: piProbe,
	replies: piReplies, NoticesAppear: piNotices,
	Settings: Settings{
		Programs: []string{"byz"}, Home: ".byz/agent", Moved: "BYZ_CODING_AGENT_DIR",
		User:    Place{File: "extensions/kelpie.ts"},
		Project: Place{File: ".byz/extensions/kelpie.ts", Approval: "Start byz" + piTrust},
		Layout:  Plugin, Plugin: "pi.ts",
	},
}
