package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/cmd/internal/agent"
	"kelpie/engine/source"
)

// withClaudeSettings adds what Claude Code's settings say apart from their
// hooks: that kelpie's plugin is enabled, or that no hook may run. scopes are
// weakest first, and a project's settings.local.json is stronger still.
func withClaudeSettings(wirings []Wiring, scopes []scope) []Wiring {
	var plugin *Wiring
	var silencer string
	for _, s := range scopes {
		t := s.target(agent.Row(agent.ClaudeCode))
		files := []string{t.File}
		if s.project != "" {
			files = append(files, filepath.Join(s.project, ".claude", "settings.local.json"))
		}
		for _, file := range files {
			text, _ := read(file)
			d, err := parseDocument(source.New(file, text), false)
			if err != nil { // Claude Code skips it too
				continue
			}
			for _, enabled := range entries(find(&d.root, "enabledPlugins")) {
				if !strings.HasPrefix(enabled.key, "kelpie@") {
					continue
				}
				if plugin = nil; textOf(enabled.value) == "true" {
					plugin = &Wiring{Agent: t.Name, Project: true, File: file, Approval: t.Approval, standard: true}
				}
			}
			if off := find(&d.root, "disableAllHooks"); off != nil {
				if silencer = ""; textOf(off) == "true" {
					silencer = file
				}
			}
		}
	}
	if plugin != nil { // like a project's hooks, it starts kelpie from PATH
		plugin.argv = []string{"kelpie", "hook", "--agent", string(plugin.Agent), "--from", "plugin"}
		plugin.Command = strings.Join(plugin.argv, " ")
		wirings = slices.Insert(wirings, 0, *plugin)
	}
	for i := range wirings {
		if wirings[i].Agent == agent.ClaudeCode && silencer != "" {
			wirings[i].Problem = fmt.Errorf("%s switches all hooks off; remove disableAllHooks from it", silencer)
		}
	}
	return wirings
}
