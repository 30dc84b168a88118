package finding

import (
	"strings"

	"kelpie/engine/source"
	"kelpie/rules/fspath"
)

// A Mark is what a finding is known by when its code moves or is reformatted.
// It is hashes alone, so it can be stored where the code may not. Zero is none.
type Mark struct {
	// Print is the fingerprint: the match's tokens, or a whole definition's name.
	Print uint32
	// Line stands for the lines that hold it, and Within for the definitions round it.
	Line, Within uint32
	// Scope is what an edited finding must share with its former self. Gist stands
	// in for it where the earlier text is not at hand, and so is stricter.
	Scope, Gist uint32
	// Code is the text that it is about: the match, or the statement that a tool points at.
	Code source.Span
	// Size, if not zero, is a measure that may shrink. A finding that has grown is new.
	Size int
}

// A Verdict says whether a change created a finding, and how that is known.
type Verdict uint8

// The verdicts. Every one after Undecided calls the finding old.
const (
	New Verdict = iota
	Undecided
	Unchanged
	Shifted
	Moved
	Edited
	Uncovered
	ByOthers
	Inherited
	Accepted
)

// Old reports whether the finding is known not to be the change's doing.
func (v Verdict) Old() bool { return v > Undecided }

func (v Verdict) String() string {
	return [...]string{
		New:       "new: nothing like it was there before",
		Undecided: "undecided: the earlier text could not be checked there",
		Unchanged: "old: the same code is in the same place",
		Shifted:   "old: the same code is in the same definition",
		Moved:     "old: the same code moved here",
		Edited:    "old: it was edited in place",
		Uncovered: "old: its lines are untouched, and a syntax error hid it",
		ByOthers:  "old: somebody else made it",
		Inherited: "old: it was there when the work began, or in the other side of a merge",
		Accepted:  "old: the baseline accepts it",
	}[v]
}

// Why gives a finding's place, rule and verdict on one line, with paths shown from dir.
func Why(found *Finding, dir string) string {
	text := strings.TrimSpace(Where(found, dir)+" "+OneLine(found.Rule.ID)) + " is " + found.Verdict.String()
	if was := found.Was; was != nil && was.Path() != found.Path() {
		text += " (it was in " + OneLine(fspath.Relative(dir, was.Path())) + ")"
	}
	return text
}
