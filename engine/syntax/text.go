package syntax

import (
	"bytes"
	"sort"
	"strings"
)

// NodeAt returns the deepest node that holds the byte at an offset, or else the root.
func (t *Tree) NodeAt(offset int) Node {
	n := Node(sort.Search(len(t.nodes), func(i int) bool { return int(t.nodes[i].start) > offset }) - 1)
	for n > Root && int(t.nodes[n].end) <= offset {
		n = t.Parent(n)
	}
	return max(n, Root)
}

// IsText reports whether a node is a string, a here-document, a comment or the
// like, or a part of one that is not code.
func (t *Tree) IsText(n Node) bool {
	name := t.name(n)
	if !t.IsNamed(n) || among("concatenated_string chained_string string_array string_interpolation", name) {
		return false
	}
	for word := range strings.SplitSeq(name, "_") {
		if among("string heredoc nowdoc comment text scalar sigil charlist quoted regex subshell", word) {
			return name != "subshell" || t.Language.Name == "Ruby"
		}
	}
	return among("code_fence_content indented_code_block", name)
}

// KeepsIndentation reports whether the indentation after a line end that lies
// in n, and in none of its children, is a part of what n holds.
func (t *Tree) KeepsIndentation(n Node) bool {
	if t.Language.Name == "Html" {
		for above := n; above != None; above = t.Parent(above) {
			if t.name(above) == "element" && t.After(above) > above+3 &&
				listed("pre textarea", string(t.Bytes(above+3))) {
				return true
			}
		}
	}
	if among("text jsx_text inline preproc_arg string_scalar double_quote_scalar single_quote_scalar", t.name(n)) {
		return t.Language.Name == "Php"
	}
	return t.IsText(n) ||
		n != Root && t.IsLeaf(n) && (t.IsText(t.Parent(n)) || len(bytes.Trim(t.Bytes(n), " \t\r\n\\")) > 0)
}
