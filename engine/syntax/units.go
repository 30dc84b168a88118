package syntax

import (
	"bytes"
	"strings"
	"unsafe"

	"kelpie/engine/source"
)

// An outliner scans one text. The methods here find where its units start and end.
type outliner struct {
	*dialect
	text []byte
	Outline
	at       int
	last     int // the offset of the last byte of code that is not white space, or -1
	lineEnd  int // the start of the line after that one's, once it has been reached
	depth    int // of brackets
	inMacros int // of those, the ones that hold bare tokens

	// These are the offsets of the last bytes of the latest literal, and of the latest head of a branch or loop.
	literalEnd, headEnd int

	body  body
	outer []body // in Python; brackets keep theirs on the stack
	// These are about Python's latest line of code.
	decorates, isCompound bool
}

// A body is a list of statements that is being read.
type body struct {
	isBlock bool // so far as its opening tells
	opener  int  // the offset of its brace
	indent  int  // in Python
	// These are its first and latest units, or Whole if it has none.
	first, open Unit
}

// begin ends the open unit, and starts another.
func (o *outliner) begin(at int) {
	if o.body.open == Whole {
		o.body.first = Unit(len(o.units))
	} else {
		o.units[o.body.open].End = at
	}
	o.body.open = Unit(len(o.units))
	o.units = append(o.units, unit{Span: source.Span{Start: at}})
}

// lineStart starts a unit here if it can.
func (o *outliner) lineStart() (ok bool) {
	if o.lineEnd <= o.last {
		o.lineEnd = o.at
	}
	if !o.body.isBlock {
		return true
	}
	start := o.at
	for o.at < len(o.text) && (o.text[o.at] == ' ' || o.text[o.at] == '\t') {
		o.at++
	}
	rest := o.text[o.at:]
	if len(rest) == 0 || rest[0] == '\n' || rest[0] == '\r' || rest[0] == '/' || o.python && rest[0] == '#' {
		return true
	}
	word := rest[:wordLength(rest)]
	switch {
	case o.python:
		return o.pythonLine(start, word)
	case o.body.open == Whole:
		if o.body.isBlock = o.last == o.body.opener; o.body.isBlock && rest[0] != '}' {
			o.begin(start)
		}
	case o.last >= 0 && (len(word) > 0 || rest[0] == o.mark) && o.closed() && !among(o.continuations, string(word)):
		o.begin(start)
	}
	return true
}

// closed reports whether the code so far could be a whole statement.
func (o *outliner) closed() bool {
	c, code := o.text[o.last], o.text[:o.last+1]
	switch {
	case strings.IndexByte(o.closers, c) >= 0:
		return true
	case o.danglers == "":
		return false
	case isNameByte(c):
		return !among(o.danglers, o.keyword())
	case o.python: // an ellipsis, a number or an import of everything
		return bytes.HasSuffix(code, []byte("...")) || c == '.' && o.last > 0 && code[o.last-1]-'0' < 10 ||
			bytes.HasSuffix(code, []byte("import *"))
	}
	return bytes.HasSuffix(code, []byte("++")) || bytes.HasSuffix(code, []byte("--"))
}

// mayOpenBlock is false for a brace whose lines are known to be no plain list of statements.
func (o *outliner) mayOpenBlock() bool {
	switch {
	case o.python || o.inMacros > 0:
		return false
	case o.golang: // a literal's brace follows its type directly
		return o.at > 0 && o.text[o.at-1] <= ' ' && !among("struct interface", o.keyword())
	case o.java:
		head := o.Code[max(o.units[len(o.units)-1].Start, o.at-maxHead):o.at]
		return !bytes.Contains(head, []byte("enum "))
	}
	return true
}

const maxHead = 1000

// closeBlock is for a closing brace. It withdraws the units if they turn out to be no plain statements.
func (o *outliner) closeBlock() {
	b := o.body
	if b.open == Whole {
		return
	}
	o.units[b.open].End = o.lineEnd
	start, last := o.units[b.first].Start, o.text[o.last]
	code := bytes.TrimLeft(o.Code[start:], " \t")
	isList := last == ';' || b.first != b.open || o.golang && last != ','
	if isList && o.lineEnd > o.last && !among("case default", string(code[:wordLength(code)])) {
		return
	}
	for u := b.first; u <= b.open; u++ {
		if o.units[u].Start == start {
			start, o.units[u].End = o.units[u].End, -1
		}
	}
}

// pythonLine is lineStart for a line of code, which starts with a word or not.
func (o *outliner) pythonLine(start int, word []byte) (ok bool) {
	if o.last >= 0 && o.text[o.last] == '\\' {
		return true
	}
	indent, opens := indentWidth(o.text[start:o.at]), o.isCompound && o.last >= 0 && o.text[o.last] == ':'
	starts := o.last >= 0 && !o.decorates && !among(o.continuations, string(word))
	o.decorates = o.text[o.at] == '@'
	o.isCompound = among("def if else elif class for while try except finally with async match case", string(word))
	switch {
	case indent > o.body.indent:
		o.outer, o.body = append(o.outer, o.body), body{isBlock: true, indent: indent}
		o.begin(start)
		return opens
	case indent < o.body.indent && !o.dedent(indent):
		return false
	case starts && o.closed():
		o.begin(start)
	}
	return true
}

// dedent ends the blocks that are indented further. Each keeps the comments that are indented as far as it is.
func (o *outliner) dedent(indent int) (ok bool) {
	end := o.lineEnd
	if end <= o.last {
		end = len(o.text)
	}
	if indent < o.body.indent && !o.closed() && o.text[o.last] != ';' {
		return false
	}
	for ; indent < o.body.indent; o.body, o.outer = o.outer[len(o.outer)-1], o.outer[:len(o.outer)-1] {
		for line := range bytes.Lines(o.text[end:]) {
			rest := bytes.TrimLeft(line, " \t\r\n")
			if len(rest) > 0 && (rest[0] != '#' || indentWidth(line[:len(line)-len(rest)]) < o.body.indent) {
				break
			}
			end += len(line)
		}
		o.units[o.body.open].End = end
	}
	return indent == o.body.indent
}

// indentWidth counts as the grammar does.
func indentWidth(indent []byte) int { return len(indent) + 7*bytes.Count(indent, []byte("\t")) }

func wordLength(text []byte) (length int) {
	for length < len(text) && (text[length]|0x20 >= 'a' && text[length]|0x20 <= 'z' || text[length] == '_') {
		length++
	}
	return length
}

// wordBefore returns the letters that end at an offset, as a view of the text.
func (o *outliner) wordBefore(end int) string {
	start := end
	for start > 0 && end-start < 12 && wordLength(o.text[start-1:start]) == 1 {
		start--
	}
	return unsafe.String(unsafe.SliceData(o.text[start:]), end-start)
}
