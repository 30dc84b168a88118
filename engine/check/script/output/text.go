package output

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"kelpie/rules"
)

type patterns struct{ afterName, bare, heading, caret, frame, banner, grade *regexp.Regexp }

var compiled = sync.OnceValue(func() patterns {
	return patterns{
		// :1: text, :1:2: text, :1:2 text, :1:2, or (1,2): text. A notebook's cell may come first.
		afterName: regexp.MustCompile(`^(?::cell (\d{1,9}))?(?::(\d{1,9}):(\d{1,9})(?::|\s+-\s|\s|$)|` +
			`:(\d{1,9})(?::|\s)|\((\d{1,9})(?:,\s?(\d{1,9}))?\):)\s*`),
		// 1: text, 1:2: text, 1:2  text, or line 1: text
		bare:    regexp.MustCompile(`^(?:[Ll]ine )?(\d{1,9}):(?:(\d{1,9})(?::\s|\s))?\s*`),
		heading: regexp.MustCompile(`^In (.+) line (\d{1,9}):$`),
		caret:   regexp.MustCompile(`^(\s*)\^[-^]* (.+)`),
		// A place below its message: "--> a.rs:1:2" from rustc and Ruff, ",-[a.js:1:2]" from oxlint.
		frame: regexp.MustCompile(`^(?:--> (.+)|(?:,-|╭─)\[(.+)\])$`),
		// What ends Biome's line with the place and the rule.
		banner: regexp.MustCompile(`(?:\s+FIXABLE)?\s+━+$`),
		// "error: text", "warning[E1]: text", "error TS1: text", or a column of its own.
		grade: regexp.MustCompile(`^([A-Za-z]{4,11})(?:[:\[]|  | TS\d)`),
	}
})

// A textReader reads the lines that linters and compilers print for people.
type textReader struct {
	at      *Places
	reports []Report
	rest    []string // the lines that belong to no report

	current string   // the file that a line number alone is in
	heading string   // the line that named it
	excerpt int      // the line that a caret points into, under ShellCheck's heading
	details []string // the last report's further lines, while open is set
	open    bool
	framed  bool // the last report runs to a blank line, indented or not
	drawn   bool // its further lines only draw the code, and are dropped
	banner  bool // it has a banner, and its message is still to come
}

func (t *textReader) read(text string) {
	for line := range strings.Lines(text) {
		t.take(strings.TrimRight(line, " \t\n"))
	}
	t.close()
}

func (t *textReader) take(line string) {
	trimmed := strings.TrimSpace(line)
	switch {
	case t.banner && trimmed != "":
		last := &t.reports[len(t.reports)-1]
		severity, message := unmark(trimmed)
		last.Severity, last.Message, t.banner, t.drawn = severity, labelled(last.Message, message), false, true
	case trimmed == "" && (t.banner || t.drawn && !t.framed):
	case trimmed == "":
		t.close()
		t.excerpt = 0
	case t.excerpt > 0:
		if match := compiled().caret.FindStringSubmatch(line); match != nil {
			t.add(Report{Path: t.current, Line: t.excerpt, Column: len(match[1]) + 1, Message: match[2]})
		}
	case t.framed:
		t.details = append(t.details, line)
	case t.takeFrame(trimmed), t.takeHeading(trimmed), t.takePlaced(trimmed):
	case t.open && line != trimmed:
		t.details = append(t.details, line)
	default:
		t.close()
		t.rest = append(t.rest, line)
	}
}

// takeFrame reads a place that stands below its message.
func (t *textReader) takeFrame(line string) bool {
	match := compiled().frame.FindStringSubmatch(line)
	if match == nil || len(t.rest) == 0 {
		return false
	}
	report, ok := t.named(match[1] + match[2])
	if ok {
		last := len(t.rest) - 1
		report.Severity, report.Message = unmark(t.rest[last])
		t.rest = t.rest[:last]
		t.add(report)
		t.framed, t.drawn = true, match[2] != ""
	}
	return ok
}

// unmark takes off the sign with which oxlint and Biome grade a message.
func unmark(line string) (rules.Severity, string) {
	switch sign, message, _ := strings.Cut(strings.TrimSpace(line), " "); sign {
	case "x", "×", "✖":
		return rules.Error, message
	case "!", "⚠":
		return rules.Warning, message
	case "i", "ℹ", "☞":
		return rules.Info, message
	}
	return rules.Off, line
}

// takeHeading reads a line that names the file for those below it.
func (t *textReader) takeHeading(line string) bool {
	if match := compiled().heading.FindStringSubmatch(line); match != nil && t.at.find(match[1]) != "" {
		t.current, t.excerpt = t.at.find(match[1]), number(match[2])
		return true
	}
	if path := t.at.find(line); path != "" {
		t.current, t.heading = path, line // it stays in the rest unless a report follows
	}
	return false
}

func (t *textReader) takePlaced(line string) bool {
	report, ok := t.named(line)
	if _, unlabelled, labelled := strings.Cut(line, ": "); !ok && labelled { // such as "vet: a.go:1:2: text"
		report, ok = t.named(unlabelled)
	}
	match := compiled().bare.FindStringSubmatch(line)
	if !ok && match != nil && number(match[1]) > 0 && !isClock(line) {
		report, ok = Report{Path: t.current, Line: number(match[1]), Column: number(match[2])}, true
		report.Message = line[len(match[0]):]
		if last := len(t.rest) - 1; last >= 0 && t.rest[last] == t.heading {
			t.rest = t.rest[:last]
		}
	}
	if ok {
		banner := strings.HasSuffix(line, "━")
		if banner {
			report.Message = compiled().banner.ReplaceAllString(report.Message, "")
		}
		t.add(report)
		t.banner = banner
	}
	return ok
}

// isClock reports whether a line starts with a time of day, as a log's does.
func isClock(line string) bool {
	const clock = "00:00:00"
	return len(line) >= len(clock) && line[2] == ':' && line[5] == ':' &&
		strings.Trim(line[:len(clock)], "0123456789:") == ""
}

// named reads a file's name and a place from the start of a line. The name may
// hold spaces, colons and brackets, so only an existing file tells where it ends.
func (t *textReader) named(line string) (Report, bool) {
	for end, char := range line[:min(len(line), maxName)] {
		if char != ':' && char != '(' {
			continue
		}
		if match := compiled().afterName.FindStringSubmatch(line[end:]); match != nil {
			if path := t.at.find(line[:end]); path != "" {
				return Report{
					Path: path, Cell: number(match[1]),
					Line: number(match[2] + match[4] + match[5]), Column: number(match[3] + match[6]),
					Message: line[end+len(match[0]):],
				}, true
			}
		}
	}
	return Report{}, false
}

func (t *textReader) add(report Report) {
	t.close()
	if match := compiled().grade.FindStringSubmatch(report.Message); match != nil && report.Severity == rules.Off {
		report.Severity = severityOf(match[1])
	}
	t.reports, t.open = append(t.reports, report), true
}

func (t *textReader) close() {
	if t.open && !t.drawn {
		last := &t.reports[len(t.reports)-1]
		last.Message = strings.TrimSpace(last.Message + "\n" + strings.Join(t.details, "\n"))
	}
	t.details, t.open, t.framed, t.drawn, t.banner = nil, false, false, false, false
}

func number(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}
