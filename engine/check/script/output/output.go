// Package output reads what linters print: SARIF, JSON, and lines for people.
//
// It runs nothing. A name in the output counts as a place only if it is a file
// of the project.
package output

import (
	"slices"
	"strings"

	"kelpie/engine/process"
	"kelpie/rules"
)

// A Report is one complaint. Lines and columns count from 1; zero is unknown.
type Report struct {
	Path               string // absolute; empty if the script did not say
	Cell               int    // of a notebook, within which the lines then count
	Line, Column       int
	EndLine, EndColumn int
	Message            string         // empty if the script failed without a word
	Severity           rules.Severity // the tool's own; Off if it gave none
}

// A Reading is what one process had to say.
type Reading struct {
	Reports []Report
	// Rest is what it printed beside reports that have places, such as a summary.
	Rest string
	// Unread is set if the process failed with nothing that could be read. All
	// that it printed is then the one report.
	Unread bool
}

// Read turns a finished process's output into reports. An error is the tool's
// own word that it did not finish.
func Read(ended process.Output, at *Places) (Reading, error) {
	stdout, stderr := process.Plain(ended.Stdout), process.Plain(ended.Stderr)
	documents := decode(stdout)
	reports, isSARIF, err := readSARIF(documents, at)
	if isSARIF && (err != nil || reports != nil || ended.Code == 0) { // its tools often exit 0 regardless
		return Reading{Reports: reports, Rest: strings.TrimSpace(stderr)}, err
	}
	var rest []string
	for i, text := range []string{stdout, stderr} {
		if i > 0 {
			documents = decode(text)
		}
		found := readJSON(documents, at)
		if found == nil && documents == nil {
			lines := textReader{at: at, current: at.only}
			lines.read(text)
			found, rest = lines.reports, append(rest, lines.rest...)
		}
		reports = append(reports, found...)
	}
	if ended.Code == 0 { // a pass, which may come with advice
		reports = slices.DeleteFunc(reports, func(report Report) bool {
			return report.Path == "" || report.Line == 0 || report.Severity == rules.Off ||
				report.Severity == rules.Error
		})
	}
	if len(reports) == 0 {
		return Raw(ended, at), nil
	}
	return Reading{Reports: reports, Rest: strings.Join(rest, "\n")}, nil
}

// Raw takes all that a failed process printed for one report.
func Raw(ended process.Output, at *Places) Reading {
	if ended.Code == 0 {
		return Reading{}
	}
	return Reading{Reports: []Report{{Path: at.only, Message: ended.Text()}}, Unread: true}
}

// Ambiguous reports whether lines were given without saying which of several files they are in.
func (r Reading) Ambiguous() bool {
	return slices.ContainsFunc(r.Reports, func(report Report) bool { return report.Path == "" && report.Line > 0 })
}

// severityOf reads the word or, from ESLint, the number by which tools grade a report.
func severityOf(word string) rules.Severity {
	switch strings.ToLower(word) {
	case "error", "fatal", "2":
		return rules.Error
	case "warning", "warn", "1":
		return rules.Warning
	case "info", "information", "note", "notice", "advice":
		return rules.Info
	case "hint", "help":
		return rules.Hint
	}
	return rules.Off
}

func labelled(code, message string) string { return strings.TrimSpace(code + " " + message) }
