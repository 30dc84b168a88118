package baseline

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"kelpie/engine/finding"
	"kelpie/engine/source"
)

// firstLineCode is what version 1 knew a finding by: its first line with white
// space folded and, of a tool's, its message without digits.
func firstLineCode(found *finding.Finding) string {
	const limit = 240
	text := bytes.TrimLeftFunc(bytes.TrimPrefix(found.Text(), []byte(source.BOM)), unicode.IsSpace)
	line, _, _ := bytes.Cut(text[:min(len(text), 4*limit)], []byte{'\n'})
	key := finding.Fold(string(line))
	key = strings.ToValidUTF8(key[:min(len(key), limit)], "")
	if found.Language == "" { // no tree matched
		said := found.Message
		if !found.Unplaced {
			said, _, _ = strings.Cut(said, "\n")
		}
		words := strings.FieldsFunc(said, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsDigit(r) })
		key = strings.TrimSpace(key + " | " + strings.Join(words, " "))
	}
	return fmt.Sprintf("%016x", xxh3.HashString(key))
}
