// Package install wires kelpie into the agents' settings, and out again.
//
// Settings are the person's. Nothing outside kelpie's own entries changes by a
// byte, a file that does not parse is not touched, a second install changes
// nothing, and uninstall leaves what install found.
package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"kelpie/cmd/internal/agent"
	"kelpie/cmd/internal/skills"
	"kelpie/engine/disk"
	"kelpie/engine/source"
	"kelpie/rules/bounded"
)

// anySize lets settings be as large as their agent does.
const anySize = math.MaxInt32

// Options say what to change.
type Options struct {
	// Agents to wire. None means those that Detect finds or, with Remove, all.
	Agents []agent.Name
	// Project is the top folder of the project to wire; "" means user-wide.
	Project string
	Remove  bool
	DryRun  bool
}

// Detect lists the agents whose program is on PATH or whose folder exists.
func Detect() (names []agent.Name) {
	home, homeless := os.UserHomeDir()
	for _, a := range agent.All {
		folders := []string{scope{home: home}.userFolder(a)}
		if a.Settings.Folders != nil {
			folders = nil
			for _, folder := range a.Settings.Folders {
				folders = append(folders, filepath.Join(home, folder))
			}
		}
		if homeless == nil && slices.ContainsFunc(folders, exists) || slices.ContainsFunc(a.Settings.Programs, onPath) {
			names = append(names, a.Name)
		}
	}
	return names
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// An installer carries out one Run.
type installer struct {
	Options
	scope
	launcher launcher
	empties  *empties
	out      io.Writer

	visited map[string]bool // skills folders
	changes int
}

// Run installs or uninstalls, and tells the person what it did. One agent's
// fault does not keep it from the others.
func Run(options Options, out io.Writer) error {
	home, err := os.UserHomeDir()
	if err != nil && options.Project == "" {
		return fmt.Errorf("cannot find the agents' settings: %w", err)
	}
	if sameFile(options.Project, home) {
		return errors.New("a project's settings in your home folder would be your user-wide ones; " +
			"leave out --project, or run this in a project")
	}
	in := installer{Options: options, scope: scope{home, options.Project}, out: out}
	in.empties, in.visited = loadEmpties(), map[string]bool{}
	if in.launcher, err = in.scope.launcher(); err != nil {
		return err
	}
	if len(in.Agents) == 0 && in.Remove {
		for _, a := range agent.All {
			in.Agents = append(in.Agents, a.Name)
		}
	} else if len(in.Agents) == 0 {
		in.Agents = Detect()
	}
	if len(in.Agents) == 0 {
		return errors.New("found no coding agent on this machine; " +
			"name one with --agent, as `kelpie install --help` lists them")
	}
	var faults []error
	for _, name := range in.Agents {
		faults = append(faults, in.agent(in.target(agent.Row(name))))
	}
	if !in.DryRun {
		in.empties.save()
	}
	err = errors.Join(faults...)
	switch {
	case in.Remove && in.changes == 0 && err == nil:
		fmt.Fprintf(out, "Nothing to remove from the %s's settings.\n", in.launcher.from)
	case !in.Remove && in.Project != "" && !onPath("kelpie"):
		fmt.Fprintln(out, "A project's hooks start kelpie from PATH, and it is not on yours. Put it there.")
	}
	return err
}

func (in *installer) agent(t target) error {
	before := in.changes
	if err := in.hooks(t); err != nil {
		return fmt.Errorf("%w; the file was not changed", err)
	}
	if !in.Remove && in.changes == before {
		fmt.Fprintf(in.out, "%s: already installed in %s\n", t.Name, t.File)
	}
	wired := in.changes > before
	if err := in.skillsFor(t); err != nil {
		return err
	}
	if t.Approval != "" && wired && !in.Remove {
		fmt.Fprintf(in.out, "%s: %s\n", t.Name, t.Approval)
	}
	if in.Remove || in.DryRun {
		return nil
	}
	if wiring, _ := in.wiring(t.Agent); wiring.Problem != nil {
		fmt.Fprintf(in.out, "%s: %v\n", t.Name, wiring.Problem)
	}
	return nil
}

func (in *installer) hooks(t target) (err error) {
	switch {
	case t.Settings.Layout == agent.Plugin:
		return in.own(t, t.File, pluginText(t.Agent, in.launcher))
	case t.Settings.Layout == agent.Scripts:
		return in.scripts(t)
	case !in.Remove:
		return in.settings(t)
	}
	for _, each := range in.targets(t.Agent) { // the agent may have gone over to another since
		err = errors.Join(err, in.settings(each))
	}
	return err
}

// read returns nil for a file that does not exist.
func read(path string) ([]byte, error) {
	text, err := bounded.ReadFile(path, anySize, "")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func (in *installer) settings(t target) error {
	path := t.File
	old, err := read(path)
	if err != nil || in.Remove && !bytes.Contains(old, []byte(signature(t.Name))) {
		return err
	}
	d, err := parseDocument(source.New(path, old), t.Settings.Comments)
	if err != nil {
		return err
	}
	if in.DryRun {
		before := ownCommands(d, t)
		defer func() { in.showHooks(t, before, ownCommands(d, t)) }()
	}
	if !in.Remove {
		if old != nil && saysNothing(d, t) {
			in.empties.note(string(old), path)
		}
		if err := addHooks(d, t, in.launcher, in.empties); err != nil {
			return err
		}
		return in.change(t, path, old, d.bytes())
	}
	if err := removeHooks(d, t, in.empties); err != nil {
		return err
	}
	text := d.bytes()
	if original, noted := in.empties.take(path); saysNothing(d, t) {
		switch comments := !d.root.IsStandard(); {
		case noted && (!comments || sameButForSpace(original, string(text))):
			text = []byte(original)
		case !comments && !isLink(path):
			text = nil
		}
	}
	return in.change(t, path, old, text)
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

var errEdited = errors.New("it has been edited, or is not kelpie's")

// own writes or removes a file that is wholly kelpie's.
func (in *installer) own(t target, path string, text []byte) error {
	old, err := read(path)
	switch text = sealed(path, text); {
	case err != nil:
		return err
	case old != nil && !intact(path, old):
		return fmt.Errorf("%s: %w", path, errEdited)
	case in.Remove:
		text = nil
	case bytes.Equal(unixLines(old), text):
		return nil
	}
	return in.change(t, path, old, text)
}

// skillsFor keeps a shared skills folder for as long as any agent uses it.
func (in *installer) skillsFor(t target) error {
	folder := in.skills(t.Agent)
	stillUsed := func(other *agent.Agent) bool {
		_, wired := in.wiring(other)
		return wired && in.skills(other) == folder && !slices.Contains(in.Agents, other.Name)
	}
	if in.visited[folder] || in.Remove && slices.ContainsFunc(agent.All, stillUsed) {
		return nil
	}
	in.visited[folder] = true
	return eachSkill(skills.Files, func(name string, text []byte) error {
		err := in.own(t, filepath.Join(folder, name), text)
		if errors.Is(err, errEdited) {
			fmt.Fprintf(in.out, "%s: kept %v\n", t.Name, err)
			return nil
		}
		return err
	})
}

// change takes a file from old to text. nil stands for no file.
func (in *installer) change(t target, path string, old, text []byte) error {
	if bytes.Equal(old, text) && (old == nil) == (text == nil) {
		return nil
	}
	done, planned := "updated", "would update"
	if old == nil {
		done, planned = "wrote", "would write"
	} else if text == nil {
		done, planned = "removed", "would remove"
	}
	var err error
	switch {
	case in.DryRun:
		done = planned
	case text == nil:
		err = in.removeFile(path)
	default:
		in.noteEmptyFolder(filepath.Dir(path))
		err = disk.Root(in.project).Write(path, text)
	}
	if err != nil {
		return err
	}
	in.changes++
	fmt.Fprintf(in.out, "%s: %s %s\n", t.Name, done, path)
	return nil
}

// showHooks tells a dry run's changes. A diff would show the rest of their
// lines too, and settings may hold keys.
func (in *installer) showHooks(t target, before, after []string) {
	for i, event := range t.Events {
		if before[i] != after[i] && before[i] != "" {
			fmt.Fprintf(in.out, "  - %s: %s\n", event.Name, before[i])
		}
		if before[i] != after[i] && after[i] != "" {
			fmt.Fprintf(in.out, "  + %s: %s\n", event.Name, after[i])
		}
	}
}

// noteEmptyFolder looks at the nearest folder that exists, at or above folder.
func (in *installer) noteEmptyFolder(folder string) {
	names, err := os.ReadDir(folder)
	if parent := filepath.Dir(folder); errors.Is(err, fs.ErrNotExist) && parent != folder {
		in.noteEmptyFolder(parent)
	} else if err == nil && len(names) == 0 {
		in.empties.note("", folder)
	}
}

// removeFile also removes the folders that held nothing else.
func (in *installer) removeFile(path string) error {
	if err := disk.Root(in.project).Remove(path); err != nil {
		return err
	}
	top := cmp.Or(in.project, in.home)
	for folder := filepath.Dir(path); folder != top && !isLink(folder); folder = filepath.Dir(folder) {
		if names, err := os.ReadDir(folder); err != nil || len(names) > 0 {
			break
		}
		if _, noted := in.empties.take(folder); noted || os.Remove(folder) != nil {
			break
		}
	}
	return nil
}
