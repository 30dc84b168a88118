package match

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A search looks for literals in one text.
type search struct {
	literals   []literal
	path       string
	text       []byte
	code       []byte // where names, keywords and operators are looked for
	lower      []byte
	foldsOddly bool
	known      []presence
	looked     int
	trigrams   *trigrams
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

func (l *literals) search(path string, text []byte) search {
	return search{literals: l.all, path: path, text: text, code: text, known: make([]presence, len(l.all))}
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

// isUnplaced reports whether only the whole text can be asked for a literal.
func (s *search) isUnplaced(l literal) bool {
	if l.form == anyCase && s.lower == nil {
		s.lower = bytes.Clone(s.text)
		for i, c := range s.lower {
			if c-'A' < 26 {
				s.lower[i] |= 0x20
			}
		}
		// The long s and the kelvin sign match ASCII letters in any case.
		s.foldsOddly = bytes.Contains(s.text, []byte("\u017f")) || bytes.Contains(s.text, []byte("\u212a"))
	}
	return l.name != nil || l.form == anyCase && s.foldsOddly
}

func (s *search) holds(l literal) bool {
	if !s.isUnplaced(l) {
		return s.next(l, 0) >= 0
	}
	switch l.form {
	case used:
		return l.name.MayBeUsed(s.path, s.text)
	case imported:
		return l.name.MayBeImported(s.path, s.text)
	case renamed:
		return l.name.Renamed(s.text)
	}
	return true
}

// next returns where a literal starts, from an offset on, or -1.
func (s *search) next(l literal, offset int) int {
	text, wanted := s.code, []byte(l.text)
	switch l.form {
	case substring, emptyPair:
		text = s.text
	case anyCase:
		text = s.lower
	}
	if s.trigrams != nil && l.form != anyCase && !s.trigrams.mayHold(wanted) {
		return -1
	}
	skip := rarest(wanted) // bytes.Index is fastest when the first byte is rare
	for from := offset + skip; from < len(text); from++ {
		at := bytes.Index(text[from:], wanted[skip:])
		if at < 0 {
			break
		}
		from += at
		if start := from - skip; bytes.HasPrefix(text[start:], wanted) && l.form.fits(text, start, start+len(wanted)) {
			return start
		}
	}
	if s.looked++; s.looked == indexAfter && len(s.literals) > 3*indexAfter && len(s.text) > minIndexed {
		s.trigrams = trigramsOf(s.text)
	}
	return -1
}

// fits reports whether the text from start to end stands where a literal of the form can.
func (f literalForm) fits(text []byte, start, end int) bool {
	switch f {
	case emptyPair: // what follows must not start a name, number or string
		rest := bytes.TrimLeftFunc(text[end:], isBlank)
		return len(rest) == 0 || !isWordByte(rest[0]) && rest[0] != '"' && rest[0] != '\''
	case inCode: // = is not ==, nor == ===, nor ! !=
		goesOn := end < len(text) && text[end] == '=' && (text[end-1] == '=' || text[end-1] == '!')
		return !goesOn && (text[start] != '=' || start == 0 || text[start-1] != '=' && text[start-1] != '!')
	case callee:
		return bytes.HasPrefix(bytes.TrimLeftFunc(text[end:], isBlank), []byte("(")) && standsAlone(text, start, end)
	}
	return f != wholeWord || standsAlone(text, start, end)
}

func isSpace(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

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
		first > 0 && (text[first-1] == '\\' || text[first-1] == '.' && first > 1 && text[first-2] <= '9' ||
			text[first-1] >= utf8.RuneSelf)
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
