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
	"kelpie/engine/script"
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
	for _, name := range agent.Names {
		t := targetOf(name)
		for _, s := range scopes {
			if wiring, ok := s.wiring(&t); ok {
				wirings = append(wirings, wiring)
			}
		}
	}
	return withClaudeSettings(wirings, scopes)
}

func (s scope) wiring(t *target) (Wiring, bool) {
	w := Wiring{Agent: t.name, Project: s.project != "", File: s.file(t), Approval: s.approval(t)}
	text, unread := read(w.File)
	l, unknown := s.launcher()
	if unread != nil || unknown != nil {
		return w, false
	}
	if t.plugin != "" {
		w.argv = pluginCommand(text, t.name)
		w.Command = strings.Join(w.argv, " ")
		w.standard = slices.Equal(w.argv, append([]string{l.program}, l.arguments(t.name)...))
		return w, w.argv != nil
	}
	mark := " hook --agent " + string(t.name) // also in a hook written by hand
	if !bytes.Contains(text, []byte(mark)) {
		return w, false
	}
	d, err := parseDocument(source.New(w.File, text), t.comments)
	if err != nil {
		w.Problem = err
		return w, true
	}
	for _, point := range t.hooks {
		hook, ok := findHandler(d, point.event, mark)
		if !ok {
			w.Problem = fmt.Errorf("%s has no hook for %s; %s", w.File, point.event, w.mend())
		} else if point.moment == agent.BeforeTool {
			wanted := l.handler(t.name, point)
			w.Command = commandOf(hook.handler)
			w.standard = w.Command == cmp.Or(wanted.Command, wanted.Bash)
			shell, _ := script.Shell() // without one, the probe says that sh is missing
			w.argv = []string{cmp.Or(shell, "sh"), "-c", w.Command}
			if runtime.GOOS == "windows" && t.name != agent.ClaudeCode {
				w.argv = []string{"powershell", "-NoProfile", "-Command", cmp.Or(textOf(find(hook.handler, "powershell")), w.Command)}
			}
		}
	}
	if textOf(find(&d.root, "disableAllHooks")) == "true" || textOf(find(&d.root, "hooksConfig", "enabled")) == "false" {
		w.Problem = fmt.Errorf("%s switches all hooks off; remove that setting", w.File)
	}
	return w, true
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
		return fmt.Errorf("%s has a hook command that kelpie did not write, so it was not tried; %s", w.File, w.mend())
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
	hook.Stdin, hook.Stdout, hook.Stderr = strings.NewReader(agent.CommandPayload(w.Agent, dir, probeWord)), &stdout, &stderr
	err = hook.Run()
	if err == nil && strings.Contains(agent.Denial(w.Agent, stdout.String()), probeWord) {
		return nil
	}
	if err == nil {
		err = errors.New("it let a banned command through")
	}
	mend := w.mend()
	if w.Project {
		mend = "put kelpie on PATH"
	}
	if said := strings.TrimSpace(stdout.String() + stderr.String()); said != "" {
		err = fmt.Errorf("%w, saying %.300q", err, said)
	}
	return fmt.Errorf("the hook in %s does not work: %w; %s", w.File, err, mend)
}
