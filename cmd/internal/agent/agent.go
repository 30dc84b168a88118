// Package agent translates between each coding agent and the engine.
//
// An agent is one row of All: how its payloads are told apart and read, how it is
// answered, and where its hooks are set. A row holds no policy, and nothing here
// changes a file. No reply ever approves a tool call, since that would skip the
// person's own permission prompt.
package agent

import (
	"slices"
	"time"

	"kelpie/engine/plan"
	"kelpie/rules"
)

// A Name is what --agent takes.
type Name string

// The agents.
const (
	ClaudeCode Name = "claude-code"
	Codex      Name = "codex"
	Copilot    Name = "copilot"
	VSCode     Name = "vscode"
	Gemini     Name = "gemini"
	Qwen       Name = "qwen"
	OpenCode   Name = "opencode"
	Pi         Name = "pi"
	BYZ        Name = "byz"
	Droid      Name = "droid"
	Grok       Name = "grok"
	Cline      Name = "cline"
	Cursor     Name = "cursor"
	Windsurf   Name = "windsurf"
	Devin      Name = "devin"
	Kiro       Name = "kiro"
)

// All is the table. Rows are plain literals, so that a hook pays for no initialiser.
var All = []*Agent{
	&claudeCode, &codex, &copilot, &vsCode, &gemini, &qwen, &openCode, &pi, &byz,
	&droid, &grok, &cline, &cursor, &windsurf, &devin, &kiro,
}

// An Agent is all that kelpie knows of one coding agent.
type Agent struct {
	Name  Name
	Title string

	// Loads names the agents whose hooks this one runs too. sends picks its own
	// payloads out of those that reach such a hook.
	Loads []Name
	sends func(payload object, event string) bool

	// Events are those that install wires, and otherEvents those that may be wired by hand.
	Events, otherEvents []HookEvent
	tools               tools
	keys                keys
	mcp                 mcpNames
	// onWindowsPowerShell is set if the shell tool runs PowerShell there, whatever its name.
	onWindowsPowerShell bool
	// adjust reads what the fields above cannot describe.
	adjust func(e *Event, payload object, used *use)
	// readPlan reads a call of its to-do tool, unless that is given the whole list.
	readPlan func(tool string, args, payload object) *plan.Update
	// probe is what the agent sends before a command, with $DIR and $COMMAND for two JSON strings.
	probe string

	replies replies
	// NoticesAppear says where the person finds a notice.
	NoticesAppear string
	// timeLimit is how long the agent waits for a hook, if its settings cannot say.
	timeLimit time.Duration

	Settings Settings
}

// A HookEvent is an event by the agent's own name for it.
type HookEvent struct {
	Name     string
	Moment   Moment
	Subagent bool // it is a subagent's alone
	failed   bool // it follows a tool's failure
}

// Row returns an agent's row, or nil if there is none by that name.
func Row(name Name) *Agent {
	if index := slices.IndexFunc(All, func(a *Agent) bool { return a.Name == name }); index >= 0 {
		return All[index]
	}
	return nil
}

// Named is Row for a name that someone has typed.
func Named(name Name) (*Agent, error) {
	if row := Row(name); row != nil {
		return row, nil
	}
	return nil, rules.Unknown("agent", string(name), Names())
}

// Names lists what --agent takes.
func Names() (names []string) {
	for _, a := range All {
		names = append(names, string(a.Name))
	}
	return names
}

// sender returns the agent that sent a payload to this one's hook. It goes by the
// payload, since one agent may have started another and left it its environment.
func (a *Agent) sender(payload object, event string) *Agent {
	for _, other := range All {
		if slices.Contains(other.Loads, a.Name) && other.sends(payload, event) {
			return other
		}
	}
	return a
}

// Settings say where an agent's hooks are set, and how.
type Settings struct {
	// Programs on PATH give the agent away, and so does one of Folders below the
	// home folder, which by default are Home.
	Programs, Folders []string
	// Home is the user's folder, below the home folder. The variable Moved names
	// another. The variable MovedParent names a stand-in for the folder that holds it.
	Home, Moved, MovedParent string
	// User is below Home, and Project below the project's top folder.
	User, Project Place
	// Instead are the files beside those that the agent reads only while all
	// before them are absent. Making an earlier one would switch their hooks off.
	Instead []Place
	// Skills is a project's folder for skills, if not .agents/skills. The user's are then in Home.
	Skills string

	Layout Layout
	// Handler is the JSON of one hook. $COMMAND is a line for the agent's shell, and
	// $BASH and $POWERSHELL one for each. $SECONDS and $MILLISECONDS are its timeout.
	Handler  string
	Version  string // the JSON of "version", if the file needs one
	Comments bool   // the JSON may hold comments
	Plugin   string // the source of the plug-in

	NamesNoEvent bool // some payloads lack the event, so the command has to name it
	// FailsClosed is set if a hook that fails, as for a teammate without kelpie, blocks the agent.
	FailsClosed bool
	// BashOnWindows is set if hooks run through Git Bash there, and not through PowerShell.
	BashOnWindows bool
	// Off are the settings that switch all hooks off.
	Off []Switch
}

// A Place is a file of settings.
type Place struct {
	File string
	Bare bool // the events stand at the top level, and not under "hooks"
	// Approval is what the person must do before the hooks run.
	Approval string
}

// A Switch is a setting, by the keys that lead to it, and a value for it as JSON.
type Switch struct {
	Keys  []string
	Value string
}

// A Layout is how an agent's hooks stand in its settings.
type Layout int

// The layouts.
const (
	Grouped Layout = iota // under each event, in a group that may have a matcher
	Flat                  // under each event
	Listed                // in one list, each with its event as "trigger"
	Scripts               // as one program for each event, in the folder that File names
	Plugin                // as one plug-in for all events
)

const commandHandler = `{"type":"command","command":$COMMAND,"timeout":$SECONDS}`
