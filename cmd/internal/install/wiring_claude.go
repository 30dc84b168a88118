package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kelpie/cmd/internal/agent"
)

// withClaudeSettings adds what Claude Code's settings say apart from their
// hooks: that kelpie's plugin is enabled, or that no hook may run. scopes are
// weakest first, and a project's settings.local.json is stronger still.
func withClaudeSettings(wirings []Wiring, scopes []scope) []Wiring {
	t := targetOf(agent.ClaudeCode)
	var plugin *Wiring
	var silencer string
	for _, s := range scopes {
		files := []string{s.file(&t)}
		if s.project != "" {
			files = append(files, filepath.Join(s.project, ".claude", "settings.local.json"))
		}
		for _, file := range files {
			text, _ := read(file) // what cannot be read says nothing
			for name, enabled := range gjson.GetBytes(text, "enabledPlugins").Map() {
				if strings.HasPrefix(name, "kelpie@") {
					if plugin = nil; enabled.Bool() {
						plugin = &Wiring{Agent: t.name, Project: true, File: file, Approval: s.approval(&t), standard: true}
					}
				}
			}
			if off := gjson.GetBytes(text, "disableAllHooks"); off.Exists() {
				if silencer = ""; off.Bool() {
					silencer = file
				}
			}
		}
	}
	if plugin != nil { // like a project's hooks, it starts kelpie from PATH
		plugin.argv = []string{"kelpie", "hook", "--agent", string(t.name), "--from", "plugin"}
		plugin.Command = strings.Join(plugin.argv, " ")
		wirings = slices.Insert(wirings, 0, *plugin)
	}
	for i := range wirings {
		if wirings[i].Agent == t.name && silencer != "" {
			wirings[i].Problem = fmt.Errorf("%s switches all hooks off; remove disableAllHooks from it", silencer)
		}
	}
	return wirings
}
