package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/fileutil"
	"mvdan.cc/sh/v3/syntax"
)

// run records a program, and follows it into whatever it would run in turn.
// inputs are the commands that were substituted into its words.
func (w *walker) run(words []Word, inputs []*Command) *Command {
	cost := subjectCost + len(w.env) + len(inputs) + len(w.stdin.writers)
	for _, word := range words {
		cost += len(word.Text) + wordCost
	}
	if len(words) == 0 || !w.spend(cost) {
		return nil
	}
	row, names := w.findProgram(words[0])
	command := &Command{
		Names: names, Words: words, Env: w.env,
		Stdin: w.stdin.rest(), Inputs: slices.Concat(inputs, w.stdin.writers),
		Wrapper: w.wrapper, Script: w.script, Span: w.span, Pipeline: cmp.Or(w.pipeline, w.span),
	}
	w.line.Commands = append(w.line.Commands, command)
	if w.wrapper != nil {
		w.wrapper.Started = append(w.wrapper.Started, command)
	}
	if row == nil && words[0].Unknown {
		row = &computedProgram
	}
	r := read(command, cmp.Or(row, &unknownProgram))
	command.Effect, command.Dir = r.effect(), w.dir
	switch {
	case command.Help:
		w.stdout.partial = true
	case r.has(inShell):
		w.follow(r, inputs)
	default:
		w.subshell(func() {
			w.process++
			w.follow(r, inputs)
		})
	}
	w.activate(r)
	return command
}

// findProgram looks among the cmdlets too, if PowerShell itself starts the command.
func (w *walker) findProgram(word Word) (*program, []string) {
	name := programName(word)
	if !w.script.powerShell || w.wrapper != w.script.caller {
		return findProgram(name)
	}
	if row, names := findCmdlet(word.Text); row != nil {
		return row, names
	}
	if row, names := findProgram(strings.ToLower(name)); row != nil {
		return row, names
	}
	return nil, slices.Compact([]string{name, strings.ToLower(name)})
}

// programName drops the folder, a package's version and a Windows extension.
func programName(word Word) string {
	name := word.Text
	if strings.HasSuffix(strings.ToLower(word.Written), ".exe") && !word.Unknown && !strings.Contains(name, `\`) {
		name = word.Written // its backslashes are not escapes
	}
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	if fixed, variable, found := strings.Cut(name, "$"); found && word.Unknown {
		// By custom $PYTHON and $PYTHON_BIN hold python, and $SUDO holds sudo or
		// nothing. In pip$V, what is unknown is a version.
		guess := cmp.Or(fixed, strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(variable), "bin"), "_"))
		if row, _ := findProgram(guess); row != nil && (fixed == "" || row.traits&versioned != 0) {
			return guess
		}
	}
	if version := strings.IndexAny(name, "@=<>"); version > 0 {
		name = name[:version]
	}
	if extension := filepath.Ext(name); hasWord(".exe .cmd .bat", strings.ToLower(extension)) {
		return strings.ToLower(strings.TrimSuffix(name, extension))
	}
	return name
}

// follow acts on what a command's arguments mean.
func (w *walker) follow(r *reading, inputs []*Command) {
	command := r.command
	for _, argument := range r.arguments {
		if argument.role == roleDir {
			w.enter(argument.words[0])
		}
	}
	command.Dir = w.dir
	w.touchArguments(r)
	if r.has(queries) {
		w.query(r)
	} else if r.has(lists) {
		w.list(r)
	}
	if r.has(remote) {
		w.dir = ""
	}
	ran := false
	w.wrapper = command
	defer func() { w.wrapper = command.Wrapper }()
	w.defineAliases(r)
	if r.unknown != nil {
		w.runAlias(command.Names[0]+" "+r.unknown[0].Text, r.unknown[1:])
	}
	if r.has(runsPackages) {
		w.run(r.packageCommand(), inputs)
	} else if r.has(launches) {
		w.runText(r, r.launched())
	}
	for _, argument := range r.arguments {
		ran = w.runArgument(r, argument, inputs) || ran
	}
	switch {
	case ran:
	case r.has(feeds) && r.roleAt(0) == roleLine: // each line of input is a command
		w.feedJobs(r, nil, "")
	case r.has(readsScript) && !r.runsNothing():
		w.runStream(r, w.stdin)
	case w.isWrittenScript(command.Words[0], command.Wrapper == nil):
		w.variables.set(positional, command.Words[1:])
		w.runStream(r, w.open(command.Words[0]))
	case !w.builtin(command):
		w.stdout.partial = true
	}
}

// runArgument runs an argument that is a command or shell text, and reports
// whether it was one.
func (w *walker) runArgument(r *reading, argument argument, inputs []*Command) bool {
	words := argument.words
	switch argument.role {
	case roleCommand:
		if r.runs != "" {
			words = append([]Word{{Text: r.runs}}, words...)
		}
		at := slices.IndexFunc(words, func(word Word) bool { return word.Text == "--" })
		if at > 0 && r.has(dropsDashes) {
			words = slices.Concat(words[:at], words[at+1:])
		}
		if words = w.withoutSettings(words); r.has(feeds) {
			w.feed(words, r.marker())
		} else {
			w.run(words, inputs)
		}
	case roleLine:
		switch {
		case r.has(feeds):
			w.feedJobs(r, words, r.marker())
		case r.has(powerShell) && words[0].Text == "-":
			w.runStream(r, w.stdin)
		default:
			w.runText(r, join(words))
		}
	case roleEncoded:
		w.runText(r, decodeCommand(words[0]))
	case roleHook:
		w.subshell(func() { w.runText(r, words[0]) })
	case roleScript:
		w.variables.set("0", item(words, 1))
		w.variables.set(positional, words[min(2, len(words)):])
		w.runText(r, words[0])
	case roleSource:
		w.variables.set(positional, words[1:])
		w.runStream(r, w.open(words[0]))
		if words[0].content == nil && words[0].Text != "-" && !r.has(inShell) && !w.isWrittenScript(words[0], true) {
			w.run(words, inputs) // rules may name the script as a program
		}
	default:
		return false
	}
	return true
}

// packageCommand returns the words after "pnpm" or "yarn run", which may start a package's program.
func (r *reading) packageCommand() []Word {
	if operands := r.command.Operands; len(operands) > 1 && operands[0].is("run") {
		return r.command.Words[slices.Index(r.command.Words, operands[1].Word):]
	}
	return r.unknown
}

// activate sets what the script of a Python environment would, so that rules can tell that one is in use.
func (w *walker) activate(r *reading) {
	script := r.command.Words[0]
	if r.has(inShell) && r.roleAt(0) == roleSource && len(r.command.Operands) > 0 {
		script = r.command.Operands[0].Word
	} else if !w.script.powerShell {
		return
	}
	if hasWord("activate activate.ps1", strings.ToLower(programName(script))) {
		w.export("VIRTUAL_ENV=" + filepath.Dir(filepath.Dir(w.resolve(script.Text))))
	}
}

// withoutSettings takes in the NAME=value words that env and sudo accept.
func (w *walker) withoutSettings(words []Word) []Word {
	for ; len(words) > 0; words = words[1:] {
		if words[0].Text == unknownText && len(words) > 1 { // as in env $(cat .env) make
			continue
		}
		name, value, found := strings.Cut(words[0].Text, "=")
		if !found || !syntax.ValidName(name) || strings.HasPrefix(value, "=") {
			break
		}
		w.variables.set(name, []Word{{Text: value, Unknown: words[0].Unknown}})
		w.export(words[0].Text)
	}
	return words
}

// runText runs shell text on behalf of a command.
func (w *walker) runText(r *reading, text Word) {
	if text.Unknown {
		r.command.Effect = MayWrite
	}
	if text.Text != "" {
		w.runScript(&Script{Text: text.Text, powerShell: r.has(powerShell)})
	}
}

func (w *walker) runStream(r *reading, script *stream) {
	if script == w.stdin {
		w.stdin = &stream{}
	}
	w.stdout.partial = w.stdout.partial || script.partial
	w.runText(r, Word{Text: script.rest(), Unknown: script.partial})
}

// isWrittenScript reports whether the line made a shell script of this name.
// direct says that a shell starts it, and so would run any file without a #! line.
func (w *walker) isWrittenScript(name Word, direct bool) bool {
	if !strings.Contains(name.Text, "/") {
		return false
	}
	text, found := w.written[filepath.Clean(w.resolve(name.Text))]
	first, _, _ := strings.Cut(text, "\n")
	return found && w.spend(len(first)) && (strings.HasSuffix(name.Text, ".sh") ||
		fileutil.HasShebang([]byte(first)) || direct && !w.script.powerShell && !strings.HasPrefix(first, "#!"))
}
