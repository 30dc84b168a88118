package rules

import "slices"

// A Command picks out programs that a shell line would run. It holds for a
// program when each part that is set does; a part's items are alternatives.
type Command struct {
	Program    Globs    // without its folder
	Subcommand []Phrase // the leading operands, in order
	Flags      []Phrase // in any order; --name=value tests the value too
	Args       []Phrase // operands, in any order
	Env        Globs    // NAME=value, as set in front of the program
	// Text is tried on the program and its arguments joined by spaces or, if
	// it holds a shell operator, on the pipeline and the line around them.
	Text Globs
	// Bash is an ast-grep rule, tried on the line and on the program alone.
	Bash      *Structural
	Branches  Globs      // checked out where the program runs
	PipedFrom []*Command // what feeds it through a pipe or a substitution
	Via       []*Command // a wrapper, at any remove, that starts it
	Any       []*Command
	Except    []*Command
	// OthersWork asks that it would commit or destroy work that is not the conversation's.
	OthersWork bool
	// Script has the last word on a line that the other parts pick out. Only
	// the body of a rule has one.
	Script *Script
}

// AsksWhose reports whether any part of the command, which may be nil, has OthersWork.
func (c *Command) AsksWhose() bool {
	asks := func(parts []*Command) bool { return slices.ContainsFunc(parts, (*Command).AsksWhose) }
	return c != nil && (c.OthersWork || asks(c.Any) || asks(c.Except) || asks(c.Via) || asks(c.PipedFrom))
}

// A Phrase is a run of words that must all be there. A word has alternatives.
type Phrase []Globs
