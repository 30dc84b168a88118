// Package shell works out which programs a shell line would run, with which
// arguments, and which files it would touch.
//
// A line is only ever text: nothing is run, and what only running could tell
// stays unknown. Every branch counts as taken. What the package knows of
// particular programs is in its tables. Its work is bounded by the line's
// length, and whatever it leaves unread is reported in Line.Unread.
package shell

import (
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/source"
	"kelpie/engine/toolcall"
	"kelpie/rules"
	"kelpie/rules/bounded"
)

// A Line is what one shell line would do.
type Line struct {
	Script *Script
	Dir    string // where it starts
	// Commands are in the order that they start, and include wrappers: a line
	// that runs "sudo git push" has both that and "git push".
	Commands []*Command
	Files    []File
	// Unread says why some or all of the line was not understood, or is nil.
	Unread error

	submitter *submitter // nil unless the line is read for Submissions
}

// A Script is the text of a line, or text that the line hands to a shell.
type Script struct {
	// Text is Bash, into which PowerShell has been rewritten.
	Text string

	powerShell bool
	caller     *Command // the program that was handed it
	cutPipes   []int    // where cutChain has put a semicolon for a pipe
}

// A Command is one run of a program.
type Command struct {
	// Names has the program's name without its folder, then its other names:
	// pip3.12, pip3, pip.
	Names    []string
	Words    []Word // the program as it was spelled, then its arguments
	Options  []Option
	Operands []Operand // subcommands first
	Env      []string  // NAME=value
	// Synonyms are the program's other ways to say what Operands do.
	Synonyms []Synonym
	// AnyOrder is set if its operands are targets, as make's are, and so have no order.
	AnyOrder bool
	// Dir is where it runs. It is empty on another machine or in a container.
	Dir string
	// Inputs feed it through a pipe or a substitution.
	Inputs []*Command
	// Wrapper is the program that starts it, or nil if the line's own shell does.
	Wrapper *Command
	// Started are the programs whose Wrapper it is.
	Started []*Command
	// Checkout is the branch that it switches to, unless that names a file.
	Checkout string
	// Help is set if it only prints its manual.
	Help bool
	// Stdin is as much of its input as the line spells out.
	Stdin string
	// Statements are what a database client would send, but for those in StatementFiles.
	Statements     []Word
	StatementFiles []string
	Effect         Effect

	Script *Script
	// Span is its statement in Script, and Pipeline the pipeline around that.
	Span, Pipeline source.Span
}

// A Word is an argument as the program would get it.
type Word struct {
	// Text has $NAME in place of each part that is unknown.
	Text    string
	Written string // the word of the script that gave it
	Unknown bool

	glob      bool    // the shell would expand it to file names
	deep      bool    // its last name is looked for in every folder below too
	variables string  // those of unknown value that it may show, each after a space
	content   *stream // what reading it gives, for <(...)
}

// A Synonym is a command as it could also have been typed: "docker rm" for "docker container rm".
type Synonym struct {
	Names    []string
	Operands []Operand
}

// An Option is one flag, taken out of its cluster.
type Option struct {
	Names []string // every spelling that the table knows
	Value string
	// Valued is set for an option that is known to need a value.
	Valued bool
	// Global marks an option before the subcommand, in a program whose
	// subcommands give the same letters other meanings.
	Global bool
}

// An Operand is an argument that is neither an option nor an option's value.
type Operand struct {
	Word
	Aliases []string // of a subcommand
	// Doubtful marks one that follows an unknown option, and may be its value.
	Doubtful bool
}

// A File is a path that a redirection or a plain argument names.
type File struct {
	// Path is absolute but not cleaned, since ".." may follow a link.
	Path    string
	Access  Access
	Command *Command // nil for the redirection of a block
	Glob    bool     // Path is a pattern that the shell would expand
	// Deep marks the pattern of a search, whose last name is looked for in every folder below too.
	Deep bool
	// Guessed marks an argument that is a file only if there is such a file.
	Guessed bool
	// Text is what is written, or added if Access is Append. It is nil unless
	// the line spells all of it out.
	Text *string
}

// An Access is what is done to a file.
type Access int

// The kinds of access. Those after Read change something.
const (
	Read Access = iota
	Write
	Append
	MakeFolder
	Delete // with all that is below it
)

// An Effect is what a program does to the work tree. Git's index and refs do
// not count, nor does what a wrapper's command does.
type Effect int

// The effects.
const (
	MayWrite Effect = iota
	ReadsOnly
	Imports // code that others wrote, as git checkout, pull and stash do
)

// Parse reads a line of Bash that would start in the absolute folder dir.
func Parse(text, dir string, limits rules.Limits) *Line {
	return ParseCall(toolcall.Call{Command: text, Dir: dir}, limits)
}

// ParseCall reads a call's line in its own dialect.
func ParseCall(call toolcall.Call, limits rules.Limits) *Line { return parseCall(call, limits, nil) }

func parseCall(call toolcall.Call, limits rules.Limits, texts *submitter) *Line {
	text, dir := strings.TrimPrefix(call.Command, source.BOM), call.Dir
	line := &Line{
		Dir: dir, Script: &Script{Text: text, powerShell: call.Dialect == toolcall.PowerShell}, submitter: texts,
	}
	if len(text) > limits.ShellLine {
		line.Script.Text, line.Unread = "", bounded.TooLarge(limits.ShellLine, "limits.shellLine")
		return line
	}
	budget := baseBudget + budgetPerByte*len(text)
	w := &walker{line: line, maxDepth: limits.ShellDepth, budget: budget, reserve: budget / 2}
	w.variables.values, w.aliases, w.written = map[string][]binding{}, map[string]string{}, map[string]string{}
	w.dir, w.stdin, w.stdout = dir, &stream{partial: true}, &stream{}
	defer func() {
		if fault := recover(); fault != nil {
			line.Unread = fmt.Errorf("internal error: %v", fault)
		}
	}()
	w.runScript(line.Script)
	for _, file := range line.Files {
		if file.changes() && file.Command != nil && file.Command.Effect == ReadsOnly {
			file.Command.Effect = MayWrite
		}
	}
	return line
}

// ReadOnly reports whether the line is known to leave the work tree alone.
func (l *Line) ReadOnly() bool { return !l.Imports() && !l.Writes() }

// Imports reports whether the line brings in code that others wrote.
func (l *Line) Imports() bool {
	return slices.ContainsFunc(l.Commands, func(c *Command) bool { return c.Effect == Imports })
}

// Writes reports whether the line may change files other than by importing.
func (l *Line) Writes() bool {
	return l.Unread != nil ||
		slices.ContainsFunc(l.Commands, func(c *Command) bool { return c.Effect == MayWrite }) ||
		slices.ContainsFunc(l.Files, File.changes)
}

func (f File) changes() bool { return f.Access != Read && !f.Guessed }

// Variables returns the names of those whose values the line does not know, and the command's words may show.
func (c *Command) Variables() (names []string) {
	for _, word := range c.Words {
		names = append(names, strings.Fields(word.variables)...)
	}
	return names
}
