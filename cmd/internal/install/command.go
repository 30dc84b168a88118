package install

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"kelpie/cmd/internal/agent"
)

// A launcher is how one set of settings starts kelpie.
type launcher struct {
	program string
	from    string // user, project or plugin; tells apart hooks that add up
	windows bool

	// The program as a word of each shell.
	posix, powershell string
}

// launcher gives the user's settings this binary's path, since an agent started
// from a desktop may have another PATH. A project's are shared, so they cannot.
func (s scope) launcher() (launcher, error) {
	if s.project != "" {
		return newLauncher("kelpie", "project", false)
	}
	program, err := os.Executable()
	if err != nil {
		return launcher{}, fmt.Errorf("cannot tell where kelpie is: %w", err)
	}
	// A package manager's link on PATH outlives the version that it points at.
	if linked, err := exec.LookPath("kelpie"); err == nil && sameFile(linked, program) {
		program = linked
	}
	return newLauncher(program, "user", runtime.GOOS == "windows")
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func newLauncher(program, from string, windows bool) (launcher, error) {
	if windows {
		program = strings.ReplaceAll(program, `\`, "/") // which every shell there takes
	}
	quoted, err := syntax.Quote(program, syntax.LangPOSIX)
	if err != nil {
		return launcher{}, fmt.Errorf("cannot put %q in a command; move kelpie elsewhere: %w", program, err)
	}
	l := launcher{program: program, from: from, windows: windows, posix: quoted, powershell: quoted}
	if quoted != program {
		l.powershell = "& '" + strings.ReplaceAll(program, "'", "''") + "'"
	}
	return l, nil
}

func (l launcher) arguments(name agent.Name) []string {
	return []string{"hook", "--agent", string(name), "--from", l.from}
}

// A handler is one hook in an agent's settings.
type handler struct {
	Name       string `json:"name,omitempty"`
	Type       string `json:"type,omitempty"`
	Command    string `json:"command,omitempty"`
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	Timeout    int64  `json:"timeout,omitempty"`
	TimeoutSec int64  `json:"timeoutSec,omitempty"`
}

func (l launcher) handler(name agent.Name, point hookPoint) handler {
	rest := " " + strings.Join(l.arguments(name), " ")
	if name == agent.Copilot {
		rest += " --event " + point.event
	}
	// Gemini and Copilot block the agent when a hook fails, as it does for a
	// teammate without kelpie, and Copilot runs shared Claude Code hooks too.
	// This ending means the same to Bash and PowerShell.
	copilotRunsIt := name == agent.Copilot || name == agent.ClaudeCode && l.from != "user"
	if name == agent.Gemini || copilotRunsIt && point.moment == agent.BeforeTool {
		rest += "; exit 0"
	}
	timeout := point.moment.Timeout()
	h := handler{Type: "command", Command: l.posix + rest, Timeout: int64(timeout.Seconds())}
	if l.usesPowerShell(name) {
		h.Command = l.powershell + rest
	}
	switch name {
	case agent.Copilot:
		return handler{Type: h.Type, Bash: l.posix + rest, PowerShell: l.powershell + rest, TimeoutSec: h.Timeout}
	case agent.Gemini:
		h.Name, h.Timeout = "kelpie", timeout.Milliseconds()
	case agent.Cursor:
		h.Type = ""
	default:
	}
	return h
}

// usesPowerShell is false for Claude Code, which runs hooks through Git Bash.
func (l launcher) usesPowerShell(name agent.Name) bool { return l.windows && name != agent.ClaudeCode }
