package delta

import (
	"bytes"
	"strings"

	"github.com/zeebo/xxh3"

	"kelpie/engine/source"
)

func isWordByte(b byte) bool {
	return b >= 0x80 || b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// isLayout picks out what formatters add, drop or swap.
func isLayout(b byte) bool { return b <= ' ' || strings.IndexByte("'\"`\\,;()", b) >= 0 }

// appendTokens adds text in a form that formatting does not change: without its
// layout, but for one space between two words.
func appendTokens(tokens, text []byte) []byte {
	apart := true
	for _, b := range bytes.TrimPrefix(text, []byte(source.BOM)) {
		if isLayout(b) {
			apart = true
			continue
		}
		if apart && len(tokens) > 0 && isWordByte(b) && isWordByte(tokens[len(tokens)-1]) {
			tokens = append(tokens, ' ')
		}
		tokens, apart = append(tokens, b), false
	}
	return tokens
}

// hash is never zero, which stands for none.
func hash(seed uint32, text []byte) uint32 { return max(uint32(xxh3.HashSeed(text, uint64(seed))), 1) }

// wordsOf counts the names, numbers and words of a text.
func wordsOf(text []byte) (words map[string]int, count int) {
	words = map[string]int{}
	for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) }) {
		words[string(word)]++
		count++
	}
	return words, count
}
