package script

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"

	"kelpie/engine/finding"
	runner "kelpie/engine/script"
	"kelpie/engine/source"
	"kelpie/rules"
)

// maxMessage bounds what one finding keeps of a script's output.
const maxMessage = 64 << 10

// scriptFinding gives a report the rule's own words as its instruction.
func scriptFinding(rule *rules.Rule, file *source.File, report runner.Report) finding.Finding {
	found := finding.Finding{Rule: rule, File: file, Message: finding.Clip(report.Message, maxMessage)}
	found.Message = cmp.Or(found.Message, rule.Message, "`"+rule.Script.String()+"` failed, and printed nothing.")
	if found.Prompt = cmp.Or(rule.Instruction(), found.Message); rule.Prompt != "" && rule.Message != found.Message {
		found.Prompt = strings.TrimSpace(rule.Message + "\n" + rule.Prompt)
	}
	if found.Unplaced = file == nil || report.Line == 0 || report.Line > file.LineCount(); !found.Unplaced {
		found.Span = spanOf(file, report)
	}
	return found
}

// spanOf gives a report without an end the word at its column, or else the rest of its line.
func spanOf(file *source.File, report runner.Report) source.Span {
	line := file.Line(report.Line - 1)
	span := source.Span{Start: file.Offset(source.Position{Line: report.Line - 1, Column: report.Column - 1}), End: line.End}
	if report.EndLine > 0 && report.EndColumn > 0 {
		if end := file.Offset(source.Position{Line: report.EndLine - 1, Column: report.EndColumn - 1}); end > span.Start {
			return source.Span{Start: span.Start, End: end}
		}
	}
	span.Start = span.End - len(bytes.TrimLeft(file.Slice(span), " \t"))
	length := bytes.IndexFunc(file.Slice(span), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if report.Column > 0 && length > 0 {
		span.End = span.Start + length
	}
	return span
}
