package names

import (
	"slices"
	"strings"

	"kelpie/engine/syntax"
)

// nodes reads a tree by the names of kinds and fields. Each method takes None.
type nodes struct{ *syntax.Tree }

func (t nodes) kind(n syntax.Node) string {
	if n == syntax.None {
		return ""
	}
	return t.Language.KindName(t.Kind(n))
}

func (t nodes) is(n syntax.Node, kinds ...string) bool { return slices.Contains(kinds, t.kind(n)) }

func (t nodes) text(n syntax.Node) string {
	if n == syntax.None {
		return ""
	}
	return string(t.Bytes(n))
}

func (t nodes) parent(n syntax.Node) syntax.Node {
	if n == syntax.None {
		return n
	}
	return t.Parent(n)
}

func (t nodes) field(name string) syntax.Field {
	return syntax.Field(slices.Index(t.Language.Fields(), name) + 1)
}

// child returns the first child in a field.
func (t nodes) child(n syntax.Node, name string) syntax.Node {
	if field := t.field(name); field != 0 && n != syntax.None {
		return t.Child(n, field)
	}
	return syntax.None
}

// in reports whether a node has a field in its parent.
func (t nodes) in(n syntax.Node, name string) bool {
	field := t.field(name)
	return field != 0 && n != syntax.None && t.InField(n, field)
}

// parts lists the named children, less comments.
func (t nodes) parts(n syntax.Node) (parts []syntax.Node) {
	if n != syntax.None {
		for child := range t.Children(n) {
			if t.IsNamed(child) && !t.IsExtra(child) {
				parts = append(parts, child)
			}
		}
	}
	return parts
}

// first returns the first of parts.
func (t nodes) first(n syntax.Node) syntax.Node {
	if n != syntax.None {
		for child := range t.Children(n) {
			if t.IsNamed(child) && !t.IsExtra(child) {
				return child
			}
		}
	}
	return syntax.None
}

// holding returns the first child of one of some kinds, keywords included.
func (t nodes) holding(n syntax.Node, kinds ...string) syntax.Node {
	if n != syntax.None {
		for child := range t.Children(n) {
			if t.is(child, kinds...) {
				return child
			}
		}
	}
	return syntax.None
}

func (t nodes) holds(n syntax.Node, kinds ...string) bool {
	return t.holding(n, kinds...) != syntax.None
}

// around returns the nearest ancestor of one of some kinds, or else the root.
func (t nodes) around(n syntax.Node, kinds ...string) syntax.Node {
	for n > syntax.Root {
		if n = t.Parent(n); t.is(n, kinds...) {
			return n
		}
	}
	return syntax.Root
}

func (t nodes) start(n syntax.Node) int { return t.Span(n).Start }

func (t nodes) end(n syntax.Node) int {
	if n == syntax.None {
		return 0
	}
	return t.Span(n).End
}

// dotted joins the identifiers below a node with dots.
func (t nodes) dotted(n syntax.Node) string {
	var parts []string
	for part := n; n != syntax.None && part < t.After(n); part++ {
		if t.is(part, "identifier") {
			parts = append(parts, t.text(part))
		}
	}
	return strings.Join(parts, ".")
}

// join puts a separator between those of the parts that are not empty.
func join(separator, first string, more ...string) string {
	for _, part := range more {
		if first != "" && part != "" {
			first += separator
		}
		first += part
	}
	return first
}

// prefixes returns a name and then each shorter one that holds it.
func prefixes(name, separator string) (all []string) {
	for name != "" {
		all = append(all, name)
		name = name[:max(strings.LastIndex(name, separator), 0)]
	}
	return all
}

// listed reports whether a word is in a list of words.
func listed(list, word string) bool {
	if word == "" || !strings.Contains(list, word) {
		return false
	}
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}

func capitalised(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }
