package order

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/command"
	"kelpie/engine/shell"
	"kelpie/engine/toolcall"
	"kelpie/engine/walk"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A deed is one thing that a call does.
type deed struct {
	verb rules.Verb
	// path is the file or, for a command, the folder that it runs in.
	path    string
	command *shell.Command
}

// is reports whether a deed is one of some steps of a rule, and what that captured.
func (d deed) is(rule *rules.Rule, steps rules.Steps) (name string, ok bool) {
	for _, step := range steps {
		if step.Verb != d.verb {
			continue
		}
		if d.command != nil {
			alone := shell.Line{Script: d.command.Script, Commands: []*shell.Command{d.command}}
			ok = command.Runs(&alone, step.Command) != nil
		}
		for _, pattern := range step.Paths {
			if name, ok = pattern.Capture(fspath.Relative(rule.Origin.Root, d.path)); ok {
				ok = fspath.Within(rule.Origin.Root, d.path)
				break
			}
		}
		if ok {
			return name, true
		}
	}
	return "", false
}

func (d deed) String(rule *rules.Rule) string {
	if d.command != nil {
		return d.command.String()
	} else if d.verb == rules.Edits {
		return "edit " + fspath.Relative(rule.Origin.Root, d.path)
	}
	return "read " + fspath.Relative(rule.Origin.Root, d.path)
}

// A call is a tool call's deeds in their order, and the rules of the places that it reaches.
type call struct {
	deeds []deed
	rules []*rules.Rule
}

// maxDeeds bounds the files that are listed below the folders of one call.
const maxDeeds = 20_000

func (c *Checker) read(ctx context.Context, made toolcall.Call, line *shell.Line) (read call) {
	read.rules = c.addRules(nil, made.Dir)
	touch := func(verb rules.Verb, path string) {
		path = fspath.Real(path)
		read.rules = c.addRules(read.rules, filepath.Dir(path))
		read.deeds = append(read.deeds, deed{verb: verb, path: path})
	}
	remove := func(path string) {
		touch(rules.Edits, path)
		if info, err := os.Lstat(path); read.rules == nil || err != nil || !info.IsDir() {
			return
		}
		path = fspath.Real(path)
		walk.Each(ctx, c.env.Project(path).Top, path, func(entry walk.Entry) bool {
			read.deeds = append(read.deeds, deed{verb: rules.Edits, path: entry.Path})
			return len(read.deeds) < maxDeeds
		})
	}
	for _, path := range made.Reads {
		if made.Tool == toolcall.Read {
			touch(rules.Reads, path)
		}
	}
	for _, write := range made.Writes {
		if touch(rules.Edits, write.Path); write.From != "" {
			touch(rules.Edits, write.From)
		}
	}
	if line == nil || !c.mayConcern(made, line) {
		return read
	}
	files := map[*shell.Command][]shell.File{}
	for _, file := range line.Files {
		files[file.Command] = append(files[file.Command], file)
	}
	hidden := hiddenOutputs(line)
	for _, program := range slices.Concat([]*shell.Command{nil}, line.Commands) { // a block's redirections come first
		for _, file := range files[program] {
			for _, path := range pathsOf(file) {
				switch {
				case file.Access == shell.Delete:
					remove(path)
				case file.Access == shell.Write || file.Access == shell.Append:
					touch(rules.Edits, path)
				case file.Access == shell.Read && program != nil && shows(program) && !hidden[program]:
					touch(rules.Reads, path)
				}
			}
		}
		if program != nil && program.Dir != "" {
			dir := realDir(program, made)
			read.rules = c.addRules(read.rules, dir)
			read.deeds = append(read.deeds, deed{rules.Runs, dir, program}, deed{rules.ReadsOutput, dir, program})
		}
	}
	return read
}

// mayConcern spares the projects that have no such rules the following of a line's links.
func (c *Checker) mayConcern(made toolcall.Call, line *shell.Line) bool {
	has := func(dir string) bool { return dir != "" && c.env.Project(dir).Of(rules.KindOrder) != nil }
	return has(made.Dir) ||
		slices.ContainsFunc(line.Commands, func(program *shell.Command) bool { return has(program.Dir) }) ||
		slices.ContainsFunc(line.Files, func(file shell.File) bool {
			return !file.Guessed && has(filepath.Dir(file.Path))
		})
}

func realDir(program *shell.Command, made toolcall.Call) string {
	if program.Dir == made.Dir {
		return made.Dir
	}
	return fspath.Real(program.Dir)
}

func pathsOf(file shell.File) []string {
	if file.Glob {
		if paths := shell.Expand(file.Path); paths != nil {
			return paths
		}
	}
	if file.Guessed && !fspath.Exists(file.Path) {
		return nil
	}
	return []string{file.Path}
}

// shows picks out the programs that print a file. One that counts or searches it does not show what it says.
func shows(program *shell.Command) bool {
	return isAny(program, "cat", "bat", "nl", "less", "more", "sed", "Get-Content")
}

func isAny(program *shell.Command, names ...string) bool {
	return slices.ContainsFunc(program.Names, func(name string) bool { return slices.Contains(names, name) })
}

// hiddenOutputs has the programs whose output goes to a file or another program, and so not to the agent.
func hiddenOutputs(line *shell.Line) map[*shell.Command]bool {
	hidden := map[*shell.Command]bool{}
	for _, program := range slices.Backward(line.Commands) {
		if !shows(program) && !isAny(program, "head", "tee") {
			for _, input := range program.Inputs {
				hidden[input] = true
			}
			continue
		}
		statement := program.Script.Text[program.Span.Start:program.Span.End]
		hidden[program] = hidden[program] || strings.Count(statement, ">") > strings.Count(statement, "2>")
		for _, input := range program.Inputs {
			hidden[input] = hidden[program]
		}
	}
	return hidden
}

// editsAfter reports whether what a call changes, of the files that make a rule's step due, is changed after a deed.
// Unless the line names the file, that is the work of the first other program that may write.
func (c call) editsAfter(index int, rule *rules.Rule) bool {
	step, writer := c.deeds[index].command, -1
	for i, d := range c.deeds {
		if _, named := d.is(rule, rule.Order.After); named && d.verb == rules.Edits && i > index {
			return true
		}
		mayWrite := d.command != nil && d.command.Effect != shell.ReadsOnly && !within(d.command, step) &&
			!within(step, d.command)
		if mayWrite && writer < 0 {
			writer = i
		}
	}
	return writer > index
}

// within reports whether a program is another, or was started by it.
func within(program, outer *shell.Command) bool {
	for ; program != nil; program = program.Wrapper {
		if program == outer {
			return true
		}
	}
	return false
}
