package regex

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Requirement is met by a text that holds a literal from each of its lists.
type Requirement [][]Literal

// A Literal is text that a match holds. If AnyCase is set, Text is ASCII in lower case.
type Literal struct {
	Text    string
	AnyCase bool
}

// metBy may say yes wrongly, for it does not look for literals in any case.
func (r Requirement) metBy(text []byte) bool {
	for _, choices := range r {
		if !slices.ContainsFunc(
			choices,
			func(l Literal) bool { return l.AnyCase || bytes.Contains(text, []byte(l.Text)) },
		) {
			return false
		}
	}
	return true
}

const (
	maxChoices = 64
	// maxClass is below the size of \s and \d, which stand for more than they show here.
	maxClass = 4
)

// wholeTexts lists all that an expression such as ^(a|b)$ matches, or returns nil.
func wholeTexts(tree *syntax.Regexp) (texts []string) {
	parts, last := tree.Sub, len(tree.Sub)-1
	if tree.Op != syntax.OpConcat || parts[0].Op != syntax.OpBeginText || parts[last].Op != syntax.OpEndText {
		return nil
	}
	all, _ := expand(&syntax.Regexp{Op: syntax.OpConcat, Sub: parts[1:last]})
	for _, one := range all {
		if texts = append(texts, one.Text); one.AnyCase {
			return nil
		}
	}
	return texts
}

// expand lists every text that tree matches, if there are few.
func expand(tree *syntax.Regexp) (all []Literal, ok bool) {
	switch tree.Op {
	case syntax.OpEmptyMatch:
		return []Literal{{}}, true
	case syntax.OpLiteral:
		text, anyCase := string(tree.Rune), tree.Flags&syntax.FoldCase != 0
		return literalOf(text, anyCase)
	case syntax.OpCharClass:
		return expandClass(tree.Rune)
	case syntax.OpCapture:
		return expand(tree.Sub[0])
	case syntax.OpQuest, syntax.OpAlternate:
		if tree.Op == syntax.OpQuest {
			all = []Literal{{}}
		}
		for _, choice := range tree.Sub {
			more, ok := expand(choice)
			if all = append(all, more...); !ok || len(all) > maxChoices {
				return nil, false
			}
		}
		return all, true
	case syntax.OpConcat:
		all = []Literal{{}}
		for _, part := range tree.Sub {
			more, _ := expand(part)
			if all = product(all, more); all == nil {
				return nil, false
			}
		}
		return all, true
	default:
		return nil, false
	}
}

func literalOf(text string, anyCase bool) ([]Literal, bool) {
	if anyCase {
		if utf8.RuneCountInString(text) != len(text) {
			return nil, false
		}
		text = strings.ToLower(text)
	}
	return []Literal{{text, anyCase}}, !strings.ContainsRune(text, utf8.RuneError)
}

func expandClass(ranges []rune) (all []Literal, ok bool) {
	for i := 0; i < len(ranges); i += 2 {
		for c := ranges[i]; c <= ranges[i+1]; c++ {
			if len(all) == maxClass || c >= utf8.RuneSelf {
				return nil, false
			}
			all = append(all, Literal{Text: string(c)})
		}
	}
	return all, all != nil
}

// product joins each head to each tail. It returns nil if that is too many.
func product(heads, tails []Literal) (all []Literal) {
	if len(heads)*len(tails) > maxChoices {
		return nil
	}
	for _, head := range heads {
		for _, tail := range tails {
			joined, ok := literalOf(head.Text+tail.Text, head.AnyCase || tail.AnyCase)
			if !ok {
				return nil
			}
			all = append(all, joined...)
		}
	}
	return all
}

func requirement(tree *syntax.Regexp) (required Requirement) {
	if all, ok := expand(tree); ok {
		return required.with(all)
	}
	switch tree.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return requirement(tree.Sub[0])
	case syntax.OpRepeat:
		if once, _ := expand(tree.Sub[0]); len(once) == 1 {
			return required.with([]Literal{{strings.Repeat(once[0].Text, tree.Min), once[0].AnyCase}})
		} else if tree.Min > 0 {
			return requirement(tree.Sub[0])
		}
	case syntax.OpAlternate:
		var choices []Literal
		for _, choice := range tree.Sub {
			own := requirement(choice)
			if len(own) == 0 {
				return nil
			}
			choices = append(choices, own[0]...)
		}
		return Requirement{choices}
	case syntax.OpConcat:
		run := []Literal{{}} // what the latest parts match, together
		for _, part := range tree.Sub {
			more, ok := expand(part)
			if joined := product(run, more); ok && joined != nil {
				run = joined
				continue
			}
			if required, run = required.with(run), more; !ok {
				required, run = append(required, requirement(part)...), []Literal{{}}
			}
		}
		required = required.with(run)
		slices.SortStableFunc(required, func(a, b []Literal) int { return shortest(b) - shortest(a) })
	default:
	}
	return required
}

// with adds a list of choices, unless one of them is the empty text.
func (r Requirement) with(choices []Literal) Requirement {
	if shortest(choices) == 0 {
		return r
	}
	return append(r, choices)
}

func shortest(choices []Literal) int {
	return len(slices.MinFunc(choices, func(a, b Literal) int { return len(a.Text) - len(b.Text) }).Text)
}
