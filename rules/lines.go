package rules

import (
	"bytes"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// Lines splits YAML text, with the line ends kept, at each place where the
// parser counts a line, so that a Place is an index into the result.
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
	return (bytes.HasPrefix(line, []byte("---")) || bytes.HasPrefix(line, []byte("..."))) && (len(line) == 3 || line[3] <= ' ')
}

// soundDocuments is documents that goes on past a syntax error, by parsing each
// document apart from the others.
func soundDocuments(file string, data []byte) (nodes []*yaml.Node, problems []Problem) {
	if nodes, broken := documents(file, data); broken == nil {
		return nodes, nil
	}
	lines := Lines(data)
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		for end < len(lines) && (!MarksDocument(lines[end]) || lines[end][0] == '.') {
			end++
		}
		found, broken := documents(file, bytes.Join(lines[start:end], nil))
		for _, node := range found {
			moveDown(node, start)
		}
		if nodes = append(nodes, found...); broken != nil {
			broken.Place.Line += start
			problems = append(problems, *broken)
		}
	}
	return nodes, problems
}

func moveDown(node *yaml.Node, lines int) {
	node.Line += lines
	for _, inner := range node.Content {
		moveDown(inner, lines)
	}
}

// pastingSlip names what a copy from a page or a chat left at or just after a
// line, which the parser's own words would not give away.
func pastingSlip(text []byte, line int) (mend string, at int) {
	lines := Lines(text)
	for at = max(line-1, 1); at <= min(line+1, len(lines)); at++ {
		rest := bytes.TrimLeft(lines[at-1], " ")
		switch {
		case bytes.HasPrefix(rest, []byte("\t")) && at >= line:
			return "indent with spaces, not tabs", at
		case bytes.HasPrefix(rest, []byte("\u00a0")), bytes.Contains(rest, []byte(":\u00a0")):
			return "the line has a no-break space; type a plain one", at
		case bytes.HasPrefix(lines[at-1], []byte("```")):
			return "remove the Markdown fence", at
		}
	}
	return "", line
}

// BlockEnd returns the index past the last line that belongs to the YAML key or
// list item at lines[start].
func BlockEnd(lines [][]byte, start int) (end int) {
	depth := indentOf(lines[start])
	isItem := func(line []byte) bool {
		rest := line[depth:]
		return rest[0] == '-' && (len(rest) == 1 || rest[1] <= ' ')
	}
	for end = start + 1; end < len(lines); end++ {
		indent := indentOf(lines[end])
		if indent > depth || indent == depth && isItem(lines[end]) && !isItem(lines[start]) {
			continue
		} else if indent >= 0 {
			break
		}
	}
	for indentOf(lines[end-1]) < 0 && end > start+1 && !bytes.HasPrefix(lines[end-1], bytes.Repeat([]byte(" "), depth+1)) {
		end--
	}
	return end
}

// indentOf is -1 for a blank line or a comment.
func indentOf(line []byte) int {
	if rest := bytes.TrimSpace(line); len(rest) == 0 || rest[0] == '#' {
		return -1
	}
	return len(line) - len(bytes.TrimLeft(line, " \t"))
}
