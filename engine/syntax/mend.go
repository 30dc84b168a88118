package syntax

import (
	"bytes"
	"slices"
)

// A mend changes the node n, which with its descendants is the end of nodes.
type mend func(nodes []node, n Node, text []byte) []node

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
		return withLeaves(
			nodes,
			n,
			node{start: start, end: start + 1, kind: edge},
			node{
				start: start + 1,
				end:   end - 1,
				kind:  inner,
				flags: isNamed,
			},
			node{start: end - 1, end: end, kind: edge},
		)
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
		if !slices.Contains(fields, nodes[n].field) {
			return nodes
		}
		nodes[n].kind, nodes[n+1].field = 0, nodes[n].field
		return dissolve(nodes, n)
	})
}

// trim ends each kind with its own code, not with the blank lines and comments that follow.
func (g *grammar) trim(kinds ...string) {
	for _, kind := range kinds {
		g.mend(kind, func(nodes []node, n Node, text []byte) []node {
			own := &nodes[n]
			for last := lastChild(nodes, n); last != n && nodes[last].flags&isExtra != 0; last = lastChild(nodes, n) {
				nodes[last].parent, own.after, own.end = own.parent, last, nodes[last].start
			}
			own.end = own.start + uint32(len(bytes.TrimRight(text[own.start:own.end], " \t\r\n")))
			return nodes
		})
	}
}

// joinTrailingLambdas makes one call of Kotlin's f(a) { b }, which the grammar reads as a call of a call.
func (g *grammar) joinTrailingLambdas() {
	call, lambda := g.kind("call_expression", true), g.kind("annotated_lambda", true)
	g.mend("call_expression", func(nodes []node, n Node, _ []byte) []node {
		inner := n + 1
		trailing := nodes[inner].after
		if nodes[inner].kind != call || int(trailing)+1 >= len(nodes) || nodes[trailing+1].kind != lambda {
			return nodes
		}
		suffix := lastChild(nodes, inner)
		if nodes[lastChild(nodes, suffix)].kind == lambda {
			return nodes
		}
		nodes[trailing].parent, nodes[suffix].after, nodes[suffix].end =
			suffix, nodes[trailing].after, nodes[trailing].end
		nodes[inner].kind, nodes[trailing].kind = 0, 0
		return dissolve(nodes, n)
	})
}

// lastChild returns n itself for a leaf.
func lastChild(nodes []node, n Node) Node {
	child := nodes[n].after - 1
	for child != n && nodes[child].parent != n {
		child = nodes[child].parent
	}
	return child
}

// dissolve removes the nodes from top on whose kind is 0, and gives their children to their parents.
func dissolve(nodes []node, top Node) []node {
	// For each node, these hold its new place, and that of the parent that its children get.
	places, heirs := make([]Node, len(nodes)-int(top)+1), make([]Node, len(nodes)-int(top))
	kept := nodes[:top]
	for i, old := range nodes[top:] {
		if old.parent >= top {
			old.parent = heirs[old.parent-top]
		}
		if places[i], heirs[i] = Node(len(kept)), old.parent; old.kind != 0 {
			heirs[i], kept = places[i], append(kept, old)
		}
	}
	places[len(heirs)] = Node(len(kept))
	for i := int(top); i < len(kept); i++ {
		kept[i].after = places[kept[i].after-top]
	}
	return kept
}
