package shell

import "strings"

// An alias is followed as well as the command that it is named for, since the
// line does not tell whether its shell expands aliases.

// defineAliases notes what the shell's alias, git -c and git config define. The
// key of a git alias is "git NAME".
func (w *walker) defineAliases(r *reading) {
	for i, argument := range r.arguments {
		if argument.role != roleAlias && argument.role != roleSetting {
			continue
		}
		name, text, defines := strings.Cut(argument.words[0].Text, "=")
		if argument.role == roleSetting {
			if !defines && i+1 < len(r.arguments) && r.arguments[i+1].role == roleData {
				text = r.arguments[i+1].words[0].Text
			}
			if name, defines = strings.CutPrefix(strings.ToLower(name), "alias."); !defines || text == "" {
				continue
			}
			var isShell bool
			if text, isShell = strings.CutPrefix(text, "!"); !isShell {
				text = "git " + text
			}
			name = "git " + name
		}
		if defines {
			w.aliases[name] = text
		}
	}
}

// runAlias runs an alias, if the line has defined one of this name.
func (w *walker) runAlias(name string, arguments []Word) {
	text, defined := w.aliases[name]
	if !defined {
		return
	}
	delete(w.aliases, name) // it does not expand inside itself
	w.runScript(&Script{Text: text + " " + Form(arguments).String()})
	w.aliases[name] = text
}
