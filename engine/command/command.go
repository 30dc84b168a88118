// Package command tries a rule's conditions on the programs of a shell line.
// It knows no kind of rule, so command, tool and task rules all use it.
package command

import (
	"path"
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

	branches   map[*shell.Command]string
	taken      map[*shell.Command]string
	texts      map[textKey]bool
	bash       map[*rules.Structural]*bashRule
	statements map[*shell.Script][]source.Span
}

type textKey struct {
	glob   rules.Glob
	script *shell.Script
	span   source.Span
}

// Holds reports whether c picks out command, which is one of the line's.
func (m *Matcher) Holds(c *rules.Command, command *shell.Command) bool { return m.holds(c, command, 0) }

// holds is Holds where an enclosing condition has taken
// the first few operands for its subcommand.
func (m *Matcher) holds(c *rules.Command, command *shell.Command, taken int) bool {
	if command.Help && c.Script == nil || c.Program != nil && !slices.ContainsFunc(command.Names, c.Program.Match) {
		return false
	}
	if !anyOrNone(c.Subcommand, func(words rules.Phrase) bool {
		taken = leading(words, command.Operands)
		return taken > 0
	}) {
		return false
	}
	inner := func(inner *rules.Command) bool { return m.holds(inner, command, taken) }
	return anyOrNone(c.Flags, func(flags rules.Phrase) bool { return hasFlags(flags, command.Options) }) &&
		anyOrNone(c.Args, func(args rules.Phrase) bool { return hasArgs(args, command.Operands[taken:]) }) &&
		(c.Env == nil || slices.ContainsFunc(command.Env, c.Env.Match)) &&
		anyOrNone(c.Text, func(glob rules.Glob) bool { return m.textHolds(glob, command) }) &&
		anyOrNone(c.PipedFrom, func(from *rules.Command) bool {
			return slices.ContainsFunc(command.Inputs, func(input *shell.Command) bool { return m.holds(from, input, 0) })
		}) &&
		anyOrNone(c.Via, func(via *rules.Command) bool { return m.wraps(via, command) }) &&
		anyOrNone(c.Any, inner) && !slices.ContainsFunc(c.Except, inner) &&
		(c.Bash == nil || m.bashHolds(c.Bash, command)) &&
		(c.Branches == nil || m.branch(command) != "" && c.Branches.Match(m.branch(command))) &&
		(!c.OthersWork || m.takesOthersWork(command))
}

func (m *Matcher) wraps(via *rules.Command, command *shell.Command) bool {
	for wrapper := command.Wrapper; wrapper != nil; wrapper = wrapper.Wrapper {
		if m.holds(via, wrapper, 0) {
			return true
		}
	}
	return false
}

// anyOrNone holds if one of the alternatives does, or if none is asked for.
func anyOrNone[T any](alternatives []T, holds func(T) bool) bool {
	return len(alternatives) == 0 || slices.ContainsFunc(alternatives, holds)
}

// leading returns how many operands words take from the front, or 0 if they do
// not fit. It may pass over an operand that could be an option's value.
func leading(words rules.Phrase, operands []shell.Operand) int {
	for i, operand := range operands {
		if isOperand(words[0], operand) {
			if words = words[1:]; len(words) == 0 {
				return i + 1
			}
		} else if !operand.Doubtful {
			break
		}
	}
	return 0
}

func isOperand(word rules.Globs, operand shell.Operand) bool {
	return namesPath(word, operand.Text) || slices.ContainsFunc(operand.Aliases, word.Match) ||
		isPlace(operand.Written) && namesPath(word, strings.Replace(strings.ReplaceAll(operand.Written, `"`, ""), "${HOME}", "$HOME", 1))
}

// namesPath lets a rule's .git stand for ./.git and .git/ too.
func namesPath(word rules.Globs, text string) bool {
	return word.Match(text) || strings.Contains(text, "/") && word.Match(path.Clean(text))
}

// isPlace reports whether a word starts with what a rule would spell ~ or $HOME.
func isPlace(written string) bool {
	return strings.HasPrefix(written, "~") || strings.HasPrefix(strings.TrimLeft(written, `"${`), "HOME")
}

func hasArgs(args rules.Phrase, operands []shell.Operand) bool {
	for _, word := range args {
		if !slices.ContainsFunc(operands, func(operand shell.Operand) bool { return isOperand(word, operand) }) {
			return false
		}
	}
	return true
}

func hasFlags(flags rules.Phrase, options []shell.Option) bool {
	for _, word := range flags {
		if !slices.ContainsFunc(word, func(flag rules.Glob) bool { return hasFlag(flag.Pattern, options) || hasCluster(flag.Pattern, options) }) {
			return false
		}
	}
	return true
}

func hasFlag(flag string, options []shell.Option) bool {
	name, value, valued := strings.Cut(flag, "=")
	return slices.ContainsFunc(options, func(option shell.Option) bool {
		// The -C of "git -C dir switch" is not the -C of "git switch -C".
		if option.Global && !valued && !strings.HasPrefix(name, "--") {
			return false
		}
		return slices.ContainsFunc(option.Names, rules.Glob{Pattern: name}.Match) && (!valued || rules.Glob{Pattern: value}.Match(option.Value))
	})
}

// hasCluster lets a rule's -rf stand for -r and -f, however they are written.
func hasCluster(flag string, options []shell.Option) bool {
	if len(flag) <= len("-r") || strings.ContainsAny(flag[1:], "-=*?[{") {
		return false
	}
	return !strings.ContainsFunc(flag[1:], func(letter rune) bool { return !hasFlag("-"+string(letter), options) })
}

func (m *Matcher) textHolds(glob rules.Glob, command *shell.Command) bool {
	for _, form := range command.Forms() {
		if glob.Match(form.Text()) {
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
