package syntax

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"strings"

	"kelpie/engine/source"
)

// A Tree is the nodes of one text, each parent before its children, so that a
// node's descendants are the run of nodes that follows it.
type Tree struct {
	Language *Language
	Text     []byte
	// Region is the part of Text that is in Language, or is empty if all of it is.
	Region source.Span
	// Parts are what an Outline has parsed of Text, in order. They are nil if that is all of it.
	Parts  []source.Span
	nodes  []node
	broken bool
}

// A Node is a position in a Tree.
type Node int32

const (
	// Root is the first node of every tree.
	Root Node = 0
	// None is the answer when there is no such node.
	None Node = -1
)

type node struct {
	start, end    uint32
	parent, after Node
	kind          Kind
	// A child has two fields if a hidden rule that gives it one has its own.
	field, outerField Field
	flags             flags
}

type flags uint8

const (
	isNamed flags = 1 << iota
	isComment
	isExtra
	isMissing
	needsMend
	followsGap
)

// Len is the number of nodes.
func (t *Tree) Len() int { return len(t.nodes) }

// Broken reports whether the parser had to skip or make up any text.
func (t *Tree) Broken() bool { return t.broken }

// Kind returns a node's kind.
func (t *Tree) Kind(n Node) Kind { return t.nodes[n].kind }

// Span returns a node's extent in Text.
func (t *Tree) Span(n Node) source.Span {
	return source.Span{Start: int(t.nodes[n].start), End: int(t.nodes[n].end)}
}

// Bytes returns a node's text.
func (t *Tree) Bytes(n Node) []byte { return t.Text[t.nodes[n].start:t.nodes[n].end] }

// IsNamed is false for keywords and punctuation.
func (t *Tree) IsNamed(n Node) bool { return t.nodes[n].flags&isNamed != 0 }

// IsComment reports whether a node is a comment.
func (t *Tree) IsComment(n Node) bool { return t.nodes[n].flags&isComment != 0 }

// IsExtra reports whether a node is of a sort that may stand anywhere.
func (t *Tree) IsExtra(n Node) bool { return t.nodes[n].flags&isExtra != 0 }

// IsMissing reports whether the parser made a node up to get past an error.
func (t *Tree) IsMissing(n Node) bool { return t.nodes[n].flags&isMissing != 0 }

// FollowsGap reports whether some siblings right before a node were left unparsed.
func (t *Tree) FollowsGap(n Node) bool { return t.nodes[n].flags&followsGap != 0 }

// IsLeaf reports whether a node has no children.
func (t *Tree) IsLeaf(n Node) bool { return t.nodes[n].after == n+1 }

// Parent returns None for the root.
func (t *Tree) Parent(n Node) Node { return t.nodes[n].parent }

// After returns the position that follows a node's last descendant.
func (t *Tree) After(n Node) Node { return t.nodes[n].after }

// FirstChild returns None for a leaf.
func (t *Tree) FirstChild(n Node) Node {
	if t.IsLeaf(n) {
		return None
	}
	return n + 1
}

// Next returns the sibling after a node, or None.
func (t *Tree) Next(n Node) Node {
	if next := t.nodes[n].after; int(next) < len(t.nodes) && t.nodes[next].parent == t.nodes[n].parent {
		return next
	}
	return None
}

// Previous returns the sibling before a node, or None.
func (t *Tree) Previous(n Node) Node {
	parent, previous := t.nodes[n].parent, n-1
	if previous == parent {
		return None
	}
	for t.nodes[previous].parent != parent {
		previous = t.nodes[previous].parent
	}
	return previous
}

// Children yields a node's children in order.
func (t *Tree) Children(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child, end := n+1, t.nodes[n].after; child < end && yield(child); {
			child = t.nodes[child].after
		}
	}
}

// InField reports whether a node has a field in its parent.
func (t *Tree) InField(n Node, field Field) bool {
	return t.nodes[n].field == field || t.nodes[n].outerField == field
}

// Child returns a node's first child in a field, or None.
func (t *Tree) Child(n Node, field Field) Node {
	for child := range t.Children(n) {
		if t.InField(child, field) {
			return child
		}
	}
	return None
}

// Comments yields each comment, in order.
func (t *Tree) Comments() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for n := Root; int(n) < len(t.nodes); n++ {
			if t.IsComment(n) {
				if !yield(n) {
					return
				}
				n = t.After(n) - 1
			}
		}
	}
}

// maxIndent keeps the outline of a deep tree in proportion to its size.
const maxIndent = 100

// Print writes an outline of the tree: each node's field, kind and extent, in
// lines and characters from 1, and each leaf's text. Keywords and punctuation
// are left out unless all is set.
// remark, unless it is nil, gives text to end a node's line with.
func (t *Tree) Print(w io.Writer, all bool, remark func(Node) string) error {
	out, file, g := bufio.NewWriter(w), source.New("", t.Text), t.Language.grammar()
	depths := make([]int, len(t.nodes))
	for i, item := range t.nodes {
		n := Node(i)
		if n != Root {
			depths[n] = depths[item.parent] + 1
		}
		if !all && !t.IsNamed(n) && !t.IsMissing(n) && item.field == 0 {
			continue
		}
		line := strings.Repeat("  ", min(depths[n], maxIndent))
		if item.field != 0 {
			line += g.fields[item.field] + ": "
		}
		if t.IsMissing(n) {
			line += "MISSING "
		}
		if name := g.kinds[item.kind].name; t.IsNamed(n) {
			line += name
		} else {
			line += fmt.Sprintf("%q", name)
		}
		start, end := file.Position(int(item.start)), file.Position(int(item.end))
		line += fmt.Sprintf(" %d:%d-%d:%d", start.Line+1, start.Column+1, end.Line+1, end.Column+1)
		if t.IsNamed(n) && t.IsLeaf(n) {
			line += fmt.Sprintf(" %.60q", t.Bytes(n))
		}
		if remark != nil {
			line += remark(n)
		}
		_, _ = out.WriteString(line + "\n") // Flush reports the error
	}
	return out.Flush()
}
