package delta

import (
	"bytes"

	"kelpie/engine/finding"
	"kelpie/engine/source"
)

// Attribute settles new findings in files that others changed too, for checks that
// are too slow to run on each step. A finding stays with whoever wrote its code,
// which reformatting does not change. If nobody did, either may have caused it.
func Attribute(findings []*finding.Finding, steps []source.Step) {
	tokens := map[*source.File][]byte{}
	count := func(file *source.File, code []byte) int {
		if file != nil && tokens[file] == nil {
			tokens[file] = appendTokens(nil, file.Text)
		}
		return bytes.Count(tokens[file], code)
	}
	type claim struct {
		rule, path string
		print      uint32
	}
	claimed := map[claim]int{}
	for _, found := range findings {
		if !hasText(found) {
			continue
		}
		code, shared, own, others := appendTokens(nil, found.File.Slice(found.Mark.Code)), false, 0, 0
		for _, step := range steps {
			if step.Path() != found.Path() {
				continue
			}
			if added := max(count(step.After, code)-count(step.Before, code), 0); step.Own {
				own += added
			} else {
				shared, others = true, others+added
			}
		}
		at := claim{found.Rule.ID, found.Path(), found.Mark.Print}
		if claimed[at]++; !shared || claimed[at] <= own {
			continue
		}
		if found.Verdict = finding.Undecided; others > 0 {
			found.Verdict = finding.ByOthers
		}
	}
}

// Disown settles the findings of rules on a change, in files that others changed too.
// One is theirs if a step of theirs has it, and none of the conversation's own.
func Disown(past Past, findings []finding.Finding) {
	keyOf := func(found *finding.Finding) key { return party{Finding: found}.key(found.Path(), found.Mark.Print) }
	theirs := map[key]bool{}
	for i := range past.Others {
		theirs[keyOf(&past.Others[i])] = true
	}
	for i := range past.Own {
		delete(theirs, keyOf(&past.Own[i]))
	}
	for i := range findings {
		if theirs[keyOf(&findings[i])] {
			findings[i].Verdict = finding.ByOthers
		}
	}
}
