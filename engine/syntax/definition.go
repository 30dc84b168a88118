package syntax

import (
	"iter"
	"slices"
	"sort"
	"strings"

	"kelpie/engine/source"
)

// Grammars name their nodes by habit, so these lists of words serve every language.
const (
	// A definition's kind is a noun, alone or with one of the endings.
	definitionNouns = "function generator_function method singleton_method constructor class abstract_class struct " +
		"enum interface trait impl mod module internal_module namespace object record protocol " +
		"type_spec message service"
	definitionEndings = "definition declaration item specifier"
	// A binding defines its name only if its value is one of functionValues.
	bindings       = "variable_declarator pair public_field_definition field_definition assignment_expression"
	functionValues = "arrow_function function function_expression generator_function class"
	// A wrapper stands for the definition that it holds.
	wrappers = "decorated_definition export_statement lexical_declaration type_declaration template_declaration"
	// A statement's kind ends in one of statementEndings, or its parent's in one of bodyEndings.
	statementEndings = "statement declaration definition clause item"
	bodyEndings      = "block body statements"
	nameEndings      = "identifier name constant"
)

func (t *Tree) kindName(n Node) string { return t.Language.KindName(t.Kind(n)) }

// ending is the last word of a node's kind.
func (t *Tree) ending(n Node) string {
	kind := t.kindName(n)
	return kind[strings.LastIndexByte(kind, '_')+1:]
}

// childIn returns the child in the first of the named fields that a node has, or None.
func (t *Tree) childIn(n Node, names ...string) Node {
	for _, name := range names {
		if field := slices.Index(t.Language.Fields(), name); field >= 0 {
			if child := t.Child(n, Field(field+1)); child != None {
				return child
			}
		}
	}
	return None
}

// Defines returns the name of the function, type or module that a node defines, or "".
func (t *Tree) Defines(n Node) string {
	if n == Root || t.IsLeaf(n) {
		return ""
	}
	kind := t.kindName(n)
	if among(bindings, kind) {
		name, value := t.childIn(n, "name", "key", "property", "left"), t.childIn(n, "value", "right")
		if name == None || value == None || !among(functionValues, t.kindName(value)) {
			return ""
		}
		return string(t.Bytes(name))
	}
	if ending := t.ending(n); among(definitionEndings, ending) {
		kind = strings.TrimSuffix(kind, "_"+ending)
	}
	if !among(definitionNouns, kind) {
		return ""
	}
	name := t.childIn(n, "name", "declarator", "type")
	for inner := name; inner != None; inner = t.childIn(inner, "declarator") {
		name = inner // C wraps a name in its pointers and parameters
	}
	if name == None && !among(functionValues, t.kindName(n)) { // a grammar without fields
		for child := range t.Children(n) {
			if name == None && t.IsNamed(child) && among(nameEndings, t.ending(child)) {
				name = child
			}
		}
	}
	if name == None {
		return ""
	}
	return t.receiver(n) + string(t.Bytes(name))
}

// receiver tells apart Go's methods of one name.
func (t *Tree) receiver(n Node) string {
	if list := t.childIn(n, "receiver"); list != None {
		for part := list; part < t.After(list); part++ {
			if t.kindName(part) == "type_identifier" {
				return string(t.Bytes(part)) + "."
			}
		}
	}
	return ""
}

// Unwrap returns the definition that a node is or, as a decorator or an export does, stands for.
func (t *Tree) Unwrap(n Node) (definition Node, name string) {
	if name = t.Defines(n); name != "" {
		return n, name
	}
	if among(wrappers, t.kindName(n)) {
		for child := range t.Children(n) {
			if definition, name = t.Unwrap(child); name != "" {
				return definition, name
			}
		}
	}
	return None, ""
}

// IsName reports whether a node is a name that a person could change.
func (t *Tree) IsName(n Node) bool {
	return t.IsLeaf(n) && t.IsNamed(n) && among(nameEndings, t.ending(n))
}

// firstFrom returns the first node that starts at or after an offset, which may be one past the last.
func (t *Tree) firstFrom(offset int) Node {
	return Node(sort.Search(t.Len(), func(i int) bool { return int(t.nodes[i].start) >= offset }))
}

// Starting yields the nodes that start within a span, in order.
func (t *Tree) Starting(span source.Span) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for n := t.firstFrom(span.Start); int(n) < t.Len() && int(t.nodes[n].start) < span.End && yield(n); {
			n++
		}
	}
}

// Innermost returns the smallest node that holds an offset.
func (t *Tree) Innermost(offset int) Node {
	n := max(t.firstFrom(offset+1)-1, Root)
	for n != Root && int(t.nodes[n].end) <= offset {
		n = t.Parent(n)
	}
	return n
}

// Statement returns the statement that holds a node, up to the block that it
// opens. That is the same code however a formatter breaks its lines.
func (t *Tree) Statement(n Node) (_ source.Span, ok bool) {
	inner := n
	for ; n != Root && !t.IsComment(n) && !among(bodyEndings, t.ending(n)); n = t.Parent(n) {
		parent := t.Parent(n)
		if parent != Root && !among(bodyEndings, t.ending(parent)) &&
			(t.IsLeaf(n) || !among(statementEndings, t.ending(n))) {
			continue
		}
		span := t.Span(n)
		for part := inner + 1; part < t.After(n); part++ {
			if !t.IsLeaf(part) && (among(bodyEndings, t.ending(part)) || t.kindName(part) == "compound_statement") {
				span.End = t.Span(part).Start
				break
			}
		}
		for part := n; t.broken && part < t.After(n) && t.Span(part).Start < span.End; part++ {
			if t.isFault(part) {
				return span, false
			}
		}
		return span, true
	}
	return source.Span{}, false
}

func (t *Tree) isFault(n Node) bool { return t.Kind(n) == t.Language.ErrorKind() || t.IsMissing(n) }

// A Damage is a syntax error, and the top-level item that it spoils.
type Damage struct {
	Offset int
	Item   source.Span
}

// Damages lists the tree's syntax errors.
func (t *Tree) Damages() (damages []Damage) {
	item, spoilt := Root, source.Span{}
	for n := Root; t.broken && int(n) < t.Len(); n++ {
		if t.Parent(n) == Root && t.Kind(Root) != t.Language.ErrorKind() {
			item = n
		}
		if t.isFault(n) {
			if t.Span(item).End > spoilt.End {
				spoilt = t.withStrays(item)
			}
			damages, n = append(damages, Damage{t.Span(n).Start, spoilt}), t.After(n)-1
		}
	}
	return damages
}

// withStrays widens a top-level item over the indented ones round it, which an error has cut loose from their block.
func (t *Tree) withStrays(item Node) source.Span {
	span := t.Span(item)
	isIndented := func(n Node) bool { return n != None && t.Span(n).Start > 0 && t.Text[t.Span(n).Start-1] != '\n' }
	for n := item; n != Root && isIndented(t.Previous(n)); {
		n = t.Previous(n)
		span.Start = t.Span(n).Start
	}
	for n := item; n != Root && isIndented(t.Next(n)); {
		n = t.Next(n)
		span.End = t.Span(n).End
	}
	return span
}
