package syntax

// #include "runtime.h"
import "C"

import (
	"slices"
	"unsafe"
)

// bridge gives an older grammar's trees the shape that they have in ast-grep,
// wherever that takes no more than showing, hiding or labelling nodes.
func (g *grammar) bridge(language string) {
	switch language {
	case "Bash":
		g.renameIf("special_variable_name", "0", "variable_name")
	case "Css":
		g.fill("string_value", "string_content", 1)
		g.fill("class_name", "identifier", 0)
	case "Go":
		g.show("_statement_list", "statement_list")
		g.show("_interpreted_string_literal_basic_content", "interpreted_string_literal_content")
		g.hide("\n")
		g.quote("raw_string_literal", "`", "raw_string_literal_content")
		g.label("keyed_element", "key", "value")
	case "JavaScript":
		g.unwrap("expression_statement", "initializer", "condition")
	case "Kotlin":
		g.show("_quest", "quest")
		g.show("_receiver_type", "receiver_type")
		g.show("null", "null_literal")
		g.show("${", "interpolation_expression_start")
		g.show("$", "interpolation_identifier_start")
		g.label("if_expression", "condition", "consequence", "alternative")
		g.labelKind("receiver_type", "receiver")
	case "Markdown":
		g.labelKind("info_string", "info_string")
	case "Php":
		g.show("?>", "php_end_tag")
	case "Python":
		g.show("except_group_clause", "except_clause")
	case "Swift":
		g.show("nil", "nil_literal")
	}
}

// A mend changes the node n, which with its descendants is the end of nodes.
type mend func(nodes []node, n Node, text []byte) []node

// kind returns the kind with a name, which it adds if there is none.
func (g *grammar) kind(name string, named bool) Kind {
	if index := slices.IndexFunc(g.kinds, func(k kindInfo) bool { return k.name == name && (k.flags&isNamed != 0) == named }); index >= 0 {
		return Kind(index)
	}
	return g.addKind(name, named)
}

// field returns the field with a name, which it adds if there is none.
func (g *grammar) field(name string) Field {
	if !slices.Contains(g.fields, name) {
		g.fields = append(g.fields, name)
	}
	return Field(slices.Index(g.fields, name))
}

func (g *grammar) setShown(symbol string, kind Kind) {
	for i, name := range unsafe.Slice(g.tables.symbol_names, len(g.shown)) {
		if *name == C.char(symbol[0]) && staticString(name) == symbol {
			g.kinds[g.shown[i]], g.shown[i] = kindInfo{}, kind
		}
	}
}

// show makes a symbol, hidden or not, a named node.
func (g *grammar) show(symbol, kind string) { g.setShown(symbol, g.kind(kind, true)) }

func (g *grammar) hide(symbol string) { g.setShown(symbol, 0) }

func (g *grammar) mend(kind string, change mend) {
	info := &g.kinds[g.kind(kind, true)]
	info.flags, info.mend = info.flags|needsMend, change
}

// renameIf changes the kind of the nodes that have a text.
func (g *grammar) renameIf(kind, text, to string) {
	renamed := g.kind(to, true)
	g.mend(kind, func(nodes []node, n Node, source []byte) []node {
		if string(source[nodes[n].start:nodes[n].end]) == text {
			nodes[n].kind = renamed
		}
		return nodes
	})
}

// label gives fields to the named children of a kind, in order.
func (g *grammar) label(kind string, names ...string) {
	var fields []Field
	for _, name := range names {
		fields = append(fields, g.field(name))
	}
	g.mend(kind, func(nodes []node, n Node, _ []byte) []node {
		for child, rest := n+1, fields; int(child) < len(nodes) && len(rest) > 0; child = nodes[child].after {
			if nodes[child].flags&(isNamed|isExtra) == isNamed {
				nodes[child].field, rest = rest[0], rest[1:]
			}
		}
		return nodes
	})
}

// labelKind gives a field to every node of a kind.
func (g *grammar) labelKind(kind, name string) {
	field := g.field(name)
	g.mend(kind, func(nodes []node, n Node, _ []byte) []node {
		nodes[n].field = field
		return nodes
	})
}

// withLeaves replaces the children of n.
func withLeaves(nodes []node, n Node, leaves ...node) []node {
	nodes = nodes[:n+1]
	for _, leaf := range leaves {
		leaf.parent, leaf.after = n, Node(len(nodes)+1)
		nodes = append(nodes, leaf)
	}
	nodes[n].after = Node(len(nodes))
	return nodes
}

// quote splits a token into its two one-byte quotes and its content.
func (g *grammar) quote(kind, quote, content string) {
	edge, inner := g.kind(quote, false), g.kind(content, true)
	g.mend(kind, func(nodes []node, n Node, _ []byte) []node {
		start, end := nodes[n].start, nodes[n].end
		if end-start < 2 {
			return nodes
		}
		return withLeaves(nodes, n, node{start: start, end: start + 1, kind: edge},
			node{start: start + 1, end: end - 1, kind: inner, flags: isNamed}, node{start: end - 1, end: end, kind: edge})
	})
}

// fill makes a node of what a kind holds between its quotes, of which it has none or one on each side.
func (g *grammar) fill(kind, content string, quotes uint32) {
	inner := g.kind(content, true)
	g.mend(kind, func(nodes []node, n Node, _ []byte) []node {
		leaf := node{start: nodes[n].start + quotes, end: nodes[n].end - quotes, kind: inner, flags: isNamed}
		switch children := nodes[n+1:]; {
		case len(children) != 2*int(quotes) || leaf.start >= leaf.end:
			return nodes
		case quotes == 0:
			return withLeaves(nodes, n, leaf)
		default:
			return withLeaves(nodes, n, children[0], leaf, children[1])
		}
	})
}

// unwrap puts a node's children in its place if its field is one of names. The first takes the field.
func (g *grammar) unwrap(kind string, names ...string) {
	var fields []Field
	for _, name := range names {
		fields = append(fields, g.field(name))
	}
	g.mend(kind, func(nodes []node, n Node, _ []byte) []node {
		wrapper := nodes[n]
		if !slices.Contains(fields, wrapper.field) {
			return nodes
		}
		nodes = slices.Delete(nodes, int(n), int(n)+1)
		for i := range nodes[n:] {
			moved := &nodes[int(n)+i]
			if moved.after--; moved.parent != n {
				moved.parent--
			} else if moved.parent = wrapper.parent; i == 0 {
				moved.field = wrapper.field
			}
		}
		return nodes
	})
}
