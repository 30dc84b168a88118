package author

import (
	"bytes"
	"slices"
	"unicode"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// selectedNode returns the one expression or statement that a selection means. It is None for several statements,
// whose innermost common node is the whole body that they stand in.
func selectedNode(tree *syntax.Tree, selected source.Span) syntax.Node {
	text := tree.Text[selected.Start:selected.End]
	selected.Start = selected.End - len(bytes.TrimLeftFunc(text, unicode.IsSpace))
	selected.End = selected.Start + len(bytes.TrimSpace(text))
	node := covering(tree, selected)
	parts, comments := partsIn(tree, node, selected)
	if len(parts) == 1 && comments {
		part := tree.Span(parts[0])
		return selectedNode(tree, source.Span{Start: max(part.Start, selected.Start), End: min(part.End, selected.End)})
	}
	if node == syntax.Root || areStatements(tree, parts) {
		return syntax.None
	}
	// A selection that takes in a statement's semicolon still means its expression.
	only := tree.FirstChild(node)
	if only != syntax.None && tree.IsNamed(only) && string(tree.Bytes(node)) == string(tree.Bytes(only))+";" {
		return only
	}
	return node
}

// covering returns the innermost named node that holds a span.
func covering(tree *syntax.Tree, held source.Span) syntax.Node {
	best := syntax.Root
	for node := syntax.Root; int(node) < tree.Len(); node++ {
		if span := tree.Span(node); span.Start > held.Start || span.End < held.End {
			node = tree.After(node) - 1
		} else if tree.IsNamed(node) {
			best = node
		}
	}
	return best
}

// partsIn returns the children that a selection touches, apart from comments and what only ends a statement.
func partsIn(tree *syntax.Tree, parent syntax.Node, selected source.Span) (parts []syntax.Node, comments bool) {
	for child := range tree.Children(parent) {
		switch span := tree.Span(child); {
		case span.End <= selected.Start || span.Start >= selected.End:
		case tree.IsComment(child):
			comments = true
		case tree.IsNamed(child) || len(bytes.Trim(tree.Bytes(child), "; \r\n")) > 0:
			parts = append(parts, child)
		}
	}
	return parts, comments
}

// areStatements reports whether siblings merely follow one another: they play one role in their parent, and a line
// end or a semicolon parts each from the next. A brace that the selection ran into changes nothing.
func areStatements(tree *syntax.Tree, parts []syntax.Node) bool {
	parts = slices.DeleteFunc(parts, func(part syntax.Node) bool {
		return string(tree.Bytes(part)) == "{" || string(tree.Bytes(part)) == "}"
	})
	for i := 1; i < len(parts); i++ {
		first, second := parts[i-1], parts[i]
		between := tree.Text[max(tree.Span(first).End-1, 0):tree.Span(second).Start]
		if !tree.IsNamed(first) || !tree.IsNamed(second) || !bytes.ContainsAny(between, ";}\n") {
			return false
		}
		for _, name := range tree.Language.Fields() {
			if field, _ := tree.Language.Field(name); tree.InField(first, field) != tree.InField(second, field) {
				return false
			}
		}
	}
	return len(parts) > 1
}
