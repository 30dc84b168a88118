package source

import "bytes"

// WithLineEndsOf gives text the CRLF line ends of like, if it has none itself.
// git and some agents hand over a file's text with LF in their place.
func WithLineEndsOf(text, like []byte) []byte {
	crlf := []byte("\r\n")
	if len(text) == 0 || New("", like).LineEnd() == "\n" || bytes.Contains(text, crlf) {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\n"), crlf)
}

// A LineSet counts a text's lines, without their indentation or the blank ones.
type LineSet map[string]int

// LinesOf counts the lines of a text.
func LinesOf(text []byte) LineSet {
	lines := LineSet{}
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines[string(line)]++
		}
	}
	return lines
}

// Distance counts the lines that one set has and the other lacks.
func (s LineSet) Distance(other LineSet) (count int) {
	for line, times := range s {
		count += max(times-other[line], 0)
	}
	for line, times := range other {
		count += max(times-s[line], 0)
	}
	return count
}
