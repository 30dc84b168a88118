package external

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"

	"kelpie/engine/finding"
	"kelpie/engine/script"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/rules"
)

// maxMessage bounds what one finding keeps of a script's output.
const maxMessage = 64 << 10

// scriptFinding gives a report the rule's own words as its instruction.
func scriptFinding(rule *rules.Rule, file *source.File, report script.Report) finding.Finding {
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
func spanOf(file *source.File, report script.Report) source.Span {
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

// byFile groups findings by path, in the order of the paths.
func byFile(findings []finding.Finding) (groups [][]finding.Finding) {
	findings = slices.Clone(findings)
	finding.Sort(findings)
	for start, end := 0, 1; end <= len(findings); end++ {
		if end == len(findings) || findings[end].Path() != findings[start].Path() {
			groups, start = append(groups, findings[start:end:end]), end
		}
	}
	return groups
}

// unsilenced drops the findings that a comment silences. In an agent's change,
// only a comment that names its rule and gives a reason does.
func (r *Round) unsilenced(findings []finding.Finding) (kept []finding.Finding) {
	for _, group := range byFile(findings) {
		file := group[0].File
		if file != nil && !r.trial && suppress.Mentioned(file.Text) {
			project := r.runner.projectOf(file.Path)
			directives := project.Directives(file)
			if r.changes[file.Path].ByAgent && project.Settings.Guard {
				directives = slices.DeleteFunc(directives, func(d suppress.Directive) bool { return len(d.IDs) == 0 || d.Reason == "" })
			}
			group, _ = suppress.Apply(directives, group)
		}
		kept = append(kept, group...)
	}
	return kept
}
