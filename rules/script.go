package rules

import (
	"cmp"
	"strings"
	"time"
)

// A Script is a program that a rule runs, from the rule's Root. It is the body
// of a script rule, and a part of some command and task rules.
type Script struct {
	// Exactly one of Line and Words is set. Line is for a POSIX shell, and may
	// place the files with "$@", or one at a time with "$1" or {file}. Words
	// are a program and its arguments, in which only a leading ~ is expanded.
	Line  string
	Words []string
	// Linter names one that kelpie knows, and Args follow its usual arguments. Line
	// or Words then only start its program, and neither need be set.
	Linter string
	Args   []string

	Timeout time.Duration // of one process; zero leaves it to the door
	Sandbox Sandbox
	// FindingCodes are the exit codes that mean a finding. Any other but 0 is
	// then a failure to check. Empty means any that the program chose itself.
	FindingCodes []int

	// The rest apply only to the body of a script rule.
	Pass       Pass
	RawOutput  bool // the output is one finding, and is not read for places
	Rewrites   bool // it changes the files, so it runs alone and first
	AtStop     bool // too slow for every edit
	AgentsOnly bool // left out of kelpie check and the editor
	// Absolute names the files in full, as byor and bully do.
	Absolute bool
	// ScansAlone passes no files when the whole project is checked, as byor does.
	ScansAlone bool
	// Verbatim appends no file to a line that does not place one, as bully does.
	Verbatim bool
}

// Pass says which arguments a script gets.
type Pass int

// The ways to pass files.
const (
	PassFiles   Pass = iota // as many at once as fit
	PassEach                // one file to a process
	PassFolders             // the folders that hold them, such as ./pkg
	PassNothing
)

// A Sandbox is what the operating system must keep a script from doing.
type Sandbox struct {
	NoNetwork bool
	// Writable lists the only folders that the script may write to, as written:
	// "." is the rule's Root. Nil means anywhere.
	Writable []string
}

// String is the command as a person would type it.
func (s *Script) String() string {
	if s.Linter != "" {
		start, rest := (&Script{Line: s.Line, Words: s.Words}).String(), (&Script{Words: s.Args}).String()
		return strings.TrimSpace(cmp.Or(start, s.Linter) + " " + rest)
	}
	if s.Words == nil {
		return strings.TrimSpace(s.Line)
	}
	words := make([]string, len(s.Words))
	for i, word := range s.Words {
		if words[i] = word; word == "" || strings.ContainsAny(word, " \t\n'\"\\$`|&;<>()*?[]{}#") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// Scripts returns everything that the rule would run, which is what the
// person consents to.
func (r *Rule) Scripts() []*Script {
	switch {
	case r.Script != nil:
		return []*Script{r.Script}
	case r.Command != nil && r.Command.Script != nil:
		return []*Script{r.Command.Script}
	case r.Task != nil && r.Task.Run != nil:
		return []*Script{r.Task.Run}
	}
	return nil
}
