package rules

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// A Cause says what kind of problem it is, so that nobody has to read its words.
type Cause int

// The causes. Those before Unreadable last until the person acts.
const (
	Miswritten Cause = iota // a rule or setting is faulty, and is left out
	Dubious                 // a rule loads, but cannot do what it seems to; this fails nothing
	Untrusted               // a rule awaits the person's consent
	NoJudge                 // no model is named for prose rules
	Unreadable              // a file or a command line could not be checked
	Failed                  // a program, a judge, git or kelpie itself failed
	Undecided               // a finding could not be called new or old
)

// Lasts reports whether the problem stays until the person acts, and so is worth telling only once.
func (c Cause) Lasts() bool { return c < Unreadable }

// A Problem says what is not in force or was not checked. It takes out the one
// rule, setting or file that it names and leaves the rest.
type Problem struct {
	Cause   Cause
	Place   Place
	RuleID  string // empty when no rule is to blame, or its id is unreadable
	Message string // what is wrong, and the mend
}

// Fails reports whether something went unchecked, so that a check must not pass.
func (p Problem) Fails() bool { return p.Cause != Dubious }

func (p Problem) Error() string {
	text := p.Message
	if p.RuleID != "" {
		text = fmt.Sprintf("rule %q: %s", p.RuleID, text)
	}
	if p.Place.File != "" {
		text = fmt.Sprintf("%s: %s", p.Place, text)
	}
	return text
}

// maxListed is how many valid names an error spells out.
const maxListed = 20

// Unknown describes a name that is not among known: it offers the nearest
// name if one is close or the list is long, and otherwise the whole list.
func Unknown(what, name string, known []string) error {
	if len(known) == 0 {
		return fmt.Errorf("unknown %s %q; none is defined", what, name)
	}
	nearest, distance := nearestName(name, known)
	if len(known) == 1 || len(known) > maxListed || distance <= len(name)/3 {
		return fmt.Errorf("unknown %s %q; did you mean %q?", what, name, nearest)
	}
	last := len(known) - 1
	return fmt.Errorf("unknown %s %q; use %s or %s", what, name, strings.Join(known[:last], ", "), known[last])
}

// IsSlip reports whether a name is so near a known one that it was surely meant for it.
func IsSlip(name string, known []string) bool {
	_, distance := nearestName(name, known)
	return distance <= len(name)/4
}

func nearestName(name string, known []string) (nearest string, distance int) {
	name = strings.ToLower(name[:min(len(name), 100)]) // the comparison is quadratic
	for i, candidate := range known {
		if d := levenshtein.ComputeDistance(name, strings.ToLower(candidate)); i == 0 || d < distance {
			nearest, distance = candidate, d
		}
	}
	return nearest, distance
}
