package fix

import (
	"bytes"
	"slices"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// The harms that only a trial shows.
const (
	unparsed   = "the code would no longer parse"
	absorbed   = "it would change how the code beside it is read"
	commented  = "a comment would swallow some of the new code"
	reindented = "it would change the white space inside a string or comment"
)

// A change is one edit, seen in the trees from before and after all of them.
type change struct {
	before, after *syntax.Tree
	old, now      source.Span
	floor, limit  int // no other edit touches the old text from floor up to limit
	found         *finding.Finding
}

// neighbours holds the tokens round the edit to being read as they were. That
// finds a comment or here-document that takes in what follows, words that are
// run together, and a statement that takes the place of a deleted body.
func (c *change) neighbours() string {
	if c.before.Language.Name == "Markdown" { // its tokens are single marks in running text
		return ""
	}
	if c.old.Start > c.floor && !c.survives(c.before.NodeAt(c.old.Start-1), c.now.Start-c.old.Start) {
		return absorbed
	}
	text, shift := c.before.Text, c.now.End-c.old.End
	deletes := len(bytes.TrimSpace(c.after.Text[c.now.Start:c.now.End])) == 0
	for at, lastLine := c.old.End, false; at < c.limit; at++ {
		if lastLine = lastLine || text[at] == '\n'; text[at] <= ' ' {
			continue
		}
		n := c.before.NodeAt(at)
		if !c.survives(n, shift) {
			return absorbed
		}
		if c.before.IsLeaf(n) {
			at = c.before.Span(n).End - 1
		}
		if comment(c.before, n) != syntax.None {
			continue
		}
		if deletes && !c.before.Broken() && bodies(c.after, c.after.NodeAt(at+shift)) > bodies(c.before, n) {
			return absorbed
		}
		if deletes = false; lastLine {
			break
		}
	}
	return ""
}

// survives reports whether a token is still one, shift bytes on. Text that the edit is a part of may change.
func (c *change) survives(n syntax.Node, shift int) bool {
	tree, span := c.before, c.before.Span(n)
	overlaps := func(s source.Span) bool { return s.Start < c.old.End && s.End > c.old.Start }
	if n == syntax.Root || !tree.IsLeaf(n) || len(bytes.TrimSpace(tree.Bytes(n))) == 0 ||
		span.Start < c.floor || span.End > c.limit || overlaps(span) {
		return true
	}
	now := c.after.NodeAt(span.Start + shift)
	if c.after.Span(now) == (source.Span{Start: span.Start + shift, End: span.End + shift}) {
		return true
	}
	if comment(tree, n) != syntax.None {
		return comment(c.after, now) != syntax.None
	}
	parent := tree.Parent(n)
	return (tree.IsText(n) || tree.IsText(parent) || kind(tree, parent) == "concatenation") &&
		overlaps(tree.Span(parent))
}

func kind(tree *syntax.Tree, n syntax.Node) string { return tree.Language.KindName(tree.Kind(n)) }

// comment returns the comment that n is or lies in, or None.
func comment(tree *syntax.Tree, n syntax.Node) syntax.Node {
	for range 3 { // no grammar nests the parts of one deeper
		if n == syntax.None || tree.IsComment(n) {
			return n
		}
		n = tree.Parent(n)
	}
	return syntax.None
}

// bodies counts the branches and loops that hold a node.
func bodies(tree *syntax.Tree, n syntax.Node) (count int) {
	for ; n != syntax.None; n = tree.Parent(n) {
		switch kind(tree, n) {
		case "if_statement",
			"if_expression",
			"while_statement",
			"while_expression",
			"for_statement",
			"for_in_statement",
			"foreach_statement",
			"enhanced_for_statement",
			"for_range_loop",
			"labeled_statement",
			"lambda_expression",
			"arrow_function",
			"return_statement",
			"assignment",
			"assignment_expression",
			"variable_declarator":
			count++
		}
	}
	return count
}

// comments finds a comment that a metavariable ended with, and that now runs on over the template's code.
func (c *change) comments() string {
	var old [][]byte
	for n := c.before.NodeAt(c.old.Start); int(n) < c.before.Len() && c.before.Span(n).Start < c.old.End; n++ {
		if span := c.before.Span(n); c.before.IsComment(n) && span.Start > c.old.Start {
			old = append(old, bytes.TrimSpace(c.before.Bytes(n)))
		}
	}
	for n := c.after.NodeAt(c.now.Start); old != nil && int(n) < c.after.Len() &&
		c.after.Span(n).Start < c.now.End; n++ {
		text := bytes.TrimSpace(c.after.Bytes(n))
		if c.after.IsComment(n) && !slices.ContainsFunc(old, func(was []byte) bool { return bytes.Equal(text, was) }) &&
			slices.ContainsFunc(old, func(was []byte) bool { return bytes.HasPrefix(text, was) }) {
			return commented
		}
	}
	return ""
}

// A textLine is a line that begins inside a string or comment.
type textLine struct {
	words  [2]string // of the line before and of this one, as far as they are in the text
	space  string    // the line end before it, and its indentation
	offset int       // of its indentation from that of the text's first line, if only that matters
	floats bool
}

// indentation finds a line of a string that the template's indentation has moved.
func (c *change) indentation() string {
	old, now := textLines(c.before, c.old), textLines(c.after, c.now)
	same := func(a, b textLine) bool {
		return a.space == b.space || a.floats && b.floats && (a.offset == b.offset || b.words[1] == "")
	}
	byWords := map[[2]string][]textLine{}
	for _, line := range old {
		if !slices.Contains(byWords[line.words], line) {
			byWords[line.words] = append(byWords[line.words], line)
		}
	}
	derives := slices.ContainsFunc(c.found.Variables, func(v finding.Variable) bool { return v.Derived })
	for i, line := range now {
		earlier := byWords[line.words]
		if earlier == nil && derives && len(old) == len(now) { // a transform may have changed the words
			earlier = old[i : i+1]
		}
		if earlier != nil && !slices.ContainsFunc(earlier, func(was textLine) bool { return same(was, line) }) {
			return reindented
		}
	}
	return ""
}

func textLines(tree *syntax.Tree, span source.Span) (lines []textLine) {
	text := tree.Text
	for end := span.Start; ; end++ {
		next := bytes.IndexByte(text[min(end, span.End):span.End], '\n')
		if next < 0 {
			return lines
		}
		end += next
		n := tree.NodeAt(end)
		if !tree.KeepsIndentation(n) {
			continue
		}
		if whole := comment(tree, n); whole != syntax.None {
			n = whole
		}
		node := tree.Span(n)
		floats := tree.IsComment(n) || kind(tree, n) == "block_scalar"
		if floats && end+1 == node.End {
			continue
		}
		previous := text[node.Start:end]
		previous = previous[bytes.LastIndexByte(previous, '\n')+1:]
		own, _, _ := bytes.Cut(text[end+1:node.End], []byte("\n"))
		indent := indentOf(text, end+1)
		line := textLine{
			words: [2]string{string(bytes.TrimSpace(previous)), string(bytes.TrimSpace(own))},
			space: string(text[end-len(previous)+len(bytes.TrimSuffix(previous, []byte("\r"))) : end+1+indent]),
		}
		if line.floats = floats; floats {
			line.offset = indent - indentOf(text, bytes.LastIndexByte(text[:node.Start], '\n')+1)
		}
		lines = append(lines, line)
	}
}

func indentOf(text []byte, lineStart int) int {
	return len(text[lineStart:]) - len(bytes.TrimLeft(text[lineStart:], " \t"))
}
