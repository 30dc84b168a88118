package output

import (
	"cmp"
	"strings"
)

// The names under which linters keep each part of a report, the first choice first.
const (
	listKeys = "messages results issues Issues comments diagnostics generalDiagnostics errors violations findings " +
		"warnings files offenses"
	fileKeys     = "file filename filePath path location.file location.path Pos.Filename"
	messageKeys  = "message msg description text Text extra.message issue_text"
	codeKeys     = "test_id code ruleId rule symbol check_id FromLinter cop_name category"
	severityKeys = "severity level Severity extra.severity"
	lineKeys     = "line lineNumber line_no line_number location.row location.line location.start.line " +
		"start.line Pos.Line"
	columnKeys  = "column col location.column location.start.column start.col start.column Pos.Column"
	endLineKeys = "endLine end_location.row end.line location.end.line"
	endKeys     = "endColumn end_location.column end.col end.column location.end.column"
)

// readJSON reads the reports in a document, or in one document a line.
func readJSON(documents []node, at *Places) (reports []Report) {
	var visit func(item node, name string)
	visit = func(item node, name string) {
		if item.get("reason").text() == "compiler-message" || item.get("$message_type").text() == "diagnostic" {
			if report, name := rustReport(item); name != "" { // the others only count, or point to the manual
				reports = append(reports, at.place(report, name))
			}
			return
		}
		name = cmp.Or(item.get(fileKeys).text(), name)
		inner := item.items()
		for key := range strings.FieldsSeq(listKeys) {
			inner = append(inner, item.get(key).items()...)
		}
		for _, child := range inner {
			visit(child, name)
		}
		if message := item.get(messageKeys).text(); message != "" {
			reports = append(reports, at.place(jsonReport(item, message), name))
		}
	}
	for _, document := range documents {
		visit(document, "")
	}
	return reports
}

func jsonReport(item node, message string) Report {
	report := Report{
		Cell: item.get("cell").number(), Line: item.get(lineKeys).number(), Column: item.get(columnKeys).number(),
		EndLine: item.get(endLineKeys).number(), EndColumn: item.get(endKeys).number(),
		Message:  labelled(item.get(codeKeys).text(), message),
		Severity: severityOf(item.get(severityKeys).text()),
	}
	if help := item.get("help").text(); help != "" {
		report.Message += "\nhelp: " + help
	}
	switch labels := item.get("labels").items(); {
	case item.get("col_offset").value != nil: // Bandit counts columns from 0
		report.Column = item.get("col_offset").number() + 1
	case item.get("location.last_column").value != nil: // RuboCop names the last character
		report.EndLine = item.get("location.last_line").number()
		report.EndColumn = item.get("location.last_column").number() + 1
	case report.Line > 0:
	case labels != nil: // oxlint
		report.Line, report.Column = labels[0].get("span.line").number(), labels[0].get("span.column").number()
	case item.get("range.start.line").value != nil: // counts from 0, as in LSP
		start, end := item.get("range.start"), item.get("range.end")
		report.Line, report.Column = start.get("line").number()+1, start.get("character column").number()+1
		report.EndLine, report.EndColumn = end.get("line").number()+1, end.get("character column").number()+1
	}
	return report
}

// rustReport reads a diagnostic of rustc's, which cargo wraps, and returns its file's name too.
func rustReport(item node) (Report, string) {
	if item.get("reason").value != nil {
		item = item.get("message")
	}
	span := item.get("spans").first(func(span node) bool { return span.get("is_primary").value == true })
	message := labelled(item.get("code.code").text(), item.get("message").text())
	if label := span.get("label").text(); label != "" {
		message += ": " + label
	}
	for _, child := range item.get("children").items() {
		// Those without a span differ between a lint's first finding and its others.
		if child.get("level").text() == "help" && child.get("spans").items() != nil {
			message += "\nhelp: " + child.get("message").text()
		}
	}
	for span.get("expansion.span").value != nil { // the place to mend is the macro's call
		span = span.get("expansion.span")
	}
	return Report{
		Line: span.get("line_start").number(), Column: span.get("column_start").number(),
		EndLine: span.get("line_end").number(), EndColumn: span.get("column_end").number(),
		Message: message, Severity: severityOf(item.get("level").text()),
	}, span.get("file_name").text()
}
