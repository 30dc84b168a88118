package shell

import (
	"cmp"
	"slices"
	"strings"
)

// touchArguments records the files that a command's arguments name.
func (w *walker) touchArguments(r *reading) {
	command := r.command
	var sources, targets, filters []Word
	for _, argument := range slices.Concat(r.arguments, w.impliedArguments(r)) {
		words := argument.words
		if len(words) == 0 || r.has(hosts) && argument.role == roleTarget && hasHost(words[0].Text) {
			continue
		}
		word, file := words[0], File{Command: command}
		switch argument.role {
		case roleBranch, roleSwitch:
			command.Checkout = cmp.Or(command.Checkout, word.Text)
		case roleTarget:
			targets = append(targets, word)
		case roleFilter:
			filters = append(filters, word)
		case roleSweep:
			word = r.found(word)
		case roleKeyed:
			key, name, _ := strings.Cut(word.Text, "=")
			word.Text, argument.role = name, map[string]role{"if": roleRead, "of": roleWrite}[key]
		case roleData, roleRead, roleDelete:
			sources = append(sources, word)
		}
		var touches bool
		if file.Access, file.Guessed, touches = accessOf(argument.role); touches {
			if w.touch(word, file) && r.has(stores) && file.Access != MakeFolder {
				w.fill(&w.line.Files[len(w.line.Files)-1], w.content(r))
			}
		}
	}
	if len(targets) > 0 {
		w.copyInto(targets[len(targets)-1], sources, command)
	}
	for _, filter := range filters {
		w.touchFiltered(r, filter, sources)
	}
}

// impliedArguments returns the files that a command works on when it is given none.
func (w *walker) impliedArguments(r *reading) (implied []argument) {
	if len(r.command.Operands) > r.first {
		return nil
	}
	if r.has(lists) && r.roleAt(0) == roleSweep {
		r.command.Operands = append(r.command.Operands, Operand{Word: r.folders()[0]})
		return []argument{{roleSweep, r.folders()}}
	}
	if r.has(cmdlet) {
		for _, name := range w.stdin.found {
			implied = append(implied, argument{r.roleAt(0), []Word{name}})
			r.command.Operands = append(r.command.Operands, Operand{Word: name})
		}
	}
	return implied
}

// content returns what a program such as tee or Set-Content stores.
func (w *walker) content(r *reading) *stream {
	var lines []Word
	for _, argument := range r.arguments {
		if argument.role == roleContent {
			lines = append(lines, argument.words...)
		}
	}
	if lines == nil {
		return w.stdin
	}
	return streamOf(asLines(lines))
}

// hasHost tells HOST:PATH from a local path, which may start with a drive's letter.
func hasHost(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return strings.IndexByte(first, ':') > 1
}

func accessOf(r role) (access Access, guessed, touches bool) {
	switch r {
	case roleRead, roleSource, roleStatements, roleGuess:
		return Read, r == roleGuess, true
	case roleWrite, roleRestore, roleSwitch:
		return Write, r != roleWrite, true
	case roleAppend:
		return Append, false, true
	case roleMake:
		return MakeFolder, false, true
	case roleDelete, roleSweep:
		return Delete, false, true
	}
	return Read, false, false
}
