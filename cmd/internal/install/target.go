package install

import (
	"bytes"
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"

	"kelpie/cmd/internal/agent"
	"kelpie/engine/source"
)

// A scope is whose settings are meant: the user's, or a project's.
type scope struct {
	home    string
	project string // the project's top folder, or "" for the user's settings
}

// A target is an agent, and one place in a scope where its hooks may be.
type target struct {
	*agent.Agent
	agent.Place // whose File is absolute
}

// userFolder is where the agent keeps the user's settings.
func (s scope) userFolder(a *agent.Agent) string {
	if moved := os.Getenv(a.Settings.Moved); moved != "" {
		return moved
	}
	if parent := os.Getenv(a.Settings.MovedParent); parent != "" {
		return filepath.Join(parent, path.Base(a.Settings.Home))
	}
	return filepath.Join(s.home, a.Settings.Home)
}

// targets lists the places that the agent tries, in its order.
func (s scope) targets(a *agent.Agent) []target {
	first, folder := a.Settings.Project, s.project
	if s.project == "" {
		first, folder = a.Settings.User, s.userFolder(a)
	}
	first.File = filepath.Join(folder, first.File)
	targets := []target{{a, first}}
	for _, other := range a.Settings.Instead {
		other.File, other.Approval = filepath.Join(filepath.Dir(first.File), other.File), first.Approval
		targets = append(targets, target{a, other})
	}
	return targets
}

// target is the place whose hooks the agent runs, or else the first.
func (s scope) target(a *agent.Agent) target {
	targets := s.targets(a)
	return targets[max(0, slices.IndexFunc(targets, target.inUse))]
}

// inUse reports whether the file is one of hooks alone, or else has some.
func (t target) inUse() bool {
	text, _ := read(t.File) // the caller reports one that cannot be read
	if text == nil || t.Bare {
		return text != nil
	}
	d, err := parseDocument(source.New(t.File, text), t.Settings.Comments)
	if err != nil {
		return bytes.Contains(text, []byte(`"hooks"`))
	}
	return len(entries(find(&d.root, "hooks"))) > 0
}

// listKeys lead to the list that holds an event's hooks.
func (t target) listKeys(event string) []string {
	switch {
	case t.Settings.Layout == agent.Listed:
		return []string{"hooks"}
	case t.Bare:
		return []string{event}
	}
	return []string{"hooks", event}
}

// skills is where the agent finds skills. Most share one folder.
func (s scope) skills(a *agent.Agent) string {
	switch {
	case a.Settings.Skills == "":
		return filepath.Join(cmp.Or(s.project, s.home), ".agents", "skills")
	case s.project == "":
		return filepath.Join(s.userFolder(a), "skills")
	}
	return filepath.Join(s.project, a.Settings.Skills)
}
