package rules

import (
	"slices"
	"strings"
)

// A Command picks out programs that a shell line would run. It holds for a
// program when each part that is set does; a part's items are alternatives.
type Command struct {
	Program    Globs    // without its folder, unless the glob has one
	Subcommand []Phrase // the leading operands, in order
	// Flags come in any order, and --name=value tests the value too. A word
	// between them is the value of a flag that needs one, or else an operand.
	Flags []Phrase
	Args  []Phrase // operands, in any order
	Env   Globs    // NAME=value, as set in front of the program
	// Text is tried on the program and its arguments joined by spaces or, if
	// it holds a shell operator, on the pipeline and the line around them.
	Text Globs
	// Variables are those from outside the line whose values its words show.
	Variables Globs
	// Statements are tried on each that a database client would send, in lower case.
	Statements Globs
	// Bash is an ast-grep rule, tried on the line and on the program alone.
	Bash      *Structural
	Branches  Globs      // checked out where the program runs
	PipedFrom []*Command // what feeds it through a pipe or a substitution
	PipedTo   []*Command // what it feeds in those ways
	Via       []*Command // a wrapper, at any remove, that starts it
	Any       []*Command
	Except    []*Command
	// OthersWork asks that it would commit or destroy work that is not the conversation's.
	OthersWork bool
	// Script has the last word on a line that the other parts pick out. Only
	// the body of a rule has one.
	Script *Script

	// Typed has the words of a short form, and Place says where they stand.
	Typed Phrase
	Place Place
}

// AsksWhose reports whether any part of the command, which may be nil, has OthersWork.
func (c *Command) AsksWhose() bool {
	asks := func(parts []*Command) bool { return slices.ContainsFunc(parts, (*Command).AsksWhose) }
	return c != nil &&
		(c.OthersWork || asks(c.Any) || asks(c.Except) || asks(c.Via) || asks(c.PipedFrom) || asks(c.PipedTo))
}

// A Phrase is a run of words that must all be there. A word has alternatives.
type Phrase []Globs

// ShortForm sorts the words of a command as it is typed: settings, the program,
// its subcommand up to the first flag, then flags and arguments.
func ShortForm(words Phrase) *Command {
	if len(words) > 1 && strings.Contains(words[0][0].Pattern, "=") {
		return &Command{Env: words[0], Any: []*Command{ShortForm(words[1:])}}
	}
	command, subcommand := &Command{Program: words[0], Typed: words}, words[1:]
	if first := slices.IndexFunc(subcommand, IsFlag); first >= 0 {
		subcommand, command.Flags = subcommand[:first], []Phrase{subcommand[first:]}
	}
	if len(subcommand) > 0 {
		command.Subcommand = []Phrase{subcommand}
	}
	return command
}

// IsFlag reports whether a word of a phrase starts with a dash.
func IsFlag(word Globs) bool { return len(word[0].Pattern) > 1 && word[0].Pattern[0] == '-' }
