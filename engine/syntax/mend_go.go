package syntax

import "slices"

// An indexer turns Go's a[b[c]] and a[b](c), which the grammar takes for generics, into index expressions.
type indexer struct {
	// readings gives the kind of expression, or 0 for no node, that each kind may stand for.
	readings map[Kind]Kind
	fields   map[Kind][]Field // of each expression's children, in order

	arguments, pointer, qualified, index, selector, member Kind
}

func (g *grammar) preferIndexing() {
	kind := func(name string) Kind { return g.kind(name, true) }
	x := &indexer{
		arguments: kind("type_arguments"), pointer: kind("pointer_type"), qualified: kind("qualified_type"),
		index: kind("index_expression"), selector: kind("selector_expression"), member: kind("field_identifier"),
	}
	x.readings = map[Kind]Kind{
		kind("type_instantiation_expression"): x.index, kind("generic_type"): x.index,
		kind("type_identifier"): kind("identifier"), kind("package_identifier"): kind("identifier"),
		x.qualified: x.selector, x.pointer: kind("unary_expression"), x.arguments: 0, kind("type_elem"): 0,
	}
	for _, token := range []string{"[", "]", ".", "*"} {
		x.readings[g.kind(token, false)] = g.kind(token, false)
	}
	x.fields = map[Kind][]Field{
		x.index:                  {g.field("operand"), 0, g.field("index")},
		x.selector:               {g.field("operand"), 0, g.field("field")},
		kind("unary_expression"): {g.field("operator"), g.field("operand")},
	}
	g.mend("type_instantiation_expression", func(nodes []node, n Node, _ []byte) []node {
		if nodes[n+1].kind == x.pointer || !x.couldIndex(nodes, n) { // in an expression, the * binds last
			return nodes
		}
		return x.reread(nodes, n, n, Node(len(nodes)))
	})
	g.mend("call_expression", x.call)
}

// couldIndex reports whether the nodes from n down also read as an expression.
func (x *indexer) couldIndex(nodes []node, n Node) bool {
	return !slices.ContainsFunc(nodes[n:nodes[n].after], func(part node) bool {
		_, known := x.readings[part.kind]
		return !known
	})
}

// call makes an index expression of a callee and its one type argument.
func (x *indexer) call(nodes []node, n Node, _ []byte) []node {
	callee, brackets := n+1, nodes[n+1].after
	if int(brackets) == len(nodes) || nodes[brackets].kind != x.arguments || !x.couldIndex(nodes, brackets) {
		return nodes
	}
	if slices.ContainsFunc(
		nodes[brackets:nodes[brackets].after],
		func(part node) bool { return part.kind == x.qualified },
	) {
		return nodes // ast-grep too reads f[pkg.T]() as generic
	}
	// The brackets' own node moves in front of the callee, and takes it in.
	whole := nodes[brackets]
	whole.kind, whole.start, whole.field = x.index, nodes[callee].start, nodes[callee].field
	for i := brackets; i > callee; i-- {
		nodes[i] = nodes[i-1]
		nodes[i].parent++
		nodes[i].after++
	}
	nodes[callee] = whole
	for child := brackets + 1; child < whole.after; child = nodes[child].after {
		nodes[child].parent = callee
	}
	nodes = x.reread(nodes, n, brackets+1, whole.after)
	labelChildren(nodes, callee, x.fields[x.index])
	return nodes
}

// reread gives the nodes in a range below top their readings.
func (x *indexer) reread(nodes []node, top, from, to Node) []node {
	for n := from; n < to; n++ {
		nodes[n].kind = x.readings[nodes[n].kind]
	}
	count := len(nodes)
	nodes = dissolve(nodes, top)
	for n := from; n < to-Node(count-len(nodes)); n++ {
		if labelChildren(nodes, n, x.fields[nodes[n].kind]); nodes[n].kind == x.selector {
			nodes[nodes[n].after-1].kind = x.member
		}
	}
	return nodes
}

func labelChildren(nodes []node, n Node, fields []Field) {
	child := n + 1
	for _, field := range fields {
		nodes[child].field, nodes[child].outerField, child = field, 0, nodes[child].after
	}
}
