package match

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/syntax"
)

// A template is text with metavariables in it: a message, prompt or fix.
type template struct {
	slots []slot
	tail  string
}

// A slot is a metavariable and the text before it.
type slot struct {
	before string
	name   string
	many   bool
	indent int // of the template's line
}

// parseTemplate takes the names that known accepts for metavariables, or all
// of them if it is nil.
func parseTemplate(text string, known func(name string) bool) (t template) {
	done := 0
	for at := 0; at < len(text); at++ {
		if text[at] != '$' {
			continue
		}
		dollars := 1
		for dollars < 3 && strings.HasPrefix(text[at+dollars:], "$") {
			dollars++
		}
		rest := text[at+dollars:]
		if name := rest[:variableLength(rest)]; name != "" && (known == nil || known(name)) {
			t.slots = append(t.slots, slot{text[done:at], name, dollars == 3, indentAt(text, at)})
			done = at + dollars + len(name)
			at = done - 1
		}
	}
	t.tail = text[done:]
	return t
}

// maxLookBack is how far ast-grep looks for the start of a line.
const maxLookBack = 512

// indentAt counts the spaces that start the line of offset. A tab is not indentation.
func indentAt[T string | []byte](text T, offset int) (spaces int) {
	for i := offset - 1; i >= 0 && i >= offset-maxLookBack; i-- {
		switch text[i] {
		case '\n':
			return spaces
		case ' ':
			spaces++
		default:
			spaces = 0
		}
	}
	if offset > maxLookBack {
		return 0
	}
	return spaces
}

// reindent moves the lines of text from one indentation to another. The first
// line gains nothing, because it continues a line that is there already.
func reindent(text []byte, from, to int) []byte {
	if from == to || bytes.IndexByte(text, '\n') < 0 {
		return text
	}
	if to > from {
		return bytes.ReplaceAll(text, []byte("\n"), []byte("\n"+strings.Repeat(" ", to-from)))
	}
	excess := []byte("\n" + strings.Repeat(" ", from-to))
	return bytes.ReplaceAll(bytes.TrimPrefix(text, excess[1:]), excess, excess[:1])
}

// A derived is the text that a transform gave a metavariable, not indented.
type derived struct {
	name string
	text []byte
	slip string // see run
}

// value returns a metavariable's text and its indentation, if it has a value.
func (r *run) value(name string, many bool, values []derived) (text []byte, indent int, ok bool) {
	for _, value := range values {
		if value.name == name && !many {
			r.slip = cmp.Or(r.slip, value.slip)
			return value.text, 0, true
		}
	}
	b := r.lookup(name, many)
	if b == nil && r.holdsCode(name, values) {
		if r.slip = "$" + name; many {
			r.slip = "$$$" + name
		}
	}
	if b == nil || b.first == syntax.None {
		return nil, 0, false
	}
	span := r.span(b)
	if text = r.tree.Text[span.Start:span.End]; bytes.IndexByte(text, '\n') >= 0 {
		indent = indentAt(r.tree.Text, span.Start)
	}
	return text, indent, true
}

// holdsCode reports whether a name stands for any text, with whatever number of dollars.
func (r *run) holdsCode(name string, values []derived) bool {
	return r.lookupEither(name) != nil ||
		slices.ContainsFunc(values, func(value derived) bool { return value.name == name && len(value.text) > 0 })
}

// fix makes a finding's fix for a match. Its text is ast-grep's, harmful or not.
func (r *run) fix(f *fix, h hit, values []derived) finding.Fix {
	r.slip = ""
	span, text := r.edit(f, h.node, values)
	made := finding.Fix{Title: f.title, Span: span, Text: r.inFileLineEnds(text), Region: r.tree.Region}
	if r.slip != "" {
		meant, many := strings.CutPrefix(r.slip, "$$$")
		if meant = "$" + meant; !many {
			meant = "$" + meant
		}
		made.Harm = fmt.Sprintf("it would drop code, since it has %s for the rule's %s", r.slip, meant)
	} else if r.overlooks(h.rule.matcher, h.node) {
		made.Harm = "it would drop code that follows what the rule's pattern spells"
	}
	return made
}

// overlooks reports whether a pattern matched n only by letting some code trail that no metavariable
// holds, as `assert $A` does with a message. A fix replaces that code too.
func (r *run) overlooks(m matcher, n syntax.Node) (found bool) {
	switch m := m.(type) {
	case allMatcher:
		return slices.ContainsFunc(m, func(part matcher) bool { return r.overlooks(part, n) })
	case anyMatcher:
		taken := slices.IndexFunc(m, func(part matcher) bool { return r.holds(part, n) })
		return taken >= 0 && r.overlooks(m[taken], n)
	case *utilityCall:
		return !m.utility.global && r.overlooks(m.utility.body, n)
	case *pattern:
		r.trailing = func(first, end syntax.Node) {
			for ; first < end; first = r.tree.After(first) {
				found = found || r.tree.IsNamed(first) && !r.tree.IsExtra(first) && !r.isBound(first)
			}
		}
		r.holds(m, n)
		r.trailing = nil
	}
	return found
}

// isBound reports whether a metavariable holds any of a node.
func (r *run) isBound(n syntax.Node) bool {
	return slices.ContainsFunc(r.bindings, func(b binding) bool {
		return b.first != syntax.None && b.first < r.tree.After(n) && n < r.tree.After(b.last)
	})
}

// fill puts the run's values into a template, each indented like its slot.
func (r *run) fill(t *template, values []derived) []byte {
	size := len(t.tail)
	for _, slot := range t.slots {
		size += len(slot.before) + 32
	}
	out := make([]byte, 0, size)
	for _, slot := range t.slots {
		text, indent, _ := r.value(slot.name, slot.many, values)
		r.spend(stepsPerKeptByte * len(text))
		out = append(append(out, slot.before...), reindent(text, indent, slot.indent)...)
	}
	return append(out, t.tail...)
}

// fillAt is fill for text that is to stand where n does.
func (r *run) fillAt(t *template, values []derived, n syntax.Node) []byte {
	text := r.fill(t, values)
	if bytes.IndexByte(text, '\n') < 0 {
		return text
	}
	return reindent(text, 0, indentAt(r.tree.Text, r.tree.Span(n).Start))
}
