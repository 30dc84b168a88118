// Package suppress reads the comments that silence a finding.
//
// A directive counts only right after a comment sign in a real comment, so the same
// words in a string or in the middle of a sentence silence nothing.
package suppress

import (
	"bytes"
	"slices"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

// Word begins kelpie's own directive.
const Word = "kelpie-ignore"

const astGrepWord = "ast-grep-ignore"

var words = []string{Word, astGrepWord, bullyWord}

// A Directive is one comment that silences findings.
type Directive struct {
	Span   source.Span
	Word   string
	IDs    []string // nil silences every rule
	Reason string

	lines     []int // on which the findings that it silences begin
	wholeFile bool
	reach     reach
	shared    bool // its reason may hold another tool's directive
}

// Mentioned reports whether text may hold a directive, and so is worth parsing.
func Mentioned(text []byte) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		ending := word[strings.LastIndexByte(word, '-'):] // a search is fastest when its first byte is rare
		return bytes.Contains(text, []byte(ending)) && bytes.Contains(text, []byte(word))
	})
}

// names reports whether the directive is for a rule. A bare one of bully's is
// for bully's rules alone.
func (d Directive) names(rule *rules.Rule) bool {
	if d.IDs == nil {
		return d.Word != bullyWord || rule.Origin.Format == rules.Bully
	}
	return slices.Contains(d.IDs, rule.ID)
}

// Apply drops the findings that directives silence, reusing the slice, and
// also returns the directives that silenced nothing.
func Apply(directives []Directive, findings []finding.Finding) (kept []finding.Finding, unused []Directive) {
	const anyLine = -1
	byLine, used := map[int][]int{}, make([]bool, len(directives))
	for i, directive := range directives {
		if directive.wholeFile {
			byLine[anyLine], used[i] = append(byLine[anyLine], i), true
		}
		for _, line := range directive.lines {
			byLine[line] = append(byLine[line], i)
		}
	}
	type question struct {
		line int
		rule *rules.Rule
	}
	answers := map[question]bool{} // one line of a bundle may hold every directive and finding
	silences := func(line int, rule *rules.Rule) bool {
		silenced, known := answers[question{line, rule}]
		if known || byLine[line] == nil {
			return silenced
		}
		for _, i := range byLine[line] {
			if directives[i].names(rule) {
				silenced, used[i] = true, true
			}
		}
		answers[question{line, rule}] = silenced
		return silenced
	}
	kept = slices.DeleteFunc(findings, func(found finding.Finding) bool {
		return silences(anyLine, found.Rule) ||
			!found.Unplaced && silences(found.File.LineOf(found.Span.Start), found.Rule)
	})
	for i, directive := range directives {
		if !used[i] {
			unused = append(unused, directive)
		}
	}
	if all := byLine[anyLine]; len(all) > 0 && directives[all[0]].IDs == nil {
		return kept, nil
	}
	return kept, unused
}
