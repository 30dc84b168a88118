package match

import (
	"cmp"
	"slices"
	"strings"

	"kelpie/engine/match/regex"
	"kelpie/engine/names"
	"kelpie/engine/syntax"
)

// A need is a condition on a text that every match of a rule implies: that it
// holds a literal, or meets all or any of some other needs. Nil is always met.
type need struct {
	literal int // among the Set's, unless parts is set
	parts   []*need
	any     bool
	// rarity guesses how seldom the need is met. The rarest is tested first.
	rarity int
}

// A literal is text to look for.
type literal struct {
	text string
	form literalForm
	name *names.Pattern // in place of text, for the forms that are about the whole file
}

type literalForm uint8

const (
	substring  literalForm = iota
	wholeWord              // not part of a longer name
	inCode                 // not in a comment or string
	innerColon             // in code, with more of its unit's text after it
	callee                 // a whole word before a (
	emptyPair              // two brackets with no code between
	anyCase                // text is ASCII in lower case
	used                   // see names.Pattern for these three
	renamed
	imported
)

// literals numbers the literals of a Set, so that each is looked for once.
type literals struct {
	all   []literal
	needs map[literal]*need

	// These are in force while a need is being worked out.
	constraints map[string]*need // by metavariable
	arguments   []*need          // by parameter
	expansions  int
	local       bool // the text is only that of the node at hand
	shallow     bool // and without the bodies in it
}

func (l *literals) of(text string, form literalForm) *need {
	if text == "" {
		return nil
	}
	return l.number(literal{text: text, form: form}, len(text))
}

// ofFile is for what the whole file must spell. It is tested first, since its answer serves every item.
func (l *literals) ofFile(name *names.Pattern, form literalForm) *need {
	return l.number(literal{form: form, name: name}, 2*len(name.Last())+1)
}

func (l *literals) number(key literal, rarity int) *need {
	if l.needs[key] == nil {
		if l.needs == nil {
			l.needs = map[literal]*need{}
		}
		l.needs[key] = &need{literal: len(l.all), rarity: rarity}
		l.all = append(l.all, key)
	}
	return l.needs[key]
}

func (l *literals) ofEach(matchers []matcher) []*need {
	needs := make([]*need, len(matchers))
	for i, m := range matchers {
		needs[i] = m.need(l)
	}
	return needs
}

func (l *literals) ofAny(texts []string, form literalForm) *need {
	needs := make([]*need, len(texts))
	for i, text := range texts {
		needs[i] = l.of(text, form)
	}
	return needAny(needs...)
}

func (l *literals) ofRegex(required regex.Requirement, form literalForm) *need {
	all := make([]*need, len(required))
	for i, choices := range required {
		needs := make([]*need, len(choices))
		for j, choice := range choices {
			if choice.AnyCase {
				needs[j] = l.of(choice.Text, anyCase)
			} else {
				needs[j] = l.of(choice.Text, form)
			}
		}
		all[i] = needAny(needs...)
	}
	return needAll(all...)
}

func needAll(parts ...*need) *need {
	parts = slices.DeleteFunc(parts, func(part *need) bool { return part == nil })
	slices.SortStableFunc(parts, func(a, b *need) int { return cmp.Compare(b.rarity, a.rarity) })
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	return &need{parts: parts, rarity: parts[0].rarity}
}

func needAny(parts ...*need) *need {
	if len(parts) == 0 || slices.Contains(parts, nil) {
		return nil
	}
	if len(parts) == 1 {
		return parts[0]
	}
	slices.SortStableFunc(parts, func(a, b *need) int { return cmp.Compare(a.rarity, b.rarity) })
	return &need{parts: parts, any: true, rarity: parts[0].rarity}
}

func (p *pattern) need(l *literals) *need { return needAll(p.appendNeeds(nil, l, &p.root, false)...) }

// appendNeeds adds what a goal must find in the code. The punctuation after a
// $$$ is never compared, which skipped says.
func (p *pattern) appendNeeds(needs []*need, l *literals, g *goal, skipped bool) []*need {
	switch g.form {
	case tokenGoal:
		if !skipped && !(l.shallow && p.mayBeBody(g)) {
			needs = append(needs, p.tokenNeed(l, g))
		}
	case oneGoal:
		if g.named {
			needs = append(needs, l.constraints[g.text])
		}
	case parentGoal:
		// An outline blanks a comment, with the tokens that Rust's have.
		if l.shallow && p.mayBeBody(g) || l.local && strings.HasSuffix(p.language.KindName(g.kind), "comment") {
			break
		}
		needs = append(needs, p.pairNeed(l, g))
		afterMany := false
		for i := range g.children {
			child := &g.children[i]
			afterMany = child.form == manyGoal || afterMany && child.form == tokenGoal && !child.named
			needs = p.appendNeeds(needs, l, child, afterMany)
			if i == 1 && p.isArguments(child) {
				needs = append(needs, p.calleeNeed(l, &g.children[0]))
			}
		}
	case manyGoal:
	}
	return needs
}

// isArguments reports whether a goal is the bracketed arguments of a call.
// Nothing can be skipped before them, not even a comment.
func (p *pattern) isArguments(g *goal) bool {
	kind := p.language.KindName(g.kind)
	return g.form == parentGoal && (kind == "arguments" || kind == "argument_list") && p.language.Outlined() &&
		p.strictness <= smart
}

// pairNeed is for a goal such as [], which in these grammars can have only commas and comments put in it.
func (p *pattern) pairNeed(l *literals, g *goal) *need {
	if len(g.children) != 2 || g.kind == 0 || p.strictness > smart || !p.language.Outlined() {
		return nil
	}
	if l.local && p.mayBeBody(g) { // it would seem empty without its units
		return nil
	}
	if pair := g.children[0].text + g.children[1].text; pair == "[]" || pair == "{}" {
		return l.of(pair[:1], emptyPair)
	}
	return nil
}

// calleeNeed is for the goal before a call's arguments: a name, or a member's name.
func (p *pattern) calleeNeed(l *literals, g *goal) *need {
	if len(g.children) == 3 && g.children[1].text == "." {
		g = &g.children[2]
	}
	if g.form != tokenGoal || !strings.HasSuffix(p.language.KindName(g.kind), "identifier") {
		return nil
	}
	return l.of(g.text, callee)
}

func (p *pattern) tokenNeed(l *literals, g *goal) *need {
	if p.strictness == signature {
		return nil
	}
	kind := p.language.KindName(g.kind)
	if g.named {
		if strings.HasSuffix(kind, "identifier") && p.strictness != templated {
			return l.of(g.text, wholeWord)
		}
		return l.of(g.text, substring)
	}
	if p.strictness.ignoresUnnamedGoals() || kind != g.text || !p.language.Verbatim(g.text) {
		return nil
	}
	return l.ofToken(p.language, g.text)
}

// ofToken is for a keyword or operator.
func (l *literals) ofToken(language *syntax.Language, text string) *need {
	switch {
	case text == "" || !language.Outlined():
	case isWordByte(text[0]): // those grammars read a keyword only as a whole word
		return l.of(text, wholeWord)
	case text == ":_":
		return l.of(":", innerColon)
	case !strings.ContainsAny(text, "#`\"'"):
		return l.of(text, inCode)
	}
	return l.of(text, substring)
}
