package syntax

import (
	"bytes"
	"strings"

	"kelpie/engine/source"
)

// Each method here starts at o.at, goes past what it names, and reports whether
// it could tell for sure where that ends.

// maxDepth bounds the outliner's recursion.
const maxDepth = 500

// isPlain has the commonest bytes of code that need no thought.
var isPlain = [256]bool{
	'a': true, 'b': true, 'c': true, 'd': true, 'e': true, 'f': true, 'g': true, 'h': true, 'i': true,
	'j': true, 'k': true, 'l': true, 'm': true, 'n': true, 'o': true, 'p': true, 'q': true, 'r': true,
	's': true, 't': true, 'u': true, 'v': true, 'w': true, 'x': true, 'y': true, 'z': true, '_': true,
	'.': true, ',': true, '=': true, '0': true, '1': true, '2': true, '3': true, '4': true, '5': true,
}

func (o *outliner) startsWith(prefix string) bool {
	return len(o.text)-o.at >= len(prefix) && string(o.text[o.at:o.at+len(prefix)]) == prefix
}

// code stops at a closing bracket or, given 0, at the end. Given a colon, it
// stops at the colon or brace that ends an f-string's expression.
func (o *outliner) code(closer byte) bool {
	for text := o.text; o.at < len(text); {
		ok := true
		switch c := text[o.at]; c {
		case ' ', '\t':
			o.at++
		case '\r':
			o.at++
			ok = o.startsWith("\n")
		case '\n':
			o.at++
			ok = o.lineStart()
		case ')', ']', '}':
			return c == closer || c == '}' && closer == ':'
		case '(', '[', '{':
			ok = o.bracketed(c)
		case '"', '\'', '`':
			ok = o.literal(c)
		case '#', '/', '<', '-':
			ok = o.sign(c)
		case 0, '\f', '\v':
			return false
		default:
			if c == ':' && closer == ':' {
				return true
			}
			at := o.at + 1
			for at < len(text) && isPlain[text[at]] {
				at++
			}
			o.last, o.at = at-1, at
		}
		if !ok {
			return false
		}
	}
	return closer == 0
}

func (o *outliner) bracketed(opener byte) bool {
	isHead := o.javaScript && opener == '(' && among("if while for with await", o.keyword())
	isMacro := o.rust && o.opensMacro()
	if isMacro {
		o.inMacros++
	}
	ok := o.nested(")]}"[strings.IndexByte("([{", opener)], opener == '{' && o.mayOpenBlock())
	if isMacro {
		o.inMacros--
	}
	if isHead {
		o.headEnd = o.last
	}
	return ok
}

// nested goes past an opening bracket, the code in it and, unless that is a colon, its closer.
func (o *outliner) nested(closer byte, isBlock bool) bool {
	outer := o.body
	o.body = body{isBlock: isBlock, opener: o.at}
	o.last, o.at, o.depth = o.at, o.at+1, o.depth+1
	ok := o.depth < maxDepth && o.code(closer)
	if ok && closer != ':' {
		o.closeBlock()
		o.last, o.at = o.at, o.at+1
	}
	o.body, o.depth = outer, o.depth-1
	return ok
}

// sign goes past an operator, or the comment, regex or element that it starts.
func (o *outliner) sign(c byte) bool {
	switch {
	case o.python && c == '#', !o.python && o.startsWith("//"):
		return o.lineComment()
	case !o.python && o.startsWith("/*"):
		return o.blockComment()
	case o.javaScript && c != '#':
		return o.javaScriptSign(c)
	}
	o.last, o.at = o.at, o.at+1
	return true
}

func (o *outliner) lineComment() bool {
	line, _, _ := bytes.Cut(o.text[o.at:], []byte("\n"))
	line = bytes.TrimSuffix(line, []byte("\r"))
	o.blank(o.at + len(line))
	// Grammars differ on whether these end a line.
	return bytes.IndexByte(line, '\r') < 0 && bytes.IndexByte(line, 0) < 0 &&
		!(o.javaScript && (bytes.Contains(line, []byte("\u2028")) || bytes.Contains(line, []byte("\u2029"))))
}

func (o *outliner) blockComment() bool {
	const minFiller = 32
	inside := o.text[o.at+2:]
	length := bytes.Index(inside, []byte("*/"))
	if o.rust {
		length = nestedCommentLength(inside)
	}
	if length < 0 {
		return false
	}
	// A line end in a comment can end a statement, so the first stays.
	if first := bytes.IndexByte(inside[:length], '\n') + 1; first > 0 && length-first > minFiller && !o.rust {
		o.filler = append(o.filler, source.Span{Start: o.at + 2 + first, End: o.at + 2 + length})
	}
	o.blank(o.at + length + 4)
	return true
}

// blank moves on to end, over text that holds no name.
func (o *outliner) blank(end int) {
	const spaces = "                                                                "
	for prose := o.Code[o.at:end]; len(prose) > 0; {
		prose = prose[copy(prose, spaces):]
	}
	o.at = end
}

func (o *outliner) literal(quote byte) (ok bool) {
	switch {
	case o.python:
		ok = quote != '`' && o.pythonString(quote)
	case o.rust:
		ok = o.rustLiteral(quote)
	case o.java && o.startsWith(`"""`):
		ok = o.textBlock()
	case quote == '`' && o.javaScript:
		ok = o.template()
	default:
		ok = o.quoted(quote, quote != '`')
	}
	o.last, o.literalEnd = o.at-1, o.at-1
	return ok
}

// quoted goes past a string that holds no code. One with escapes stays on its line.
func (o *outliner) quoted(quote byte, escapes bool) bool {
	for at := o.at + 1; at < len(o.text); at++ {
		switch c := o.text[at]; {
		case c == quote:
			o.blank(at + 1)
			return true
		case c == '\\' && escapes && o.java && at+1 < len(o.text) && o.text[at+1] == '{': // a template
			return false
		case c == '\\' && escapes:
			at++
		case c == '\n' && escapes && !o.rust:
			return false
		}
	}
	return false
}

func (o *outliner) textBlock() bool {
	for at := o.at + 3; at+2 < len(o.text); at++ {
		if o.text[at] == '\\' {
			if at++; o.text[at] == '{' {
				return false
			}
		} else if string(o.text[at:at+3]) == `"""` {
			o.blank(at + 3)
			return true
		}
	}
	return false
}

func (o *outliner) pythonString(quote byte) bool {
	prefix, closer := o.wordBefore(o.at), string(o.text[o.at:o.at+1])
	formatted := strings.Trim(prefix, "bBfFrRuU") == "" && strings.ContainsAny(prefix, "fF")
	if triple := `"""'''`[3*(quote&1):][:3]; o.startsWith(triple) {
		closer = triple
	}
	for at := o.at + len(closer); at < len(o.text); at++ {
		switch c := o.text[at]; {
		case c > '\'' && c != '\\' && c != '{', c == ' ':
		case c == quote && bytes.HasPrefix(o.text[at:], []byte(closer)):
			o.blank(at + len(closer))
			return true
		case c == '\\' && at+1 < len(o.text) && o.text[at+1] != '{',
			formatted && bytes.HasPrefix(o.text[at:], []byte("{{")):
			at++
		case c == '{' && formatted:
			if o.blank(at); !o.replacementField() {
				return false
			}
			at = o.at - 1
		case c == '\n' && len(closer) == 1:
			return false
		}
	}
	return false
}

// replacementField goes past the braces of an f-string, and the format in them.
func (o *outliner) replacementField() bool {
	if !o.nested(':', false) {
		return false
	}
	for o.at < len(o.text) {
		switch o.text[o.at] {
		case '}':
			o.at++
			return true
		case '{':
			o.depth++
			ok := o.replacementField()
			if o.depth--; !ok {
				return false
			}
		case '"', '\'', '\n': // the colon may have been a lambda's or an assignment's
			return false
		default:
			o.at++
		}
	}
	return false
}
