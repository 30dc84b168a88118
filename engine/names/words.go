package names

import (
	"bytes"
	"iter"
	"strings"

	"kelpie/engine/source"
)

// blanks are what may stand between two tokens.
const blanks = " \t\r\n\f\\"

func isWordByte(c byte) bool {
	return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9'
}

// occurrences yields each offset at which a word is not part of a longer one.
func occurrences(text []byte, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		// The search is fastest from a rare byte.
		skip := max(strings.IndexFunc(word, func(c rune) bool { return !strings.ContainsRune("etsrnaiol", c) }), 0)
		whole, tail := []byte(word), []byte(word[skip:])
		for from := skip; from < len(text); from++ {
			found := bytes.Index(text[from:], tail)
			if found < 0 {
				return
			}
			from += found
			start, end := from-skip, from+len(tail)
			joined := start > 0 && isWordByte(text[start-1]) && isWordByte(word[0]) ||
				end < len(text) && isWordByte(text[end]) && isWordByte(text[end-1])
			if !joined && bytes.HasPrefix(text[start:], whole) && !yield(start) {
				return
			}
		}
	}
}

func holdsWord(text []byte, word string) bool {
	for range occurrences(text, word) {
		return true
	}
	return false
}

func lastWord(text []byte) string {
	start := len(text)
	for start > 0 && len(text)-start < 16 && isWordByte(text[start-1]) {
		start--
	}
	return string(text[start:])
}

// renamed reports whether an import in text may give a word another name.
func renamed(language string, text []byte, word string) bool {
	_, script := dialectOf(language).(javaScript)
	destructures := script && (holdsWord(text, "require") || bytes.Contains(text, []byte("await import")))
	for at := range occurrences(text, word) {
		before, after := text[:at], text[at+len(word):]
		next := bytes.TrimLeft(after, blanks)
		switch {
		case len(next) == 0:
		case bytes.HasPrefix(next, []byte("as")) && (len(next) == 2 || !isWordByte(next[2])):
			return true
		case language == "Python" && next[0] == '#' && at > 0 && aliasFollowsComment(next):
			return true
		case language == "Rust" && bytes.HasPrefix(next, []byte("::{")): // a::{self as b}
			return true
		case language != "Python" && (next[0] == '/' || endsPath(after)): // a module's path, or a comment
			return true
		case destructures && (next[0] == ':' || followsCall(before)):
			return true
		}
	}
	return false
}

func aliasFollowsComment(text []byte) bool {
	for len(text) > 0 && text[0] == '#' {
		_, text, _ = bytes.Cut(text, []byte("\n"))
		text = bytes.TrimLeft(text, blanks)
	}
	return bytes.HasPrefix(text, []byte("as "))
}

// endsPath reports whether text starts with a closing quote, perhaps after an extension or a version.
func endsPath(text []byte) bool {
	if len(text) > 0 && text[0] == '.' {
		text = bytes.TrimLeft(text[1:], "cmjtsxonv0123456789")
	}
	return len(text) > 0 && strings.IndexByte("\"'`", text[0]) >= 0
}

// followsCall reports whether text ends with members that are taken from a call's result.
func followsCall(text []byte) bool {
	for range maxMembers {
		text = bytes.TrimRight(text, blanks)
		if !bytes.HasSuffix(text, []byte(".")) {
			return false
		}
		text = bytes.TrimRight(text[:len(text)-1], blanks+"?!")
		if bytes.HasSuffix(text, []byte(")")) || bytes.HasSuffix(text, []byte("]")) {
			return true
		}
		text = bytes.TrimRightFunc(text, func(c rune) bool { return c > '~' || c == '$' || isWordByte(byte(c)) })
	}
	return false
}

func isWord(text string) bool {
	return strings.IndexFunc(text, func(c rune) bool { return c <= '~' && !isWordByte(byte(c)) }) < 0
}

func withoutBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte(source.BOM)) }
