package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// builtin acts out the few programs that change the shell's state, or whose
// output the line spells out. It reports whether that output is all known.
func (w *walker) builtin(command *Command) bool {
	if w.line.submitter != nil {
		w.line.submitter.note(w, command)
	}
	arguments := command.Words[1:]
	operands := make([]Word, len(command.Operands))
	for i, operand := range command.Operands {
		operands[i] = operand.Word
	}
	name := command.Names[0]
	if w.script.powerShell {
		name = command.Names[len(command.Names)-1]
	}
	switch name {
	case "cd", "pushd", "popd":
		w.changeFolder(name, operands)
	case "read":
		w.readLine(command.Options, operands)
	case "unset", "mapfile":
		for _, name := range operands {
			if w.variables.set(name.Text, nil); arguments[0].Text == "-f" {
				w.variables.set(functionName(name.Text), nil)
			}
		}
	case "unalias":
		for _, name := range operands {
			delete(w.aliases, name.Text)
		}
	case "set":
		if len(arguments) > 0 && arguments[0].Text == "--" {
			w.variables.set(positional, arguments[1:])
		}
	case "shift":
		count, _ := strconv.Atoi(join(operands).Text)
		if values := w.lookup(positional); max(count, 1) <= len(values) {
			w.variables.set(positional, values[max(count, 1):])
		}
	case "echo":
		if w.script.powerShell {
			w.print(asLines(operands))
		} else {
			w.echo(arguments)
		}
	case "Join-Path":
		w.print(joinWith("/", operands))
	case "printf":
		w.printf(operands)
	case "cat":
		if len(operands) == 0 {
			w.copyOut(w.stdin)
		}
		for _, name := range operands {
			w.copyOut(w.open(name))
		}
		return len(command.Options) == 0
	case "tee":
		w.copyOut(w.stdin)
	case "pwd":
		w.print(Word{Text: w.dir + "\n", Unknown: w.dir == ""})
	case "mktemp": // with no template, it names a new place outside the project
		if len(arguments) > 1 || len(arguments) == 1 && arguments[0].Text != "-d" {
			return false
		}
		w.print(Word{Text: filepath.Join(os.TempDir(), "tmp."+strconv.Itoa(len(w.line.Commands))) + "\n"})
	case "which", "command", "type": // the name will do for the path
		w.print(Word{Text: unknownText + "/" + join(operands).Text + "\n"})
		return len(operands) == 1
	default:
		return hasWord("true false", command.Names[0]) || command.Names[0] == ":"
	}
	return true
}

// readLine gives each variable a field of the next line, and the last the rest.
// With -d, the line ends elsewhere.
func (w *walker) readLine(options []Option, names []Word) {
	rest, end := w.stdin.rest(), "\n"
	option := slices.IndexFunc(options, func(option Option) bool { return option.Names[0] == "-d" })
	if option >= 0 {
		end = cmp.Or(options[option].Value, "\x00")
	}
	line, after, known := strings.Cut(rest, end)
	if known = w.spend(len(line)) && (known || rest != "" && !w.stdin.partial); known {
		w.stdin.taken += len(rest) - len(after)
	}
	for i, name := range names {
		field := strings.TrimSpace(line)
		if i < len(names)-1 {
			field, line, _ = strings.Cut(field, " ")
		}
		if w.variables.set(name.Text, nil); known {
			w.variables.set(name.Text, []Word{{Text: field, Unknown: w.stdin.partial}})
		}
	}
}

func (w *walker) changeFolder(program string, operands []Word) {
	const stack = "DIRSTACK"
	pushed := w.lookup(stack)
	switch {
	case program == "popd":
		operands = item(pushed, 0)
		w.variables.set(stack, pushed[len(operands):])
	case program == "pushd" && w.spend(len(pushed)):
		w.variables.set(stack, slices.Concat([]Word{{Text: w.dir}}, pushed))
	case len(operands) == 0:
		operands = w.lookup("HOME")
	case operands[0].Text == "-":
		operands = w.lookup("OLDPWD")
	}
	if len(operands) > 0 {
		w.enter(operands[0])
	}
}

func (w *walker) print(text Word) {
	if w.spend(len(text.Text)) {
		w.stdout.text.WriteString(text.Text)
	}
	w.stdout.partial = w.stdout.partial || text.Unknown
}

func (w *walker) copyOut(input *stream) {
	w.print(Word{Text: input.rest(), Unknown: input.partial})
	if w.spend(len(input.files)) {
		w.stdout.files = append(w.stdout.files, input.files...)
	}
}

func asLines(words []Word) Word { return joinWith("\n", append(slices.Clip(words), Word{})) }

func (w *walker) echo(arguments []Word) {
	var flags strings.Builder
	for len(arguments) > 0 && hasWord("-n -e -E -ne -en", arguments[0].Text) {
		flags.WriteString(arguments[0].Text)
		arguments = arguments[1:]
	}
	text := join(arguments)
	if strings.Contains(flags.String(), "e") {
		text.Text = unescape(text.Text)
	}
	if !strings.Contains(flags.String(), "n") {
		text.Text += "\n"
	}
	w.print(text)
}

// printf knows %s and %%. Any other verb prints its value and leaves a doubt.
func (w *walker) printf(operands []Word) {
	if len(operands) == 0 {
		return
	}
	format, values := unescape(operands[0].Text), operands[1:]
	for used := true; used && w.spend(len(format)); used = used && len(values) > 0 {
		used = false
		for rest := format; rest != ""; {
			plain, verb, _ := strings.Cut(rest, "%")
			unknownVerb := verb != "" && verb[0] != 's' && verb[0] != '%'
			w.print(Word{Text: plain, Unknown: operands[0].Unknown || unknownVerb})
			if rest = verb[min(1, len(verb)):]; strings.HasPrefix(verb, "%") {
				w.print(Word{Text: "%"})
			} else if verb != "" && len(values) > 0 {
				w.print(values[0])
				values, used = values[1:], true
			}
		}
	}
}
