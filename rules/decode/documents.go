package decode

import (
	"bytes"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/yamltext"
)

// Documents parses a YAML stream. It returns the documents before a syntax
// error along with the error, and leaves out empty ones.
func Documents(file string, data []byte) ([]*yaml.Node, *rules.Problem) {
	roots, err := yamltext.Parse(data)
	if err != nil {
		return roots, syntaxProblem(file, data, err)
	}
	return roots, nil
}

func syntaxProblem(file string, data []byte, err error) *rules.Problem {
	place, reason := rules.Place{File: file, Line: 1}, strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(reason, "line %d:", &place.Line); err == nil {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	mend := "check the indentation and brackets, and put single quotes round a value that holds any of : # * { [ ? \\"
	if slip, line := pastingSlip(data, place.Line); slip != "" {
		mend, place.Line = slip, line
	}
	return &rules.Problem{Place: place, Message: fmt.Sprintf("not valid YAML: %s; %s", reason, mend)}
}

// soundDocuments is documents that goes on past a syntax error, by parsing each
// document apart from the others.
func soundDocuments(file string, data []byte) (nodes []*yaml.Node, problems []rules.Problem) {
	if nodes, broken := Documents(file, data); broken == nil {
		return nodes, nil
	}
	lines := yamltext.Lines(data)
	for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
		for end < len(lines) && (!yamltext.MarksDocument(lines[end]) || lines[end][0] == '.') {
			end++
		}
		found, broken := Documents(file, bytes.Join(lines[start:end], nil))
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
	lines := yamltext.Lines(text)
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
