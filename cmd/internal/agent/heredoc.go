package agent

import (
	"strings"

	"kelpie/engine/shell"
	"kelpie/engine/toolcall"
	"kelpie/rules"
)

// shellPatches finds the patches that a shell line hands to apply_patch, which
// Codex also offers as a program.
func shellPatches(line, dir string) (writes []toolcall.Write) {
	if !strings.Contains(line, "*** Begin Patch") {
		return nil
	}
	// The gate reports a line that is past a limit.
	for _, command := range shell.Parse(line, dir, rules.DefaultLimits).Commands {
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
