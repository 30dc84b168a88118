package agent

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kelpie/engine/toolcall"
	"kelpie/rules/fspath"
)

// A use is a tool call in the agent's own words. The agents' names for tools
// and arguments never clash, so one table reads them all.
type use struct {
	id, name   string
	input      gjson.Result
	failed     bool
	pathPrefix string // what the agent drops from the front of a path

	before gjson.Result // the file's old text, where the agent reports it
	made   bool         // the agent reports that the file is new
}

// KindOf returns the kind of a tool that an agent has named.
func KindOf(name string) toolcall.Tool {
	if strings.HasPrefix(name, "mcp__") {
		return toolcall.MCP
	}
	switch strings.ToLower(name) {
	case "bash", "shell", "run_shell_command", "powershell", "monitor":
		return toolcall.Shell
	case "write", "write_file", "create", "edit", "multiedit", "replace", "strreplace", "notebookedit", "apply_patch", "patch":
		return toolcall.Edit
	case "delete":
		return toolcall.Delete
	case "read", "read_file", "read_many_files", "view", "view_image":
		return toolcall.Read
	case "grep", "grep_search", "search_file_content", "rg", "glob", "find", "ls", "list", "list_directory":
		return toolcall.Search
	case "webfetch", "web_fetch", "websearch", "web_search", "google_web_search":
		return toolcall.Fetch
	case "agent", "task", "subagent", "spawn_agent", "invoke_agent":
		return toolcall.Agent
	}
	return toolcall.Other
}

func mcpName(server, tool string) string { return "mcp__" + server + "__" + tool }

// call translates a use made in dir. Its error continues "the payload".
func (u *use) call(dir string) (toolcall.Call, error) {
	call := toolcall.Call{ID: u.id, Tool: KindOf(u.name), Name: u.name, Dir: dir}
	args := object(u.input.Map())
	path := strings.TrimPrefix(args.text("file_path", "filePath", "notebook_path", "path"), u.pathPrefix)
	switch call.Tool {
	case toolcall.Shell:
		if u.name == "Monitor" && !args["command"].Exists() { // it watches a socket instead
			call.Tool = toolcall.Other
			break
		}
		if args["command"].Type != gjson.String {
			return call, errors.New("holds no command")
		}
		if workdir := args.text("workdir", "dir_path", "working_directory", "cwd"); workdir != "" {
			call.Dir = fspath.Real(absolute(dir, workdir))
		}
		call.Command = args.text("command")
		if strings.EqualFold(u.name, "powershell") {
			call.Dialect = toolcall.PowerShell
		}
		call.Writes = shellPatches(call.Command, call.Dir)
	case toolcall.Edit, toolcall.Delete:
		if path != "" {
			call.Writes = []toolcall.Write{u.write(absolute(dir, path), args)}
		} else {
			call.Writes = parsePatch(cmp.Or(u.input.Str, args.text("command", "patchText", "input")), dir)
		}
		if len(call.Writes) == 0 {
			return call, errors.New("names no file")
		}
	case toolcall.Read, toolcall.Search, toolcall.MCP:
		if path = cmp.Or(path, args.text("dir_path")); path != "" {
			dir = absolute(dir, path)
			call.Reads = []string{dir}
		}
		if call.Tool == toolcall.MCP {
			break
		}
		// These narrow a search, or a reading of many files, to some names.
		for _, name := range slices.Concat(args["include"].Array(), args["glob"].Array()) {
			if !strings.HasPrefix(name.Str, "!") {
				call.Reads = append(call.Reads, absolute(dir, name.Str))
			}
		}
	default:
		if u.name == "" {
			return call, errors.New("names no tool")
		}
	}
	return call, nil
}

// write describes a call that touches one file.
func (u *use) write(path string, args object) toolcall.Write {
	write := toolcall.Write{Path: path, Deleted: KindOf(u.name) == toolcall.Delete}
	if !write.Deleted {
		write.Apply = func(present []byte) ([]byte, bool) { return applyEdit(args, present) }
	}
	write.HasBefore = u.made || u.before.Type == gjson.String
	if write.HasBefore && !u.made {
		write.Before = []byte(u.before.Str)
	}
	return write
}

// absolute resolves a path as the agents do. It follows no link, since a rule
// may name either end of one.
func absolute(dir, path string) string {
	if path = fspath.ExpandHome(path); filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + filepath.FromSlash(strings.TrimPrefix(path, "./"))
}
