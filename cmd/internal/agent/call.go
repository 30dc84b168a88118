package agent

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"kelpie/engine/toolcall"
	"kelpie/rules/fspath"
)

// A use is a tool call in the agent's own words.
type use struct {
	agent      *Agent
	id, name   string
	input      gjson.Result
	failed     bool
	cutShort   bool   // the agent sent only the start of the input
	pathPrefix string // what the agent drops from the front of a path

	before gjson.Result // the file's old text, where the agent reports it
	made   bool         // the agent reports that the file is new
}

// onWindows is a variable so that tests can be there.
var onWindows = runtime.GOOS == "windows"

// call translates a use made in dir. Its error continues "the payload".
func (u *use) call(dir string) (toolcall.Call, error) {
	if strings.HasPrefix(u.input.Str, "{") { // some agents send the arguments as JSON inside a string
		u.input = gjson.Parse(u.input.Str)
	}
	args := object{u.input.Map(), &u.agent.keys}
	call := toolcall.Call{ID: u.id, Name: u.agent.mcp.standard(u.name), Dir: dir}
	kind, known := u.agent.kind(call.Name)
	if !known {
		kind = u.guessKind(args)
	}
	switch call.Tool = kind; kind {
	case toolcall.Shell:
		if !u.readCommand(&call, args) {
			return call, errors.New("holds no command")
		}
		if u.cutShort {
			return call, errors.New("holds only the start of a long command")
		}
	case toolcall.Edit, toolcall.Delete:
		if call.Writes = u.writes(args, dir, kind == toolcall.Delete); call.Writes != nil {
			break
		}
		if !known {
			return call, fmt.Errorf("holds a patch for the tool %.60q, in a form that kelpie does not know", u.name)
		}
		return call, errors.New("names no file")
	case toolcall.Read, toolcall.Search:
		call.Reads = u.reads(args, dir)
	case toolcall.MCP:
		if path := u.path(args); path != "" {
			call.Reads = []string{absolute(dir, path)}
		}
		if patch := u.patch(args); isPatch(patch) {
			call.Writes = parsePatch(patch, dir)
		} else if args.text(keyCommand) != "" {
			u.readCommand(&call, args)
		}
	default:
		if u.name == "" {
			return call, errors.New("names no tool")
		}
	}
	return call, nil
}

// guessKind goes by the arguments of a tool that no row names, so that a new tool is not a way past the rules.
func (u *use) guessKind(args object) toolcall.Tool {
	patch := u.patch(args)
	switch {
	case isPatch(patch),
		u.path(args) != "" &&
			(args.get(keyContent).Exists() || args.get(keyNew).Exists() || args.get(keyEdits).Exists()):
		return toolcall.Edit
	case args.text(keyCommand) != "", args.get(keyCommand).IsArray():
		return toolcall.Shell
	case strings.Contains(args.at("patch").Str+args.at("diff").Str, "\n"), strings.Contains(patch, "\n@@ "):
		return toolcall.Edit
	}
	return toolcall.Other
}

func (u *use) path(args object) string { return strings.TrimPrefix(args.text(keyPath), u.pathPrefix) }

// patch also takes off the wrapping that Droid leaves on when a model sends a patch as JSON.
func (u *use) patch(args object) string {
	patch := cmp.Or(u.input.Str, args.text(keyPatch))
	if wrapped := unquoted(gjson.Result{Str: patch}); wrapped.IsObject() {
		return args.inner(wrapped).text(keyPatch)
	}
	return patch
}

func (u *use) reads(args object, dir string) (reads []string) {
	paths := unquoted(args.get(keyPaths)).Array()
	if path := u.path(args); path != "" {
		paths = append(paths, gjson.Result{Str: path})
	} else if !u.input.IsObject() {
		paths = u.input.Array()
	}
	for _, item := range paths {
		if path := cmp.Or(item.Str, u.path(args.inner(item))); path != "" {
			reads = append(reads, absolute(dir, path))
		}
	}
	folders := slices.Clone(reads)
	if folders == nil {
		folders = []string{dir}
	}
	for _, filter := range args.get(keyFilter).Array() {
		if filter.Str != "" && !strings.HasPrefix(filter.Str, "!") {
			for _, folder := range folders {
				reads = append(reads, absolute(folder, filter.Str))
			}
		}
	}
	return reads
}

func (u *use) writes(args object, dir string, deletes bool) (writes []toolcall.Write) {
	if path := u.path(args); path != "" {
		write := toolcall.Write{Path: absolute(dir, path), Deleted: deletes}
		switch {
		case deletes || u.cutShort:
		case among(u.agent.tools.appending, u.name):
			write.Apply = func(present []byte) ([]byte, bool) { return appendText(args, present) }
		default:
			write.Apply = func(present []byte) ([]byte, bool) { return applyEdit(args, present) }
		}
		if write.HasBefore = u.made || u.before.Type == gjson.String; write.HasBefore && !u.made {
			write.Before = []byte(u.before.Str)
		}
		return []toolcall.Write{write}
	}
	for _, path := range args.get(keyPaths).Array() { // a call that names its files, and not their texts
		if path.Str != "" {
			writes = append(writes, toolcall.Write{Path: absolute(dir, path.Str), Deleted: deletes})
		}
	}
	// Each replacement of a list may name a file of its own.
	byPath := map[string][]object{}
	for _, item := range args.get(keyEdits).Array() {
		edit := args.inner(item)
		if u.path(edit) == "" {
			continue
		}
		path := absolute(dir, u.path(edit))
		if byPath[path] = append(byPath[path], edit); len(byPath[path]) == 1 {
			apply := func(present []byte) ([]byte, bool) { return applyEdits(byPath[path], present) }
			writes = append(writes, toolcall.Write{Path: path, Apply: apply})
		}
	}
	return append(writes, parsePatch(u.patch(args), dir)...)
}

// absolute resolves a path as the agents do. It follows no link, since a rule
// may name either end of one.
func absolute(dir, path string) string {
	if path = fspath.ExpandHome(path); filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + filepath.FromSlash(strings.TrimPrefix(path, "./"))
}
