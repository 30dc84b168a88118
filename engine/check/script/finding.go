package script

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"kelpie/engine/check/script/job"
	"kelpie/engine/check/script/output"
	"kelpie/engine/finding"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/linter"
)

// maxMessage bounds what one finding keeps of a script's output.
const maxMessage = 64 << 10

// findingsOf places a job's reports in the texts that it ran on.
func (s *scriptRun) findingsOf(outcome job.Outcome, texts map[string][]byte) (findings []finding.Finding) {
	var columns linter.Columns
	if known := s.jobs[0].Linter; known != nil {
		columns = known.Columns
	}
	files, cells := map[string]*source.File{"": nil}, map[string]*notebook.Code{}
	for _, report := range outcome.Reports {
		file, known := files[report.Path]
		if !known {
			text, isReplaced := texts[report.Path]
			if !isReplaced { // read afresh, since the script may have rewritten what it reports on
				text, _ = bounded.ReadFile(report.Path, s.Project.Settings.Limits.SourceFile, "")
			}
			file = source.New(report.Path, text)
			if files[report.Path] = file; report.Cell > 0 {
				cells[report.Path], _ = notebook.Read(file) // the tool has said so if it is no notebook
			}
		}
		code := cells[report.Path]
		if code != nil {
			file = code.File
			report.Line, report.EndLine = code.Line(report.Cell, report.Line), code.Line(report.Cell, report.EndLine)
		}
		findings = append(findings, scriptFinding(s.graded(report.Severity), file, report, columns))
		if code != nil {
			code.Restore(findings[len(findings)-1:])
		}
	}
	return findings
}

// graded returns the rule with a tool's own severity, where that is the lower.
func (s *scriptRun) graded(severity rules.Severity) *rules.Rule {
	if severity == rules.Off || severity >= s.Severity {
		return s.Rule
	}
	if s.grades[severity] == nil {
		milder := *s.Rule
		milder.Severity, s.grades[severity] = severity, &milder
	}
	return s.grades[severity]
}

// scriptFinding gives a report the rule's own words as its instruction.
func scriptFinding(rule *rules.Rule, file *source.File, report output.Report, columns linter.Columns) finding.Finding {
	found := finding.Finding{Rule: rule, File: file, Message: finding.Clip(report.Message, maxMessage)}
	found.Message = cmp.Or(found.Message, rule.Message, "`"+rule.Script.String()+"` failed, and printed nothing.")
	if found.Prompt = cmp.Or(rule.Instruction(), found.Message); rule.Prompt != "" && rule.Message != found.Message {
		found.Prompt = strings.TrimSpace(rule.Message + "\n" + rule.Prompt)
	}
	if found.Unplaced = file == nil || report.Line == 0 || report.Line > file.LineCount(); !found.Unplaced {
		found.Span = spanOf(file, report, columns)
	}
	return found
}

// spanOf gives a report without an end the word at its column, or else the rest of its line.
func spanOf(file *source.File, report output.Report, columns linter.Columns) source.Span {
	span := source.Span{Start: offsetOf(file, report.Line, report.Column, columns), End: file.Line(report.Line - 1).End}
	if report.EndLine > 0 && report.EndColumn > 0 {
		if end := offsetOf(file, report.EndLine, report.EndColumn, columns); end > span.Start {
			return source.Span{Start: span.Start, End: end}
		}
	}
	span.Start = span.End - len(bytes.TrimLeft(file.Slice(span), " \t"))
	if length := bytes.IndexFunc(file.Slice(span), endsWord); report.Column > 0 && length > 0 {
		span.End = span.Start + length
	}
	return span
}

// offsetOf converts a place that counts from 1, and clamps it to its line.
func offsetOf(file *source.File, line, column int, columns linter.Columns) int {
	if columns == "" {
		return file.Offset(source.Position{Line: line - 1, Column: column - 1})
	}
	rest := file.Line(line - 1)
	for column > 1 && rest.Start < rest.End {
		char, size := utf8.DecodeRune(file.Slice(rest))
		if rest.Start += size; columns == linter.UTF16 {
			size = utf16.RuneLen(char)
		}
		column -= size
	}
	return rest.Start
}
