package regex

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"
)

// nothing is the body of a class that has no character of a valid text in it.
const nothing = `\x{d800}`

// class translates from after an opening bracket to after the closing one.
// Go's classes neither nest nor have set operations, so those are worked out.
func (t *translator) class() (body string, negated bool) {
	t.nest()
	defer func() { t.depth-- }()
	t.more()
	negated = t.accept("^")
	for body = t.union(true); !t.accept("]"); {
		switch {
		case t.accept("&&"):
			body = t.difference(body, t.complement(t.union(false)))
		case t.accept("--"):
			body = t.difference(body, t.union(false))
		case t.accept("~~"):
			other := t.union(false)
			body = t.difference(body, other) + t.difference(other, body)
		default:
			t.fail(errors.New(`a "]" is missing; add it, or write \[ for the character`))
			return "", false
		}
	}
	return body, negated
}

// union translates the items of a class up to an operator or the closing bracket.
func (t *translator) union(first bool) string {
	var out strings.Builder
	for first && t.more() && (t.rest[0] == '-' || t.rest[0] == ']' && out.Len() == 0) {
		out.WriteString(`\` + t.next())
	}
	for t.more() && t.rest[0] != ']' && !t.atOperator() {
		item, isClass := t.item()
		out.WriteString(item)
		if !isClass && t.more() && t.rest[0] == '-' && !t.atOperator() && !strings.HasPrefix(t.rest, "-]") {
			t.next()
			t.more()
			last, _ := t.item()
			out.WriteString("-" + last)
		}
	}
	if out.Len() == 0 {
		return nothing
	}
	return out.String()
}

func (t *translator) atOperator() bool {
	return strings.HasPrefix(t.rest, "&&") || strings.HasPrefix(t.rest, "--") || strings.HasPrefix(t.rest, "~~")
}

func (t *translator) item() (text string, isClass bool) {
	if name, _, found := strings.Cut(
		t.rest[:min(len(t.rest), len("[:^xdigit:]"))],
		":]",
	); found &&
		strings.HasPrefix(name, "[:") {
		t.rest = t.rest[len(name)+len(":]"):]
		return name + ":]", true
	}
	switch character := t.next(); character {
	case `\`:
		return t.escape()
	case "[":
		body, negated := t.class()
		if negated {
			body = t.complement(body)
		}
		return body, true
	case "-", "^", ":":
		return `\` + character, false
	default:
		return character, false
	}
}

func (t *translator) difference(a, b string) string { return t.complement(t.complement(a) + b) }

// complement returns the body of the class of every character that is not in body.
func (t *translator) complement(body string) string {
	// Two surrogates, which no text holds, keep the parser from making a literal of the class.
	tree, err := syntax.Parse("[^"+body+"]|[\\x{d800}\\x{d802}]", syntax.Perl)
	if err != nil {
		t.fail(err)
		return nothing
	}
	ranges := tree.Rune
	switch tree.Op {
	case syntax.OpAnyChar:
		ranges = []rune{0, unicode.MaxRune}
	case syntax.OpAnyCharNotNL:
		ranges = []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
	}
	var out []byte
	for i := 0; i+1 < len(ranges); i += 2 {
		out = fmt.Appendf(out, `\x{%x}-\x{%x}`, ranges[i], ranges[i+1])
	}
	return string(out)
}
