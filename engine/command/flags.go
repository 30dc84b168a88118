package command

import (
	"slices"
	"strings"

	"kelpie/engine/shell"
	"kelpie/rules"
)

// hasFlags tries a phrase that starts with a flag. leads says that it follows the program's name at once, and
// so may mean an option that comes before a subcommand.
func (s *spelling) hasFlags(words rules.Phrase, leads bool) bool {
	for ; len(words) > 0; words = words[1:] {
		word := words[0]
		if word[0].Pattern == "--" {
			return s.hasDashes(words[1:])
		}
		if !rules.IsFlag(word) {
			if leads = false; !s.hasArg(word) {
				return false
			}
			continue
		}
		var next rules.Globs
		if len(words) > 1 && !rules.IsFlag(words[1]) {
			next = words[1]
		}
		fit := absent
		for _, flag := range word {
			fit = max(fit, s.fitOf(flag.Pattern, next, leads))
		}
		if fit == absent {
			return false
		}
		if fit == withValue {
			words = words[1:]
		}
	}
	return true
}

// hasDashes tries what follows "--" in a rule. A command may leave the dashes out before what is plainly a path.
func (s *spelling) hasDashes(after rules.Phrase) bool {
	isPath := len(after) > 0 && (after[0][0].Pattern[0] == '.' || strings.Contains(after[0][0].Pattern, "/"))
	return (isPath || slices.ContainsFunc(s.Words, func(word shell.Word) bool { return word.Text == "--" })) &&
		s.hasArgs(after)
}

// A fit says how a command has a rule's flag.
type fit int

const (
	absent    fit = iota
	present       // and the rule's next word is left for an operand
	withValue     // which is the rule's next word
)

// fitOf also lets a rule's -rf stand for -r and -f, and its -XPUT for -X PUT.
func (s *spelling) fitOf(flag string, next rules.Globs, leads bool) fit {
	best := s.fitOfOne(flag, next, leads)
	if best != absent || len(flag) <= len("-r") || flag[1] == '-' {
		return best
	}
	letter, rest := flag[:2], flag[2:]
	switch {
	case s.fitOfOne(letter+"="+rest, nil, leads) != absent:
		return present
	case strings.ContainsAny(flag[1:], "-=*?[{") || s.fitOfOne(letter, nil, leads) == absent:
		return absent
	}
	return s.fitOf("-"+rest, next, leads)
}

func (s *spelling) fitOfOne(flag string, next rules.Globs, leads bool) (best fit) {
	name, value, valued := strings.Cut(flag, "=")
	for _, option := range s.Options {
		if !slices.ContainsFunc(option.Names, rules.Glob{Pattern: name}.Match) {
			continue
		}
		isValue := func(glob rules.Glob) bool { return namesPath(glob, option.Value) }
		switch {
		case valued && isValue(rules.Glob{Pattern: value}):
			return present
		case valued:
		case option.Value != "" && slices.ContainsFunc(next, isValue):
			return withValue
		case option.Valued && next != nil:
		case option.Global && !leads && !strings.HasPrefix(name, "--"): // "git -C d switch" is no "git switch -C"
		default:
			best = present
		}
	}
	return best
}
