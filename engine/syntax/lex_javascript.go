package syntax

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// An expectation is what may come next in JavaScript, which decides what a / or < is.
type expectation int

const (
	anOperator expectation = iota
	aValue
	either
)

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

// keyword returns the word that the code so far ends with, unless that is a member's name.
func (o *outliner) keyword() string {
	word := o.wordBefore(o.last + 1)
	start := o.last + 1 - len(word)
	if word == "" || start > 0 && (isNameByte(o.text[start-1]) || o.text[start-1] == '#') {
		return ""
	}
	if before := bytes.TrimRight(o.Code[:start], " \t\r\n"); bytes.HasSuffix(before, []byte(".")) &&
		!bytes.HasSuffix(before, []byte("...")) {
		return ""
	}
	return word
}

func (o *outliner) expects() expectation {
	if o.last < 0 {
		return aValue
	}
	c, before := o.text[o.last], o.text[max(o.last-1, 0)]
	switch {
	case o.last == o.literalEnd:
	case o.last == o.headEnd:
		return either
	case c == '>' && before == '=', c == '.' && before == '.':
		return aValue
	case c == '}', c == '>', c == '.', c >= utf8.RuneSelf, c == before && (c == '+' || c == '-'):
		return either
	case c == '!': // a negation, or TypeScript's word that a value is not null
		if code := bytes.TrimRight(o.Code[:o.last], "! \t\r\n"); len(code) > 0 && o.literalEnd < len(code) &&
			strings.IndexByte("(,=:[&|?{;", code[len(code)-1]) >= 0 {
			return aValue
		}
		return either
	case !isNameByte(c) && c != ')' && c != ']':
		return aValue
	case among("return typeof case do else in instanceof void delete throw new default yield await", o.keyword()):
		return aValue
	case o.keyword() == "of", o.keyword() == "extends":
		return either
	}
	if bytes.IndexByte(o.text[o.last:o.at], '\n') >= 0 { // the statement may have ended
		return either
	}
	return anOperator
}

func (o *outliner) javaScriptSign(c byte) (ok bool) {
	switch {
	case o.startsWith("<!--"), o.startsWith("-->"): // comments, in some places
		return false
	case o.startsWith("</") && o.jsx:
		return false
	case o.startsWith("<<"), o.startsWith("<="):
		o.at++
	case c == '<' && o.jsx && o.expects() != anOperator && !o.opensTypeParameters():
		ok = o.element()
		o.last, o.literalEnd = o.at-1, o.at-1
		return ok
	case c == '/':
		if expected := o.expects(); expected != anOperator {
			return o.regexOrDivision(expected)
		}
	}
	o.last, o.at = o.at, o.at+1
	return true
}

func (o *outliner) regexOrDivision(expected expectation) bool {
	inClass, plain := false, true
	for at := o.at + 1; at < len(o.text) && o.text[at] != '\n'; at++ {
		switch c := o.text[at]; {
		case c == '\\':
			at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			if expected == aValue {
				o.blank(at + 1)
				o.last, o.literalEnd = at, at
				return true
			}
			// What follows a regex could not follow a division.
			if rest := bytes.TrimLeft(o.text[at+1:], "dgimsuvy"); plain && bytes.HasPrefix(rest, []byte(".test(")) {
				o.last, o.literalEnd, o.at = at, at, at+1
				return true
			}
			return false
		case c == '"' || c == '\'' || c == '`':
			plain = false
		}
	}
	o.last, o.at = o.at, o.at+1
	return expected == either
}

func (o *outliner) template() bool {
	for at := o.at + 1; at < len(o.text); at++ {
		switch c := o.text[at]; {
		case c == '\\':
			at++
		case c == '`':
			o.blank(at + 1)
			return true
		case c == '$' && at+1 < len(o.text) && o.text[at+1] == '{':
			if o.blank(at + 1); !o.nested('}', false) {
				return false
			}
			at = o.at - 1
		}
	}
	return false
}

// opensTypeParameters reports whether a < where an element could stand is that of a generic function.
func (o *outliner) opensTypeParameters() bool {
	rest := bytes.TrimPrefix(bytes.TrimLeft(o.text[o.at+1:], " \t\r\n"), []byte("const "))
	length := 0
	for length < len(rest) && isNameByte(rest[length]) {
		length++
	}
	name, after := rest[:length], bytes.TrimLeft(rest[length:], " ")
	if bound, ok := bytes.CutPrefix(after, []byte("extends ")); ok {
		return len(bound) > 0 && (isNameByte(bound[0]) || strings.IndexByte("([{", bound[0]) >= 0)
	}
	return length > 0 && (bytes.HasPrefix(after, []byte(",")) || bytes.HasPrefix(after, []byte("=")) ||
		bytes.HasPrefix(after, []byte(">(")) && !bytes.Contains(after, append([]byte("</"), name...)))
}

// element goes past a JSX element, whose text is no code, whatever it looks like.
func (o *outliner) element() bool {
	o.depth++
	defer func() { o.depth-- }()
	for open := 0; o.at < len(o.text); {
		switch c := o.text[o.at]; {
		case c == '<':
			closes, empty, ok := o.tag()
			if !ok {
				return false
			}
			if closes {
				open--
			} else if !empty {
				open++
			}
			if open <= 0 {
				return open == 0
			}
		case c == '{':
			if !o.nested('}', false) {
				return false
			}
		case c == '}', c == 0:
			return false
		case (o.startsWith("//") || o.startsWith("/*")) && !isNameByte(o.text[o.at-1]) && o.text[o.at-1] != ':':
			return false // where the text starts anew, the grammar may read a comment
		default:
			o.blank(o.at + 1)
		}
	}
	return false
}

func (o *outliner) tag() (closes, empty, ok bool) {
	if o.startsWith("<!") {
		return false, false, false
	}
	o.last, o.at = o.at, o.at+1
	for first, angles := o.last, 0; o.at < len(o.text); {
		switch c := o.text[o.at]; {
		case c <= ' ':
			o.at++
			continue
		case o.startsWith("//"), o.startsWith("/*"):
			if !o.sign(c) {
				return false, false, false
			}
			continue
		case c == '{', c == '[' && angles > 0:
			if !o.bracketed(c) {
				return false, false, false
			}
			continue
		case c == '"' || c == '\'':
			if !o.quoted(c, angles > 0) {
				return false, false, false
			}
			o.last = o.at - 1
			continue
		case c == '/':
			closes, empty = closes || o.last == first, o.last != first
		case c == '>' && angles == 0:
			o.at++
			return closes, empty, true
		case c == '<' && isNameByte(o.text[o.last]): // type arguments
			angles++
		case c == '>':
			angles--
		case !isNameByte(c) && strings.IndexByte("-.:=", c) < 0 && (angles == 0 || c != ',' && c != '|'):
			return false, false, false
		}
		o.last, o.at = o.at, o.at+1
	}
	return false, false, false
}
