package agent

import (
	"strings"

	"kelpie/engine/toolcall"
)

// tools holds an agent's names for each kind of tool, parted by spaces.
type tools struct {
	shell                       string
	edit, appending, delete     string
	read, search, fetch, agents string
	plan                        string // keep its to-do list
	// harmless are those whose arguments only look like a command or an edit.
	harmless string
}

func (t *tools) kind(name string) (kind toolcall.Tool, known bool) {
	switch {
	case among(t.shell, name):
		return toolcall.Shell, true
	case among(t.edit, name), among(t.appending, name):
		return toolcall.Edit, true
	case among(t.delete, name):
		return toolcall.Delete, true
	case among(t.read, name):
		return toolcall.Read, true
	case among(t.search, name):
		return toolcall.Search, true
	case among(t.fetch, name):
		return toolcall.Fetch, true
	case among(t.agents, name):
		return toolcall.Agent, true
	}
	return toolcall.Other, among(t.harmless, name)
}

// kind also tries the other agents' names, which many take for their own tools.
func (a *Agent) kind(name string) (kind toolcall.Tool, known bool) {
	if strings.HasPrefix(name, "mcp__") {
		return toolcall.MCP, true
	}
	if kind, known = a.tools.kind(name); known {
		return kind, true
	}
	for _, other := range All {
		if kind, _ = other.tools.kind(name); kind != toolcall.Other {
			return kind, true
		}
	}
	return toolcall.Other, false
}

// KindOf returns the kind of a tool that some agent has named.
func KindOf(name string) toolcall.Tool {
	kind, _ := claudeCode.kind(name)
	return kind
}

// mcpNames says how an agent names an MCP tool, if not mcp__server__tool: a
// prefix, the server and a separator, and the tool. Without a separator, no server is named.
type mcpNames struct {
	prefix, separator string
	last              bool // the server's name may hold the separator, and the tool's does not
}

func mcpName(server, tool string) string { return "mcp__" + server + "__" + tool }

// standard returns the name as rules have it.
func (m mcpNames) standard(name string) string {
	rest, prefixed := strings.CutPrefix(name, m.prefix)
	if m == (mcpNames{}) || !prefixed || strings.HasPrefix(name, "mcp__") {
		return name
	}
	cut := strings.Cut
	if m.last {
		cut = strings.CutLast
	}
	if server, tool, found := cut(rest, m.separator); found {
		return mcpName(server, tool)
	}
	return name
}
