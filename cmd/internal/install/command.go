package install

import (
	"encoding/json/jsontext"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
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

// tail is what follows the program in the command for an event.
func (l launcher) tail(a *agent.Agent, event agent.HookEvent) string {
	tail := " " + strings.Join(l.arguments(a.Name), " ")
	if a.Settings.NamesNoEvent {
		tail += " --event " + event.Name
	}
	// Copilot also runs other agents' hooks, and denies a call when one fails. Of
	// Claude Code's it leaves out the user's.
	copilotRunsIt := slices.Contains(agent.Row(agent.Copilot).Loads, a.Name) &&
		(a.Name != agent.ClaudeCode || l.from != "user")
	if a.Settings.FailsClosed || copilotRunsIt && event.Moment == agent.BeforeTool {
		tail += "; exit 0" // which means the same to Bash and PowerShell
	}
	return tail
}

// usesPowerShell reports whether the agent hands a hook's command to it.
func (l launcher) usesPowerShell(a *agent.Agent) bool { return l.windows && !a.Settings.BashOnWindows }

// command is the line that the agent runs at an event.
func (l launcher) command(a *agent.Agent, event agent.HookEvent) string {
	if l.usesPowerShell(a) {
		return l.powershell + l.tail(a, event)
	}
	return l.posix + l.tail(a, event)
}

// handler is the JSON of an event's hook in the agent's settings.
func (l launcher) handler(a *agent.Agent, event agent.HookEvent) string {
	quote := func(text string) string {
		quoted, _ := jsontext.AppendQuote(nil, text) // newLauncher refuses invalid UTF-8
		return string(quoted)
	}
	timeout, tail := event.Moment.Timeout(), l.tail(a, event)
	return strings.NewReplacer(
		"$EVENT", event.Name,
		"$COMMAND", quote(l.command(a, event)), "$BASH", quote(l.posix+tail), "$POWERSHELL", quote(l.powershell+tail),
		"$SECONDS", fmt.Sprint(timeout.Seconds()), "$MILLISECONDS", fmt.Sprint(timeout.Milliseconds()),
	).Replace(a.Settings.Handler)
}
