package syntax

import (
	"bytes"
	"unicode/utf8"
)

// opensMacro reports whether a bracket may hold bare tokens: those of a macro's call or rules, or of an attribute.
func (o *outliner) opensMacro() bool {
	if o.last < 0 || o.text[o.last] == '!' || o.text[o.last] == '#' {
		return o.last >= 0
	}
	name := o.last
	for name > 0 && isNameByte(o.text[name]) {
		name--
	}
	return name < o.last && bytes.HasSuffix(bytes.TrimRight(o.Code[:name+1], " \t\r\n"), []byte("macro_rules!"))
}

func (o *outliner) rustLiteral(quote byte) bool {
	rest := o.text[o.at+1:]
	if quote == '\'' {
		if _, size := utf8.DecodeRune(
			rest,
		); bytes.HasPrefix(rest[size:], []byte("'")) ||
			bytes.HasPrefix(rest, []byte(`\`)) {
			return o.quoted(quote, true)
		}
		o.at++ // a lifetime or label
		return true
	}
	prefixEnd := len(bytes.TrimRight(o.text[:o.at], "#"))
	if !among("r br cr", o.wordBefore(prefixEnd)) {
		return quote == '"' && o.quoted(quote, true)
	}
	closer := append([]byte(`"`), o.text[prefixEnd:o.at]...)
	length := bytes.Index(rest, closer)
	if length >= 0 {
		o.blank(o.at + 1 + length + len(closer))
	}
	return quote == '"' && length >= 0
}

// nestedCommentLength returns the offset of the */ that closes a comment, given what follows its /*, or -1.
func nestedCommentLength(inside []byte) int {
	for at, depth := 0, 1; at+1 < len(inside); at++ {
		switch string(inside[at : at+2]) {
		case "/*":
			at, depth = at+1, depth+1
		case "*/":
			if depth--; depth == 0 {
				return at
			}
			at++
		}
	}
	return -1
}
