package command

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/shell"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A spelling is a command as it was typed, or as one of its synonyms.
type spelling struct {
	*shell.Command
	names    []string
	operands []shell.Operand
	taken    int    // of the operands, by an enclosing condition's subcommand
	start    string // the folder in which the line starts
}

func (s *spelling) isProgram(word rules.Globs) bool {
	return slices.ContainsFunc(word, func(program rules.Glob) bool {
		if isPlainName(program.Pattern) { // most are, and every rule is tried on every program
			return slices.Contains(s.names, program.Pattern)
		}
		return slices.ContainsFunc(s.names, program.Match) || s.isAt(program)
	})
}

func isPlainName(pattern string) bool {
	return !strings.ContainsFunc(pattern, func(char rune) bool { return char != '-' && (char < 'a' || char > 'z') })
}

// isAt tries a program's name that has a folder or an extension, as ./deploy.sh and pip.exe have.
func (s *spelling) isAt(program rules.Glob) bool {
	if !strings.ContainsAny(program.Pattern, "/.") || len(s.Words) == 0 || strings.HasPrefix(program.Pattern, "*") {
		return false
	}
	program.Pattern = path.Clean(filepath.ToSlash(fspath.ExpandHome(program.Pattern)))
	return program.Anywhere().Match(path.Clean(s.Words[0].Text))
}

// take passes the operands of a subcommand, and reports whether they are there. It may pass
// over one that could be an option's value.
func (s *spelling) take(words rules.Phrase) bool {
	if s.AnyOrder {
		return s.hasArgs(words)
	}
	for i, operand := range s.operands {
		if s.isOperand(words[0], operand) {
			if words = words[1:]; len(words) == 0 {
				s.taken = i + 1
				return true
			}
		} else if !operand.Doubtful {
			break
		}
	}
	return false
}

func (s *spelling) hasArgs(words rules.Phrase) bool {
	return !slices.ContainsFunc(words, func(word rules.Globs) bool { return !s.hasArg(word) })
}

func (s *spelling) hasArg(word rules.Globs) bool {
	return slices.ContainsFunc(s.operands[s.taken:], func(operand shell.Operand) bool {
		return s.isOperand(word, operand)
	})
}

func (s *spelling) isOperand(word rules.Globs, operand shell.Operand) bool {
	return slices.ContainsFunc(operand.Aliases, word.Match) || slices.ContainsFunc(word, func(glob rules.Glob) bool {
		return namesPath(glob, operand.Text) || s.leadsTo(glob, operand.Text) ||
			isHome(operand.Written) && namesPath(glob, withoutQuotes(operand.Written))
	})
}

// namesPath lets a rule's .git stand for ./.git and .git/ too, and its ~ for the home folder.
func namesPath(glob rules.Glob, text string) bool {
	if glob.Match(text) {
		return true
	}
	if !strings.ContainsAny(text, `/\`) {
		return false
	}
	text = strings.ReplaceAll(text, `\`, "/")
	return glob.Match(path.Clean(text)) || isHome(glob.Pattern) && glob.Match(fromHome(glob.Pattern, text))
}

// leadsTo lets a glob for a place match an operand that gets there from another folder, as in "cd ~ && rm -r *".
// Its wildcards then stay within a name, or ~/* would take in every file of a project there.
func (s *spelling) leadsTo(place rules.Glob, text string) bool {
	if s.Dir == "" || text == "" || !isHome(place.Pattern) && strings.IndexAny(place.Pattern, "./") != 0 {
		return false
	}
	if text = strings.ReplaceAll(text, `\`, "/"); !filepath.IsAbs(text) {
		text = filepath.Join(s.Dir, text)
	}
	switch place.WithinName = true; place.Pattern[0] {
	case '.':
		text, _ = filepath.Rel(s.start, text)
	case '~', '$':
		text = fromHome(place.Pattern, text)
	}
	return place.Match(filepath.ToSlash(text))
}

func isHome(word string) bool {
	return strings.HasPrefix(word, "~") || strings.HasPrefix(word, "$HOME") || strings.HasPrefix(word, `"$HOME`) ||
		strings.HasPrefix(strings.TrimPrefix(word, `"`), "${HOME}")
}

func withoutQuotes(written string) string {
	return strings.Replace(strings.ReplaceAll(written, `"`, ""), "${HOME}", "$HOME", 1)
}

// fromHome spells a path within the home folder as a pattern does, with ~ or $HOME.
func fromHome(pattern, name string) string {
	home, spelled := fspath.ExpandHome("~"), "$HOME"
	if pattern[0] == '~' {
		spelled = "~"
	}
	if name = filepath.Clean(name); !filepath.IsAbs(name) || !fspath.Within(home, name) {
		return name
	}
	return path.Join(spelled, fspath.Relative(home, name))
}
