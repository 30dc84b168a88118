package command

import (
	"errors"
	"fmt"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/shell"
	"kelpie/engine/uncommitted"
	"kelpie/rules/fspath"
)

const (
	// maxAsked bounds the commands of one line that git is asked about.
	maxAsked = 32
	maxShown = 10
)

// takesOthersWork reports whether a command would commit or destroy work that is not the
// conversation's, and names the files in the rule's message. What cannot be told counts as such.
func (m *Matcher) takesOthersWork(command *shell.Command) bool {
	if m.Imaginary || m.OthersWork == nil {
		return true
	}
	words, known := m.taken[command]
	if !known {
		words = m.wordOthersWork(command)
		remember(&m.taken, command, words)
	}
	if words != "" {
		if m.Worded == nil {
			m.Worded = &finding.Finding{Message: m.Rule.Message, Prompt: m.Rule.Instruction()}
		}
		m.Worded.Message = strings.TrimSpace(m.Worded.Message + " " + words)
	}
	return words != ""
}

func (m *Matcher) wordOthersWork(command *shell.Command) string {
	paths, err := []string(nil), uncommitted.ErrUntold
	if len(m.taken) < maxAsked {
		paths, err = m.OthersWork(m.Line, command)
	}
	if err != nil && !errors.Is(err, uncommitted.ErrUntold) {
		m.Faults.Notify(finding.CouldNotCheck(m.Rule, err))
	}
	if paths == nil && err != nil {
		return "kelpie cannot tell whose work it is: " + err.Error() + "."
	} else if paths == nil {
		return ""
	}
	var names []string
	for _, path := range paths[:min(len(paths), maxShown)] {
		names = append(names, finding.OneLine(fspath.Relative(fspath.Real(command.Dir), path)))
	}
	if over := len(paths) - maxShown; over > 0 {
		names = append(names, fmt.Sprintf("and %d more", over))
	}
	return "Somebody else changed " + strings.Join(names, ", ") + "."
}
