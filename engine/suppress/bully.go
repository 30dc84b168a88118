package suppress

import (
	"strings"
	"unicode"
)

const bullyWord = "bully-disable"

// A reach is the line that a directive says it is for.
type reach int

const (
	byPlace reach = iota
	ownLine
	nextLine
)

// readBully reads what follows the word, which is raw as written and rest
// without the comment's end, and returns the reason. The colon is optional.
func (d *Directive) readBully(raw, rest string) (reason string, ok bool) {
	ends := func(text string) bool { return text == "" || strings.ContainsAny(text[:1], ": \t\r\n*") }
	if after, cut := strings.CutPrefix(rest, "-line"); cut && ends(after) {
		d.reach, rest = ownLine, after
	} else if after, cut := strings.CutPrefix(strings.TrimLeft(rest, ":- \t"), "next-line"); cut && ends(after) {
		d.reach, rest = nextLine, after
	} else if !ends(raw) && rest != "" {
		return "", false // a longer word, such as bully-disabled
	}
	rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r == ':' || unicode.IsSpace(r) })
	if rest != "" && !strings.HasPrefix(rest, "reason:") {
		d.IDs, rest = idList(rest)
	}
	return strings.TrimPrefix(rest, "reason:"), true
}
