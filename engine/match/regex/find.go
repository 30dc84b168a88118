package regex

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// A Search is an expression for whole texts, in which ^ and $ are the ends of a line.
type Search struct {
	regex *Regex
	// Groups has the name of each group, or "" for one without. The first is the whole match.
	Groups []string
	// byLine is set if no match can reach past its line, so that lines without the literals can be skipped.
	byLine bool
}

// CompileSearch checks an expression.
func CompileSearch(expression string) (*Search, error) {
	compiled, err := Compile("(?m)" + expression)
	if err != nil {
		if _, asWritten := Compile(expression); asWritten != nil {
			err = asWritten
		}
		return nil, err
	}
	translated, _ := translate("(?m)"+expression, false) // both steps have passed once
	tree, _ := syntax.Parse(translated.text, syntax.Perl)
	return &Search{regex: compiled, Groups: tree.CapNames(), byLine: !crossesLines(tree)}, nil
}

func crossesLines(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpAnyChar, syntax.OpBeginText, syntax.OpEndText:
		return true
	case syntax.OpLiteral:
		return slices.Contains(tree.Rune, '\n')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(tree.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return true
			}
		}
	}
	return slices.ContainsFunc(tree.Sub, crossesLines)
}

// FindAll returns the offsets of each match and of its groups, as regexp.FindAllSubmatchIndex does.
// The lines of text end in LF, and the place after the last of those is no line.
func (s *Search) FindAll(text []byte) (all [][]int) {
	folded := s.folded(text)
	if len(text) == 0 || !s.regex.required.metIn(text, folded) {
		return nil
	}
	if !s.byLine {
		return slices.DeleteFunc(s.regex.findAll(text), func(match []int) bool {
			return match[0] == len(text) && text[len(text)-1] == '\n'
		})
	}
	start := 0
	for line := range bytes.Lines(text) {
		if bare := bytes.TrimSuffix(line, []byte{'\n'}); s.regex.required.metIn(bare, folded[start:start+len(bare)]) {
			for _, match := range s.regex.findAll(bare) {
				all = append(all, shifted(match, start))
			}
		}
		start += len(line)
	}
	return all
}

func shifted(offsets []int, by int) []int {
	for i, offset := range offsets {
		if offset >= 0 {
			offsets[i] += by
		}
	}
	return offsets
}

// folded returns text with its ASCII letters in lower case, if a literal needs that.
func (s *Search) folded(text []byte) []byte {
	anyCase := func(l Literal) bool { return l.AnyCase }
	if !slices.ContainsFunc(slices.Concat(s.regex.required...), anyCase) {
		return text
	}
	folded := slices.Clone(text)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return folded
}

// metIn is a sharper metBy, given the text in lower case too.
func (r Requirement) metIn(text, folded []byte) bool {
	holds := func(l Literal) bool {
		if l.AnyCase { // the long s and the Kelvin sign fold to ASCII letters
			return bytes.Contains(folded, []byte(l.Text)) ||
				bytes.Contains(text, []byte("\u017f")) || bytes.Contains(text, []byte("\u212a"))
		}
		return bytes.Contains(text, []byte(l.Text))
	}
	return !slices.ContainsFunc(r, func(choices []Literal) bool { return !slices.ContainsFunc(choices, holds) })
}

func (r *Regex) findAll(text []byte) (all [][]int) {
	w := r.programFor(text)
	if w.program == nil {
		return w.FindAllSubmatchIndex(text, -1)
	}
	search, last := backtrack(w.program, text), -1
	for from := 0; from <= len(text); {
		groups := search.find(from)
		if groups == nil {
			break
		}
		if groups[1] > last { // an empty match right after another does not count
			all, last = append(all, groups), groups[1]
		}
		if from = groups[1]; groups[0] == groups[1] {
			_, size := utf8.DecodeRune(text[from:])
			from += max(size, 1)
		}
	}
	return all
}
