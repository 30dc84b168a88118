// Package command tries a rule's conditions on the programs of a shell line.
// It knows no kind of rule, so command, tool and task rules all use it.
package command

import (
	"slices"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/shell"
	"kelpie/engine/source"
	"kelpie/rules"
)

// Runs returns the first program of a line that wanted picks out, or nil.
func Runs(line *shell.Line, wanted *rules.Command) *shell.Command {
	m := Matcher{Line: line, Rule: &rules.Rule{}}
	for _, command := range line.Commands {
		if m.Holds(wanted, command) {
			return command
		}
	}
	return nil
}

// A Matcher tries conditions on the programs of one line. It remembers what
// it learns of the line as a whole, which every program would ask again.
type Matcher struct {
	Line  *shell.Line
	Utils []*rules.Util
	// Imaginary is for a rule's test, which has no work tree to go by.
	Imaginary bool
	// OthersWork lists the files in which a command would commit or destroy what the conversation did not write.
	OthersWork func(*shell.Line, *shell.Command) ([]string, error)

	Rule   *rules.Rule      // being tried
	Worded *finding.Finding // its message and prompt, if a match filled them in
	Faults finding.Result

	branches       map[*shell.Command]string
	taken          map[*shell.Command]string
	fed            map[*shell.Command][]*shell.Command
	sent           map[*shell.Command][]string
	statementBytes int // read from files
	texts          map[textKey]bool
	bash           map[*rules.Structural]*bashRule
	statements     map[*shell.Script][]source.Span
}

type textKey struct {
	glob   rules.Glob
	script *shell.Script
	span   source.Span
}

// Holds reports whether c picks out command, which is one of the line's.
func (m *Matcher) Holds(c *rules.Command, command *shell.Command) bool {
	if command.Help && c.Script == nil {
		return false
	}
	return m.holds(c, spelling{command, command.Names, command.Operands, 0, m.Line.Dir}, true)
}

// holds tries c on one spelling of a command. Where none has been settled on, a condition that names
// words also tries the synonyms, and what lies within it goes by the one that fits.
func (m *Matcher) holds(c *rules.Command, s spelling, open bool) bool {
	if !open || c.Program == nil && c.Subcommand == nil {
		return m.fits(c, s, open)
	}
	if m.fits(c, s, c.Subcommand == nil) {
		return true
	}
	for _, synonym := range s.Synonyms {
		if s.names, s.operands = synonym.Names, synonym.Operands; m.fits(c, s, false) {
			return true
		}
	}
	return false
}

func (m *Matcher) fits(c *rules.Command, s spelling, open bool) bool {
	command := s.Command
	if c.Program != nil && !s.isProgram(c.Program) {
		return false
	}
	hasFlags := func(flags rules.Phrase) bool { return s.hasFlags(flags, c.Typed != nil && c.Subcommand == nil) }
	if worded := anyOrNone(c.Subcommand, s.take) && anyOrNone(c.Flags, hasFlags); !worded && !m.starts(c.Typed, s) {
		return false
	}
	inner := func(inner *rules.Command) bool { return m.holds(inner, s, open) }
	among := func(others []*shell.Command) func(*rules.Command) bool {
		return func(c *rules.Command) bool {
			return slices.ContainsFunc(others, func(other *shell.Command) bool { return m.Holds(c, other) })
		}
	}
	return anyOrNone(c.Args, s.hasArgs) &&
		(c.Env == nil || slices.ContainsFunc(command.Env, c.Env.Match)) &&
		(c.Variables == nil || slices.ContainsFunc(command.Variables(), c.Variables.Match)) &&
		anyOrNone(c.Text, func(glob rules.Glob) bool { return m.textHolds(glob, command) }) &&
		(c.Statements == nil || slices.ContainsFunc(m.statementsOf(command), c.Statements.Match)) &&
		(c.PipedFrom == nil || slices.ContainsFunc(c.PipedFrom, among(command.Inputs))) &&
		(c.PipedTo == nil || slices.ContainsFunc(c.PipedTo, among(m.readers(command)))) &&
		anyOrNone(c.Via, func(via *rules.Command) bool { return m.wraps(via, command) }) &&
		anyOrNone(c.Any, inner) && !slices.ContainsFunc(c.Except, inner) &&
		(c.Bash == nil || m.bashHolds(c.Bash, command)) &&
		(c.Branches == nil || m.branch(command) != "" && c.Branches.Match(m.branch(command))) &&
		(!c.OthersWork || m.takesOthersWork(command))
}

// starts tries a short form that goes on into the command that its program starts, as "sudo rm -rf" does.
func (m *Matcher) starts(words rules.Phrase, s spelling) bool {
	for _, started := range s.Started {
		for i := 1; i < len(words); i++ {
			if !rules.IsFlag(words[i]) && slices.ContainsFunc(started.Names, words[i].Match) &&
				m.Holds(rules.ShortForm(words[i:]), started) && m.fits(rules.ShortForm(words[:i]), s, false) {
				return true
			}
		}
	}
	return false
}

// readers returns the programs that a command feeds.
func (m *Matcher) readers(wanted *shell.Command) []*shell.Command {
	if m.fed == nil {
		m.fed = map[*shell.Command][]*shell.Command{}
		for _, command := range m.Line.Commands {
			for _, input := range command.Inputs {
				m.fed[input] = append(m.fed[input], command)
			}
		}
	}
	return m.fed[wanted]
}

func (m *Matcher) wraps(via *rules.Command, command *shell.Command) bool {
	for wrapper := command.Wrapper; wrapper != nil; wrapper = wrapper.Wrapper {
		if m.Holds(via, wrapper) {
			return true
		}
	}
	return false
}

// anyOrNone holds if one of the alternatives does, or if none is asked for.
func anyOrNone[T any](alternatives []T, holds func(T) bool) bool {
	return len(alternatives) == 0 || slices.ContainsFunc(alternatives, holds)
}

func (m *Matcher) textHolds(glob rules.Glob, command *shell.Command) bool {
	for _, form := range command.Forms() {
		text := form.Text()
		fed := func(statement shell.Word) bool { return glob.Match(text + " " + strings.TrimSpace(statement.Text)) }
		if glob.Match(text) || slices.ContainsFunc(command.Statements, fed) {
			return true
		}
	}
	if !strings.ContainsAny(glob.Pattern, "|;&<>`(") {
		return false
	}
	whole := source.Span{End: len(command.Script.Text)}
	return slices.ContainsFunc([]source.Span{command.Span, command.Pipeline, whole}, func(span source.Span) bool {
		key := textKey{glob, command.Script, span}
		matched, known := m.texts[key]
		if !known {
			matched = glob.Match(strings.TrimSpace(command.Script.Text[span.Start:span.End]))
			remember(&m.texts, key, matched)
		}
		return matched
	})
}

// remember adds to a map that most calls never need.
func remember[K comparable, V any](table *map[K]V, key K, value V) {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[key] = value
}
