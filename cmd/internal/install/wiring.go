package install

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"kelpie/cmd/internal/agent"
	"kelpie/engine/disk"
	"kelpie/engine/process"
	"kelpie/engine/source"
)

// A Wiring is kelpie's presence in one file of an agent's settings.
type Wiring struct {
	Agent   agent.Name
	Project bool // or else user-wide
	File    string
	Command string // what the agent runs before a tool
	// Approval is what the person must have done for the hooks to run, if anything.
	Approval string
	// Problem is a fault that shows in the file itself, with its mend.
	Problem error
	// Remark is about something that the hooks work without.
	Remark string

	argv     []string
	standard bool // Command is the one that install would write
}

// Wirings lists where kelpie is wired, user-wide and, unless it is "", in the
// project with this top folder.
func Wirings(project string) (wirings []Wiring) {
	var scopes []scope
	home, err := os.UserHomeDir()
	if err == nil {
		scopes = append(scopes, scope{home: home})
	}
	if project != "" && !sameFile(project, home) {
		scopes = append(scopes, scope{home, project})
	}
	for _, a := range agent.All {
		for _, s := range scopes {
			if wiring, ok := s.wiring(a); ok {
				wirings = append(wirings, wiring)
			}
		}
	}
	return withClaudeSettings(wirings, scopes)
}

// mark is in every command that runs an agent's hook, one written by hand too.
func mark(name agent.Name) string { return " hook --agent " + string(name) }

func (s scope) wiring(a *agent.Agent) (w Wiring, wired bool) {
	t := s.target(a)
	w = Wiring{Agent: a.Name, Project: s.project != "", File: t.File, Approval: t.Approval}
	l, err := s.launcher()
	if err != nil {
		return w, false
	}
	if a.Settings.Layout == agent.Scripts {
		wired = w.readScripts(t, l)
		return w, wired
	}
	text, _ := read(w.File) // what cannot be read wires nothing
	if a.Settings.Layout == agent.Plugin {
		w.argv = pluginCommand(text, a.Name)
		w.Command = strings.Join(w.argv, " ")
		w.standard = slices.Equal(w.argv, append([]string{l.program}, l.arguments(a.Name)...))
		return w, w.argv != nil
	}
	if !bytes.Contains(text, []byte(mark(a.Name))) {
		return w, false
	}
	d, err := parseDocument(source.New(w.File, text), a.Settings.Comments)
	if w.Problem = err; err == nil {
		w.readSettings(d, t, l)
	}
	return w, true
}

func (w *Wiring) readSettings(d *document, t target, l launcher) {
	for _, event := range t.Events {
		hook, ok := findHandler(d, t, event.Name, mark(t.Name))
		switch {
		case !ok && event.Subagent:
			w.Remark = fmt.Sprintf("%s has no hook for subagents; %s", w.File, w.mend())
		case !ok:
			w.Problem = fmt.Errorf("%s has no hook for %s; %s", w.File, event.Name, w.mend())
		case event.Moment == agent.BeforeTool && w.argv == nil:
			w.Command = commandOf(hook.handler)
			w.standard = w.Command == commandIn(l.handler(t.Agent, event))
			shell, _ := process.Shell() // without one, the probe says that sh is missing
			w.argv = []string{cmp.Or(shell, "sh"), "-c", w.Command}
			if runtime.GOOS == "windows" && !t.Settings.BashOnWindows {
				line := cmp.Or(textOf(find(hook.handler, "powershell")), w.Command)
				w.argv = []string{"powershell", "-NoProfile", "-Command", line}
			}
		}
	}
	for _, off := range t.Settings.Off {
		if textOf(find(&d.root, off.Keys...)) == off.Value {
			w.Problem = fmt.Errorf("%s switches all hooks off; remove that setting", w.File)
		}
	}
}

func (w *Wiring) readScripts(t target, l launcher) (wired bool) {
	for _, event := range t.Events {
		path, command, wanted := hookScript(t, l, event)
		text, _ := read(path)
		if !bytes.Contains(text, []byte(mark(t.Name))) {
			w.Problem = fmt.Errorf("%s has no hook for %s; %s", w.File, event.Name, w.mend())
			continue
		}
		if wired = true; event.Moment == agent.BeforeTool {
			w.Command, w.standard = command, bytes.Equal(unixLines(text), sealed(path, wanted))
			if w.argv = []string{path}; runtime.GOOS == "windows" {
				w.argv = []string{"powershell", "-NoProfile", "-File", path}
			}
		}
	}
	return wired
}

func (w Wiring) mend() string {
	if w.Project {
		return "run kelpie install --project --agent " + string(w.Agent)
	}
	return "run kelpie install --agent " + string(w.Agent)
}

// probeWord is the probe's command, rule and correction. No such program exists.
const probeWord = "kelpie-probe"

// Probe sends the agent's payload for a banned command through the installed
// hook command, in a throwaway project, and returns nil if the reply would stop
// it. A project's command runs only if it is kelpie's own, since a fresh clone
// could name anything there.
func (w Wiring) Probe(ctx context.Context) error {
	switch {
	case w.Problem != nil:
		return w.Problem
	case w.Project && !w.standard:
		const format = "%s has a hook command that kelpie did not write, so it was not tried; %s"
		return fmt.Errorf(format, w.File, w.mend())
	}
	dir, err := os.MkdirTemp("", probeWord)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	rule := fmt.Sprintf("{id: %[1]s, command: %[1]s, message: %[1]s}", probeWord)
	if err := disk.WritePrivate(filepath.Join(dir, ".kelpie", "rules", "probe.yml"), []byte(rule)); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	var stdout, stderr strings.Builder
	hook := exec.CommandContext(ctx, w.argv[0], w.argv[1:]...)
	hook.Dir, hook.Env, hook.WaitDelay = dir, append(os.Environ(), "XDG_STATE_HOME="+dir), time.Second
	sender := agent.Row(w.Agent)
	hook.Stdin, hook.Stdout, hook.Stderr = strings.NewReader(sender.Probe(dir, probeWord)), &stdout, &stderr
	err = hook.Run()
	out := agent.Output{Stdout: stdout.String(), Stderr: stderr.String(), Status: hook.ProcessState.ExitCode()}
	if sender.Denies(out, probeWord) {
		return nil
	}
	if err == nil {
		err = errors.New("it let a banned command through")
	}
	mend := w.mend()
	if w.Project {
		mend = "put kelpie on PATH"
	}
	if said := strings.TrimSpace(out.Stdout + out.Stderr); said != "" {
		err = fmt.Errorf("%w, saying %.300q", err, said)
	}
	return fmt.Errorf("the hook in %s does not work: %w; %s", w.File, err, mend)
}
