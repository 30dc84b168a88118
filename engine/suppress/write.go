package suppress

import (
	"bytes"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// Insertions lists ways to add a directive for a finding, best first, each with
// room for a reason. Which of them is a comment there, only a parse can tell.
func Insertions(found *finding.Finding, language *syntax.Language) (ways []finding.Fix) {
	file, number := found.File, found.File.LineOf(found.Span.Start)
	line, directive := file.Line(number), Word+": "+found.Rule.ID+" - "
	text, above := file.Slice(line), []byte(nil)
	if number > 0 {
		above = file.Slice(file.Line(number - 1))
	}
	comment := language.Comment.Open + " " + directive
	if language.Comment.Close != "" {
		comment += " " + language.Comment.Close
	}
	continues := func(line []byte) bool { return bytes.HasSuffix(line, []byte(`\`)) }
	// A new line must not split a continued one, or part another tool's directive from its own.
	foreign := instructsATool(strings.ReplaceAll(string(above), Word, ""))
	if !continues(above) && !foreign && !bytes.HasPrefix(text, []byte("#!")) {
		indent := string(text[:len(text)-len(bytes.TrimLeft(text, " \t"))])
		start := source.Span{Start: line.Start, End: line.Start}
		ways = append(ways, finding.Fix{Span: start, Text: indent + comment + file.LineEnd()})
		if language.Name == "JavaScript" || language.Name == "Tsx" { // where // would be text in markup
			ways = append(ways, finding.Fix{Span: start, Text: indent + "{/* " + directive + " */}" + file.LineEnd()})
		}
	}
	if !continues(text) {
		ways = append(ways, finding.Fix{Span: source.Span{Start: line.End, End: line.End}, Text: " " + comment})
	}
	return ways
}
