package agent

import (
	"strings"

	"github.com/tidwall/gjson"

	"kelpie/engine/shell"
	"kelpie/engine/toolcall"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// readCommand fills in the shell line of a call, and reports whether it has one.
func (u *use) readCommand(call *toolcall.Call, args object) bool {
	if workdir := args.text(keyWorkdir); workdir != "" {
		call.Dir = fspath.Real(absolute(call.Dir, workdir))
	}
	name := strings.ToLower(u.name)
	namedForIt := strings.Contains(name, "powershell") || strings.Contains(name, "pwsh")
	if namedForIt || onWindows && u.agent.onWindowsPowerShell {
		call.Dialect = toolcall.PowerShell
	}
	given := args.get(keyCommand)
	switch {
	case !u.input.IsObject():
		given = u.input
	case args.has("commands"):
		given = unquoted(given)
	case given.IsArray(): // a program and its arguments
		call.Command = commandLine(given.Array(), call.Dialect)
		return call.Command != ""
	}
	var lines []string
	for _, line := range given.Array() { // a lone value is a list of one
		holder := args
		if line.IsObject() {
			holder = args.inner(line)
			line = holder.get(keyCommand)
		}
		if line.Type != gjson.String {
			return false
		}
		if rest := unquoted(holder.get(keyArguments)).Array(); len(rest) > 0 {
			line.Str += " " + quoteAll(rest, call.Dialect)
		}
		lines = append(lines, line.Str)
	}
	call.Command = strings.Join(lines, "\n")
	if len(lines) > 1 && call.Dialect == toolcall.Bash { // each has a shell of its own
		call.Command = "(\n" + strings.Join(lines, "\n)\n(\n") + "\n)"
	}
	call.Writes = shellPatches(*call)
	return lines != nil
}

func commandLine(words []gjson.Result, dialect toolcall.Dialect) string {
	if dialect == toolcall.PowerShell && words != nil {
		return "& " + quoteAll(words, dialect)
	}
	return quoteAll(words, dialect)
}

func quoteAll(words []gjson.Result, dialect toolcall.Dialect) string {
	quote := `'\''`
	if dialect == toolcall.PowerShell {
		quote = "''"
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word.String(), "'", quote) + "'"
	}
	return strings.Join(quoted, " ")
}

// shellPatches finds the patches that a shell line hands to apply_patch, which
// Codex also offers as a program.
func shellPatches(call toolcall.Call) (writes []toolcall.Write) {
	if !strings.Contains(call.Command, beginPatch) {
		return nil
	}
	// The gate reports a line that is past a limit.
	for _, command := range shell.ParseCall(call, rules.DefaultLimits).Commands {
		if program := command.Names[0]; program != "apply_patch" && program != "applypatch" || command.Dir == "" {
			continue
		}
		patch := command.Stdin
		if len(command.Words) > 1 {
			patch = command.Words[1].Text
		}
		writes = append(writes, parsePatch(patch, command.Dir)...)
	}
	return writes
}
