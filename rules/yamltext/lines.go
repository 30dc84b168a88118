package yamltext

import (
	"bytes"
	"unicode/utf8"
)

// Lines splits YAML text, with the line ends kept, at each place where the
// parser counts a line, so that a node's line is an index into the result.
func Lines(text []byte) (lines [][]byte) {
	for len(text) > 0 {
		end := bytes.IndexAny(text, "\r\n\u0085\u2028\u2029")
		if end < 0 {
			return append(lines, text)
		}
		_, size := utf8.DecodeRune(text[end:])
		if end += size; bytes.HasPrefix(text[end-1:], []byte("\r\n")) {
			end++
		}
		lines, text = append(lines, text[:end:end]), text[end:]
	}
	return lines
}

// MarksDocument reports whether a line starts or ends a YAML document.
func MarksDocument(line []byte) bool {
	return (bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("..."))) &&
		(len(line) == 3 || line[3] <= ' ')
}

// BlockEnd returns the index past the last line that belongs to the YAML key or
// list item at lines[start].
func BlockEnd(lines [][]byte, start int) (end int) {
	depth := Indent(lines[start])
	isItem := func(line []byte) bool {
		rest := line[depth:]
		return rest[0] == '-' && (len(rest) == 1 || rest[1] <= ' ')
	}
	for end = start + 1; end < len(lines); end++ {
		indent := Indent(lines[end])
		if indent > depth || indent == depth && isItem(lines[end]) && !isItem(lines[start]) {
			continue
		} else if indent >= 0 {
			break
		}
	}
	for Indent(lines[end-1]) < 0 && end > start+1 &&
		!bytes.HasPrefix(lines[end-1], bytes.Repeat([]byte(" "), depth+1)) {
		end--
	}
	return end
}

// Indent is -1 for a blank line or a comment.
func Indent(line []byte) int {
	if rest := bytes.TrimSpace(line); len(rest) == 0 || rest[0] == '#' {
		return -1
	}
	return len(line) - len(bytes.TrimLeft(line, " \t"))
}
