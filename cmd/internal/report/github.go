package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"kelpie/engine/finding"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// github writes the workflow commands that GitHub Actions shows as annotations.
type github struct{ top string }

func (g github) add(out *bufio.Writer, found *finding.Finding) {
	fmt.Fprintf(out, "::%s ", level(found.Rule.Severity, "notice"))
	if found.File != nil {
		fmt.Fprintf(out, "file=%s,", escapeProperty(fspath.Relative(g.top, found.Path())))
	}
	if found.File != nil && !found.Unplaced {
		start, end := found.File.Position(found.Span.Start), found.File.Position(found.Span.End)
		fmt.Fprintf(out, "line=%d,endLine=%d,", start.Line+1, end.Line+1)
		if start.Line == end.Line { // GitHub takes columns only within one line
			fmt.Fprintf(out, "col=%d,endColumn=%d,", start.Column+1, end.Column+1)
		}
	}
	message := strings.TrimSpace(cmp.Or(found.Message, found.Rule.ID) + "\n" + found.Rule.Note)
	if found.File != nil { // past ten annotations of a level, GitHub shows only this text, in the log
		message = finding.Where(found, g.top) + ": " + message
	}
	fmt.Fprintf(out, "title=%s::%s\n", escapeProperty(found.Rule.ID), escapeData(message))
}

func (g github) end(out *bufio.Writer, notices []finding.Notice) {
	for _, notice := range notices {
		heading := "warning title=Dubious rule"
		if notice.Fails() {
			heading = "error title=Could not check"
		}
		fmt.Fprintf(out, "::%s::%s\n", heading, escapeData(finding.Announce([]finding.Notice{notice}, g.top)))
	}
}

// level maps a severity to a service's three levels, the least of which is low.
func level(severity rules.Severity, low string) string {
	if severity < rules.Warning {
		return low
	}
	return severity.String()
}

// escapeData keeps text on its command's line. The log shows it decoded, so it is made inert too.
func escapeData(text string) string {
	var safe strings.Builder
	_, _ = io.WriteString(Inert(&safe), finding.Printable(text)) // a Builder never fails
	return strings.ReplaceAll(strings.ReplaceAll(safe.String(), "%", "%25"), "\n", "%0A")
}

func escapeProperty(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(escapeData(text), ":", "%3A"), ",", "%2C")
}
