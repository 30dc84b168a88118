package install

import (
	"cmp"
	"os"
	"path/filepath"

	"kelpie/cmd/internal/agent"
)

// A target is what there is to know about wiring one agent.
type target struct {
	name     agent.Name
	programs []string // whose presence on PATH gives the agent away

	// The user's folder is home, below the home folder, unless the variable
	// moved names another. userFile is below it.
	home, moved, userFile string
	projectFile           string

	// An agent has either hooks in a JSON file or a plug-in.
	hooks    []hookPoint
	layout   layout
	comments bool // the JSON may hold comments
	plugin   string

	// What the person must do before the hooks run.
	userApproval, projectApproval string
}

// A hookPoint is one of the agent's events.
type hookPoint struct {
	event  string
	moment agent.Moment
}

// A layout is how handlers stand in the list under an event.
type layout int

const (
	grouped layout = iota // each in a group that may have a matcher
	flat                  // directly, in a file that has a version
)

func targetOf(name agent.Name) target {
	switch name {
	case agent.ClaudeCode:
		return target{
			name: name, programs: []string{"claude"},
			home: ".claude", moved: "CLAUDE_CONFIG_DIR", userFile: "settings.json", projectFile: ".claude/settings.json",
			hooks:           hookPoints("SessionStart", "PreToolUse", "Stop", "PostToolUse", "PostToolUseFailure"),
			userApproval:    "Hooks run in a folder once you have accepted its trust dialog.",
			projectApproval: "Start claude in the project's top folder and accept the trust dialog; below it, only user-wide hooks load.",
		}
	case agent.Codex:
		const review = "approve kelpie's hooks in the review at start-up, or with /hooks. Until then, codex exec skips them without a word."
		return target{
			name: name, programs: []string{"codex"},
			home: ".codex", moved: "CODEX_HOME", userFile: "hooks.json", projectFile: ".codex/hooks.json",
			hooks:           hookPoints("SessionStart", "PreToolUse", "Stop", "PostToolUse"),
			userApproval:    "Start codex and " + review,
			projectApproval: "Start codex, trust the folder and " + review,
		}
	case agent.Copilot:
		return target{
			name: name, programs: []string{"copilot"},
			home: ".copilot", moved: "COPILOT_HOME", userFile: "hooks/kelpie.json", projectFile: ".github/hooks/kelpie.json",
			hooks: hookPoints("sessionStart", "preToolUse", "agentStop", "postToolUse", "postToolUseFailure"), layout: flat,
			projectApproval: "Start copilot and trust the folder. Until then, copilot -p skips the project's hooks without a word.",
		}
	case agent.Gemini:
		const trust = "Hooks run only in folders that you have told gemini to trust."
		return target{
			name: name, programs: []string{"gemini"},
			home: ".gemini", userFile: "settings.json", projectFile: ".gemini/settings.json",
			hooks: hookPoints("SessionStart", "BeforeTool", "AfterAgent", "AfterTool"), comments: true,
			userApproval: trust, projectApproval: trust,
		}
	case agent.Cursor:
		return target{
			name: name, programs: []string{"cursor-agent", "cursor"},
			home: ".cursor", userFile: "hooks.json", projectFile: ".cursor/hooks.json",
			hooks: hookPoints("sessionStart", "preToolUse", "stop", "postToolUse", "postToolUseFailure"), layout: flat,
			projectApproval: "The project's hooks run once you trust the workspace.",
		}
	case agent.OpenCode:
		return target{
			name: name, programs: []string{"opencode"},
			home: ".config/opencode", userFile: "plugins/kelpie.ts", projectFile: ".opencode/plugins/kelpie.ts", plugin: "opencode.ts",
		}
	default: // Pi, or its fork
		word, moved := string(name), "PI_CODING_AGENT_DIR"
		if name == agent.BYZ {
			moved = "BYZ_CODING_AGENT_DIR"
		}
		return target{
			name: name, programs: []string{word},
			home: "." + word + "/agent", moved: moved, userFile: "extensions/kelpie.ts", projectFile: "." + word + "/extensions/kelpie.ts", plugin: "pi.ts",
			projectApproval: "Start " + word + " and trust the project. Until then, " + word + " -p skips its extensions unless given --approve.",
		}
	}
}

func hookPoints(start, before, stop string, after ...string) []hookPoint {
	points := []hookPoint{{start, agent.Start}, {before, agent.BeforeTool}}
	for _, event := range after {
		points = append(points, hookPoint{event, agent.AfterTool})
	}
	return append(points, hookPoint{stop, agent.Stop})
}

// userFolder is where the agent keeps the user's settings.
func (t *target) userFolder(home string) string {
	switch config := os.Getenv("XDG_CONFIG_HOME"); {
	case t.name == agent.Gemini:
		home = cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home)
	case t.name == agent.OpenCode && config != "":
		return filepath.Join(config, "opencode")
	}
	return cmp.Or(os.Getenv(t.moved), filepath.Join(home, t.home))
}

// A scope is whose settings are meant: the user's, or a project's.
type scope struct {
	home    string
	project string // the project's top folder, or "" for the user's settings
}

func (s scope) file(t *target) string {
	if s.project != "" {
		return filepath.Join(s.project, t.projectFile)
	}
	return filepath.Join(t.userFolder(s.home), t.userFile)
}

// skills is where the agent finds skills. All but Claude Code share one folder.
func (s scope) skills(t *target) string {
	if t.name == agent.ClaudeCode {
		return filepath.Join(filepath.Dir(s.file(t)), "skills")
	}
	return filepath.Join(cmp.Or(s.project, s.home), ".agents", "skills")
}

func (s scope) approval(t *target) string {
	if s.project != "" {
		return t.projectApproval
	}
	return t.userApproval
}
