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

func (o *outliner) startsWith(prefix string) bool {
	return len(o.text)-o.at >= len(prefix) && string(o.text[o.at:o.at+len(prefix)]) == prefix
}

// code goes past a closing bracket or, given 0, to the end. Given a colon, it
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
			o.lineStart()
		case ')', ']', '}':
			if closer != ':' {
				o.last, o.at = o.at, o.at+1
			}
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
			o.last, o.at = o.at, o.at+1
		}
		if !ok {
			return false
		}
	}
	return closer == 0
}

func (o *outliner) bracketed(opener byte) bool {
	isHead := o.javaScript && opener == '(' && among("if while for with await", o.keyword())
	ok := o.nested(")]}"[strings.IndexByte("([{", opener)])
	if isHead {
		o.headEnd = o.last
	}
	return ok
}

// nested goes past an opening bracket and the code in it.
func (o *outliner) nested(closer byte) bool {
	o.last, o.at, o.depth = o.at, o.at+1, o.depth+1
	ok := o.depth < maxDepth && o.code(closer)
	o.depth--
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
	rest := o.text[o.at:]
	length := bytes.Index(rest[2:], []byte("*/"))
	if length < 0 {
		return false
	}
	// The runtime goes through the skipped spans at each token, so they must be few.
	if first := bytes.IndexByte(rest[:length], '\n') + 1; first > 0 && length-first > max(len(o.text)/maxFillers, minFiller) {
		o.Filler = append(o.Filler, source.Span{Start: o.at + first, End: o.at + length + 2})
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
		case c == '\\' && escapes:
			at++
		case c == '\n' && escapes:
			return false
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
		case c == quote && bytes.HasPrefix(o.text[at:], []byte(closer)):
			o.blank(at + len(closer))
			return true
		case c == '\\' && at+1 < len(o.text) && o.text[at+1] != '{', formatted && bytes.HasPrefix(o.text[at:], []byte("{{")):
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
	if !o.nested(':') {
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
