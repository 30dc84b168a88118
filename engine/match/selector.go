package match

import (
	"fmt"
	"strings"

	"kelpie/rules"
)

// maxSelectorDepth bounds the parser's recursion, and that of the matcher it makes.
const maxSelectorDepth = 200

// A selectorParser reads a CSS-like `kind` into the matcher that it stands for.
type selectorParser struct {
	rest  string
	place rules.Place
	parts int
	err   error
}

func parseSelector(written rules.Text) (*rules.Matcher, error) {
	p := &selectorParser{rest: written.Value, place: written.Place}
	matcher := p.list()
	if p.rest != "" {
		p.expected("a kind, a combinator (> + ~) or a comma")
	}
	if p.err != nil {
		return nil, fmt.Errorf("kind %q: %w", written.Value, p.err)
	}
	return matcher, nil
}

func isKindName(text string) bool { return text != "" && nameLength(text) == len(text) }

func nameLength(text string) (length int) {
	for length < len(text) && (isWordByte(text[length]) || text[length] == '-') {
		length++
	}
	return length
}

func (p *selectorParser) expected(what string) {
	if p.err == nil {
		p.err = fmt.Errorf("expected %s at %.20q; to match a keyword or punctuation, use pattern or regex", what,
			p.rest)
	}
	p.rest = ""
}

func (p *selectorParser) skipSpace() { p.rest = strings.TrimLeft(p.rest, " \t\r\n") }

// accept reads a token if it comes next, after any space.
func (p *selectorParser) accept(token string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *selectorParser) name() (name string) {
	length := nameLength(p.rest)
	name, p.rest = p.rest[:length], p.rest[length:]
	return name
}

// list reads selectors that are separated by commas.
func (p *selectorParser) list() *rules.Matcher {
	choices := []*rules.Matcher{p.chain()}
	for p.accept(",") {
		choices = append(choices, p.chain())
	}
	return &rules.Matcher{Any: choices}
}

// chain reads compound selectors that are joined by combinators.
func (p *selectorParser) chain() *rules.Matcher {
	subject := p.compound()
	for p.skipSpace(); p.rest != "" && p.rest[0] != ',' && p.rest[0] != ')'; p.skipSpace() {
		var joined rules.Matcher
		switch relation := (&rules.Relation{Matcher: subject}); {
		case p.accept(">"):
			joined.Inside = relation
		case p.accept("+"):
			joined.Follows = relation
		case p.accept("~"):
			joined.Follows, relation.Far = relation, true
		default:
			joined.Inside, relation.Far = relation, true
		}
		joined.All = []*rules.Matcher{p.compound()}
		subject = &joined
	}
	return subject
}

// compound reads a kind, pseudo-classes or both.
func (p *selectorParser) compound() *rules.Matcher {
	if p.parts++; p.parts > maxSelectorDepth {
		p.expected("the end of a selector this long")
		return nil
	}
	p.skipSpace()
	var parts []*rules.Matcher
	if name := p.name(); name != "" {
		parts = append(parts, &rules.Matcher{Kind: &rules.Text{Value: name, Place: p.place}})
	}
	for strings.HasPrefix(p.rest, ":") {
		p.rest = p.rest[1:]
		parts = append(parts, p.pseudoClass())
	}
	if parts == nil {
		p.expected("a kind")
	}
	return &rules.Matcher{All: parts}
}

func (p *selectorParser) pseudoClass() *rules.Matcher {
	name, matcher := p.name(), &rules.Matcher{}
	switch opened := p.accept("("); {
	case opened && name == "is":
		matcher = p.list()
	case opened && name == "not":
		matcher.Not = p.list()
	case opened && name == "has":
		far := !p.accept(">")
		matcher.Has = &rules.Relation{Matcher: p.list(), Far: far}
	case opened && (name == "nth-child" || name == "nth-last-child"):
		length := len(p.rest) - len(strings.TrimLeft(p.rest, "0123456789nN+- "))
		matcher.NthChild = &rules.NthChild{
			Position: rules.Text{Value: p.rest[:length], Place: p.place}, Reverse: name != "nth-child",
		}
		if p.rest = p.rest[length:]; p.accept("of") {
			matcher.NthChild.OfRule = p.list()
		}
	default:
		p.rest = ":" + name
		p.expected(":is(), :not(), :has(), :nth-child() or :nth-last-child()")
	}
	if !p.accept(")") {
		p.expected(`")"`)
	}
	return matcher
}
