package delta

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"strings"
	"unicode"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

const (
	// maxCode keeps nested matches from costing the square of a file's size.
	maxCode = 16 << 10
	// maxReach is how much of a long line counts on either side of a finding.
	maxReach = 240
	// maxStatement is the most that a tool's finding takes in; past it, its line stands for it.
	maxStatement = 2 << 10
)

// A Marker marks the findings of one text.
type Marker struct {
	tree   *syntax.Tree
	within map[syntax.Node]uint32
	buffer []byte
}

// NewMarker takes the text's tree, which is nil if it has no grammar.
func NewMarker(tree *syntax.Tree) *Marker {
	return &Marker{tree: tree, within: map[syntax.Node]uint32{}}
}

// Match marks a finding that is a node of the tree.
func (m *Marker) Match(found *finding.Finding) {
	n, code := syntax.Node(found.Node), found.Span
	keepsTokens := found.Rule.Action != rules.NoAction
	if !keepsTokens {
		code.End = min(code.End, code.Start+maxCode)
	}
	if n == syntax.Root && !keepsTokens {
		found.Mark = finding.Mark{Print: hash(0, nil)}
		return
	}
	file, mark := found.File, finding.Mark{Code: code, Within: m.definitionsAround(n)}
	mark.Scope = mark.Within
	if _, name := m.tree.Unwrap(n); name != "" && !keepsTokens {
		mark.Print, mark.Within = hash(0, []byte(name)), hash(mark.Within, []byte(name))
		mark.Line = m.tokens(0, file, file.Widen(source.Span{Start: code.Start, End: code.Start}, maxReach), false)
		mark.Gist = m.tokens(mark.Scope, file, code, true)
	} else if m.tree.IsComment(n) {
		mark.Print = hash(0, appendTokens(nil, file.Slice(code)))
		mark.Line, mark.Gist = mark.Print, mark.Within
	} else {
		mark.Print = m.tokens(0, file, code, false)
		mark.Line = m.tokens(0, file, linesOf(file, code), false)
		if mark.Gist = mark.Within; mark.Gist == 0 {
			mark.Gist = m.tokens(0, file, code, true)
		}
	}
	found.Mark = mark
}

// linesOf widens a span to whole lines, unless they are long. Some grammars end a node after its line end.
func linesOf(file *source.File, span source.Span) source.Span {
	span.End = span.Start + len(bytes.TrimRight(file.Slice(span), "\r\n"))
	if lines := file.Widen(span, maxReach); span.Start-lines.Start < maxReach && lines.End-span.End < maxReach {
		return lines
	}
	return span
}

// Report marks a finding that is a message about a place, as a linter's is.
func (m *Marker) Report(found *finding.Finding) {
	words := wordsSaid(found)
	said := hash(0, appendTokens(nil, []byte(words)))
	if found.File == nil || found.Unplaced {
		found.Mark = finding.Mark{Print: said}
		return
	}
	file, bare := found.File, hash(0, []byte(withoutQuoted(words)))
	line := file.Widen(source.Span{Start: found.Span.Start, End: found.Span.Start}, maxReach)
	mark, reader := finding.Mark{Code: line}, m
	if m.tree != nil {
		n := m.tree.Innermost(found.Span.Start)
		mark.Within = m.definitionsAround(n)
		if statement, ok := m.tree.Statement(n); ok && statement.End-statement.Start <= maxStatement {
			mark.Code = statement
		} else if m.tree.IsComment(n) || n != syntax.Root && m.tree.IsComment(m.tree.Parent(n)) {
			reader = &Marker{} // its comment is what it is about
		}
	}
	mark.Print, mark.Line = reader.tokens(said, file, mark.Code, false), reader.tokens(bare, file, mark.Code, false)
	mark.Scope = hash(bare, binary.LittleEndian.AppendUint32(nil, mark.Within))
	if mark.Gist = mark.Scope; mark.Within == 0 {
		mark.Gist = reader.tokens(bare, file, mark.Code, true)
	}
	mark.Gist = cmp.Or(gistOfFile(found), mark.Gist)
	found.Mark = mark
}

// wordsSaid returns a tool's message without its numbers.
func wordsSaid(found *finding.Finding) string {
	message := found.Message
	if !found.Unplaced { // further lines often quote the code round it
		message, _, _ = strings.Cut(message, "\n")
	}
	isBetween := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsDigit(r) }
	return strings.Join(strings.FieldsFunc(message, isBetween), " ")
}

// gistOfFile is zero unless a tool's finding lies where tools put those about a
// whole file: on its first word, or over all the lines from some one to its end.
func gistOfFile(found *finding.Finding) uint32 {
	if !hasText(found) {
		return 0
	}
	before, isLong := found.File.Text[:found.Span.Start], bytes.ContainsRune(found.File.Slice(found.Span), '\n')
	atStart := len(bytes.TrimPrefix(before, []byte(source.BOM))) == 0
	toEnd := found.Span.End == len(found.File.Text) && (atStart || before[len(before)-1] == '\n')
	if atStart && !isLong || toEnd && isLong {
		return hash(1, []byte(wordsSaid(found)))
	}
	return 0
}

// withoutQuoted drops what a message quotes, which is mostly names from the code.
func withoutQuoted(message string) string {
	var kept strings.Builder
	for {
		at := strings.IndexAny(message, "'\"`‘“")
		if at < 0 {
			return kept.String() + message
		}
		opener := []rune(message[at:min(at+len("‘"), len(message))])[0]
		closer := cmp.Or(map[rune]rune{'‘': '’', '“': '”'}[opener], opener)
		kept.WriteString(message[:at])
		isApostrophe := at > 0 && isWordByte(message[at-1])
		message = message[at+len(string(opener)):]
		if _, rest, closed := strings.Cut(message, string(closer)); closed && !isApostrophe {
			message = rest
		}
	}
}

// definitionsAround hashes the qualified name of the definition that holds a node.
func (m *Marker) definitionsAround(n syntax.Node) (within uint32) {
	var unknown []syntax.Node
	for n = m.tree.Parent(n); n != syntax.None; n = m.tree.Parent(n) {
		if known, ok := m.within[n]; ok {
			within = known
			break
		}
		unknown = append(unknown, n)
	}
	for i := len(unknown) - 1; i >= 0; i-- {
		if name := m.tree.Defines(unknown[i]); name != "" {
			within = hash(within, []byte(name))
		}
		m.within[unknown[i]] = within
	}
	return within
}

// tokens hashes a span without its comments and, if nameless, with all its names alike.
func (m *Marker) tokens(seed uint32, file *source.File, span source.Span, nameless bool) uint32 {
	tokens, from := m.buffer[:0], span.Start
	if m.tree != nil {
		for n := range m.tree.Starting(span) {
			isName := nameless && m.tree.IsName(n)
			if skipped := m.tree.Span(n); skipped.Start >= from && (isName || m.tree.IsComment(n)) {
				tokens, from = appendTokens(tokens, file.Text[from:skipped.Start]), min(skipped.End, span.End)
				if isName {
					tokens = append(tokens, 0)
				}
			}
		}
	}
	m.buffer = appendTokens(tokens, file.Text[from:span.End])
	return hash(seed, m.buffer)
}
