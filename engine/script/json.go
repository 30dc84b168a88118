package script

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
)

// A node is any JSON value. Its methods give zero for what is absent or of
// another type, since every tool has a shape of its own.
type node struct{ value any }

// get follows the first of the dotted paths that leads somewhere.
func (n node) get(paths ...string) node {
	for _, path := range paths {
		value := n.value
		for key := range strings.SplitSeq(path, ".") {
			object, _ := value.(map[string]any)
			value = object[key]
		}
		if value != nil {
			return node{value}
		}
	}
	return node{}
}

func (n node) text() string {
	if value, ok := n.value.(float64); ok {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	text, _ := n.value.(string)
	return text
}

func (n node) number() int { return max(number(n.text()), 0) }

func (n node) items() (items []node) {
	list, _ := n.value.([]any)
	for _, item := range list {
		items = append(items, node{item})
	}
	return items
}

// decode reads text that is nothing but JSON objects or arrays.
func decode(text string) (values []node) {
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var next node
		if err := decoder.Decode(&next.value); errors.Is(err, io.EOF) {
			return values
		} else if err != nil {
			return nil
		}
		values = append(values, next)
	}
}

// listKeys are the names under which linters list their reports.
const listKeys = "messages results issues Issues comments diagnostics generalDiagnostics errors violations findings warnings"

// readJSON reads the reports in a document or in one document a line, under
// the names that the common linters use.
func readJSON(text string, at *places) (reports []Report) {
	var visit func(item node, name string)
	visit = func(item node, name string) {
		name = cmp.Or(item.get("file", "filename", "filePath", "path", "location.file", "location.path", "Pos.Filename").text(), name)
		inner := item.items()
		for key := range strings.FieldsSeq(listKeys) {
			inner = append(inner, item.get(key).items()...)
		}
		for _, child := range inner {
			visit(child, name)
		}
		if message := item.get("message", "msg", "description", "text", "Text", "extra.message").text(); message != "" {
			reports = append(reports, at.place(jsonReport(item, message), name))
		}
	}
	for _, value := range decode(text) {
		visit(value, "")
	}
	return reports
}

func jsonReport(item node, message string) Report {
	report := Report{
		Line:      item.get("line", "lineNumber", "line_no", "line_number", "location.row", "location.line", "start.line", "Pos.Line").number(),
		Column:    item.get("column", "col", "location.column", "start.col", "start.column", "Pos.Column").number(),
		EndLine:   item.get("endLine", "end_location.row", "end.line").number(),
		EndColumn: item.get("endColumn", "end_location.column", "end.col", "end.column").number(),
		Message:   labelled(item.get("code", "ruleId", "rule", "symbol", "check_id", "FromLinter").text(), message),
	}
	if span := item.get("range"); report.Line == 0 && span.get("start.line").value != nil { // counts from 0, as in LSP
		report.Line, report.Column = span.get("start.line").number()+1, span.get("start.character", "start.column").number()+1
		report.EndLine, report.EndColumn = span.get("end.line").number()+1, span.get("end.character", "end.column").number()+1
	}
	return report
}

// readSARIF reads the results of a SARIF 2.1 log that are failures and are not suppressed.
func readSARIF(text string, at *places) (reports []Report, ok bool) {
	if !strings.Contains(text, `"runs"`) {
		return nil, false
	}
	for _, log := range decode(text) {
		for _, run := range log.get("runs").items() {
			ok = true
			for _, result := range run.get("results").items() {
				if cmp.Or(result.get("kind").text(), "fail") == "fail" && result.get("suppressions").items() == nil {
					reports = append(reports, sarifReport(run, result, at))
				}
			}
		}
	}
	return reports, ok
}

func sarifReport(run, result node, at *places) Report {
	report := Report{Message: labelled(result.get("ruleId", "rule.id").text(), result.get("message.text", "message.id").text())}
	locations := result.get("locations").items()
	if locations == nil {
		return report
	}
	region, artifact := locations[0].get("physicalLocation.region"), locations[0].get("physicalLocation.artifactLocation")
	report.Line, report.Column = region.get("startLine").number(), region.get("startColumn").number()
	report.EndLine, report.EndColumn = cmp.Or(region.get("endLine").number(), report.Line), region.get("endColumn").number()
	name := artifact.get("uri").text()
	if artifacts, index := run.get("artifacts").items(), artifact.get("index").number(); name == "" && index < len(artifacts) {
		name = artifacts[index].get("location.uri").text()
	}
	if address, err := url.Parse(name); err == nil && (address.Scheme == "" || address.Scheme == "file") {
		if name = address.Path; filepath.VolumeName(strings.TrimPrefix(name, "/")) != "" {
			name = name[1:]
		}
	}
	return at.place(report, name)
}

// place gives a report the file that name stands for. A report on a file that
// is not the project's keeps its place in its words.
func (p *places) place(report Report, name string) Report {
	if name == "" {
		report.Path = p.only
	} else if report.Path = p.find(name); report.Path == "" {
		return Report{Message: name + ":" + strconv.Itoa(report.Line) + ": " + report.Message}
	}
	return report
}

func labelled(code, message string) string { return strings.TrimSpace(code + " " + message) }
