package gate

import (
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/toolcall"
	"kelpie/rules/fspath"
)

// ParseCall reads a call as a tool rule's test writes it: a tool, then a path
// or, after "shell" or "powershell", a line. dir is where the call is made.
func ParseCall(text, dir string) toolcall.Call {
	name, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	call := toolcall.Call{Tool: toolcall.Tool(name), Name: name, Dir: dir}
	if name == writeVerb {
		call.Tool = toolcall.Edit
	} else if strings.EqualFold(name, string(toolcall.PowerShell)) {
		call.Tool, call.Dialect = toolcall.Shell, toolcall.PowerShell
	}
	path := filepath.FromSlash(fspath.ExpandHome(rest))
	if !filepath.IsAbs(path) {
		path = dir + string(filepath.Separator) + path
	}
	known := []toolcall.Tool{toolcall.Read, toolcall.Search, toolcall.Fetch, toolcall.Agent}
	switch {
	case call.Tool == toolcall.Shell:
		call.Command = rest
		return call
	case call.Tool == toolcall.Edit || call.Tool == toolcall.Delete:
		if rest != "" {
			call.Writes = []toolcall.Write{{Path: path, Deleted: call.Tool == toolcall.Delete}}
		}
		return call
	case strings.HasPrefix(name, "mcp"):
		call.Tool = toolcall.MCP
	case !slices.Contains(known, call.Tool):
		call.Tool = toolcall.Other
	}
	if rest != "" {
		call.Reads = []string{path}
	}
	return call
}
