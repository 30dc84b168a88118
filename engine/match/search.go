package match

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A search looks for a Set's literals in one text, each at most once.
type search struct {
	literals []literal
	path     string
	whole    []byte // the file of which text may be a part
	text     []byte
	code     []byte // where names and keywords are looked for
	lower    []byte
	known    []presence
	looked   int
	trigrams *trigrams
}

type presence uint8

const (
	notLooked presence = iota
	absent
	present
)

// minIndexed is the size below which clearing the trigrams costs more than they save.
const minIndexed = 4096

// indexAfter is how many searches of a text cost as much as noting its trigrams.
const indexAfter = 12

func (l *literals) search(path string, text, code []byte) search {
	return search{literals: l.all, path: path, whole: text, text: text, code: code, known: make([]presence, len(l.all))}
}

// moveTo starts on another part of the file.
func (s *search) moveTo(text, code []byte) {
	for i := range s.known {
		if s.known[i] != notLooked && s.literals[i].name == nil {
			s.known[i] = notLooked
		}
	}
	*s = search{literals: s.literals, path: s.path, whole: s.whole, text: text, code: code, known: s.known}
}

func (s *search) satisfies(n *need) bool {
	if n == nil {
		return true
	}
	if n.parts != nil {
		for _, part := range n.parts {
			if s.satisfies(part) == n.any {
				return n.any
			}
		}
		return !n.any
	}
	if s.known[n.literal] == notLooked {
		s.known[n.literal] = absent
		if s.holds(s.literals[n.literal]) {
			s.known[n.literal] = present
		}
	}
	return s.known[n.literal] == present
}

func (s *search) holds(l literal) bool {
	switch l.form {
	case used:
		return l.name.MayBeUsed(s.path, s.whole)
	case imported:
		return l.name.MayBeImported(s.path, s.whole)
	case renamed:
		return l.name.Renamed(s.whole)
	}
	wanted := []byte(l.text)
	if l.form == anyCase {
		if s.lower == nil {
			// The long s is the one letter that matches an ASCII letter in any case without lowering to it.
			s.lower = bytes.ReplaceAll(bytes.ToLower(s.text), []byte("ſ"), []byte("s"))
		}
		return bytes.Contains(s.lower, wanted)
	}
	if s.trigrams != nil && !s.trigrams.mayHold(wanted) {
		return false
	}
	// bytes.Index is fastest when the first byte is rare.
	text, skip := s.code, rarest(wanted)
	if l.form == substring || l.form == emptyPair {
		text = s.text
	}
	for from := skip; from < len(text); from++ {
		at := bytes.Index(text[from:], wanted[skip:])
		if at < 0 {
			break
		}
		from += at
		if start := from - skip; bytes.HasPrefix(text[start:], wanted) && l.form.fits(text, start, start+len(wanted)) {
			return true
		}
	}
	if s.looked++; s.looked == indexAfter && len(s.literals) > 3*indexAfter && len(s.text) > minIndexed {
		s.trigrams = trigramsOf(s.text)
	}
	return false
}

// fits reports whether the text from start to end stands where a literal of the form can.
func (f literalForm) fits(text []byte, start, end int) bool {
	if f == emptyPair { // what follows must not start a name, number or string
		rest := bytes.TrimLeftFunc(text[end:], isBlank)
		return len(rest) == 0 || !isWordByte(rest[0]) && rest[0] != '"' && rest[0] != '\''
	}
	if f == callee && !bytes.HasPrefix(bytes.TrimLeftFunc(text[end:], isBlank), []byte("(")) {
		return false
	}
	return f == substring || standsAlone(text, start, end)
}

// isBlank takes in every character that some grammar skips between tokens.
func isBlank(c rune) bool { return c <= ' ' || c == '\\' || c >= utf8.RuneSelf }

// rarest returns the offset of the byte that code is likely to hold least often.
func rarest(text []byte) (offset int) {
	const commonFirst = " etsrnaiol\ncd_p.u(,)fm\t=hg'\"b:yvx/w*-k"
	best := -1
	for i, c := range text {
		rank := strings.IndexByte(commonFirst, c)
		if rank < 0 {
			return i
		}
		if rank > best {
			offset, best = i, rank
		}
	}
	return offset
}

// standsAlone reports whether the text from start to end could be a whole name.
func standsAlone(text []byte, start, end int) bool {
	if end < len(text) && isWordByte(text[end]) && isWordByte(text[end-1]) {
		return false
	}
	// A name can follow a number or an escape directly, but not another name.
	const far = 64
	first := start
	for first > 0 && start-first < far && isWordByte(text[first-1]) {
		first--
	}
	return first == start || start-first == far || !isWordByte(text[start]) || text[first] <= '9' ||
		first > 0 && (text[first-1] == '\\' || text[first-1] == '.' && first > 1 && text[first-2] <= '9' || text[first-1] >= utf8.RuneSelf)
}

func isWordByte(c byte) bool {
	return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9'
}

// trigrams has a byte for the hash of each three bytes in a text. With many
// rules, it rules most literals out without a search.
type trigrams [1 << 15]bool

func trigramHash(window uint32) uint32 { return (window << 8) * 0x9e3779b1 >> 17 }

func trigramsOf(text []byte) *trigrams {
	set, window := new(trigrams), uint32(0)
	for _, c := range text {
		window = window<<8 | uint32(c)
		set[trigramHash(window)] = true
	}
	return set
}

func (t *trigrams) mayHold(text []byte) bool {
	var window uint32
	for i, c := range text {
		if window = window<<8 | uint32(c); i >= 2 && !t[trigramHash(window)] {
			return false
		}
	}
	return true
}
