package script

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"kelpie/engine/source"
	"kelpie/rules/fspath"
)

// read turns a finished process's output into reports. It is ambiguous if it
// gives lines without saying which of several files they are in.
func read(output Output, raw bool, at *places) (outcome Outcome, ambiguous bool) {
	stdout, stderr := plain(output.Stdout), plain(output.Stderr)
	if reports, ok := readSARIF(stdout, at); ok && !raw && (len(reports) > 0 || output.Code == 0) {
		return Outcome{reports, strings.TrimSpace(stderr)}, false // tools that write SARIF often exit 0 regardless
	}
	if output.Code == 0 {
		return Outcome{}, false
	}
	if !raw {
		var rest []string
		for _, text := range []string{stdout, stderr} {
			reports := readJSON(text, at)
			if reports == nil {
				lines := textReader{at: at, current: at.only}
				lines.read(text)
				reports, rest = lines.reports, append(rest, lines.rest...)
			}
			outcome.Reports = append(outcome.Reports, reports...)
		}
		outcome.Rest = strings.Join(rest, "\n")
	}
	if outcome.Reports == nil {
		return Outcome{Reports: []Report{{Path: at.only, Message: output.Text()}}}, false
	}
	for _, report := range outcome.Reports {
		ambiguous = ambiguous || report.Path == "" && report.Line > 0
	}
	return outcome, ambiguous
}

type patterns struct{ escape, afterName, bare, heading, caret, absent *regexp.Regexp }

var compiled = sync.OnceValue(func() patterns {
	return patterns{
		escape: regexp.MustCompile(`\x1b(?:\[[0-9;]*[A-Za-z]|\]8;[^\x07\x1b]*(?:\x07|\x1b\\))`),
		// :1: text, :1:2: text, :1:2 text, :1:2, or (1,2): text
		afterName: regexp.MustCompile(`^(?::(\d{1,9}):(\d{1,9})(?::|\s+-\s|\s|$)|:(\d{1,9})(?::|\s)|\((\d{1,9})(?:,\s?(\d{1,9}))?\):)\s*`),
		// 1: text, 1:2: text, 1:2  text, or line 1: text
		bare:    regexp.MustCompile(`^(?:[Ll]ine )?(\d{1,9}):(?:(\d{1,9})(?::\s|\s))?\s*`),
		heading: regexp.MustCompile(`^In (.+) line (\d{1,9}):$`),
		caret:   regexp.MustCompile(`^(\s*)\^[-^]* (.+)`),
		// How Python, dash, Perl, Node and npm say that they lack what they were to run.
		absent: regexp.MustCompile(`^(?:\S+: (?:No module named |can't open file |0: (?:cannot|Can't) open )|Can't open perl script |` +
			`node:internal/modules/cjs/loader|npm error (?:code E|npx canceled|Missing script|could not determine))`),
	}
})

// plain makes output into text, without colours, links or carriage returns.
func plain(output []byte) string {
	text := strings.ReplaceAll(strings.ToValidUTF8(string(output), "\uFFFD"), "\r\n", "\n")
	if strings.Contains(text, "\x1b") {
		text = compiled().escape.ReplaceAllString(text, "")
	}
	return strings.TrimPrefix(text, source.BOM)
}

// A textReader reads the lines that linters and compilers print for people.
type textReader struct {
	at      *places
	reports []Report
	rest    []string // the lines that belong to no report

	current string   // the file that a line number alone is in
	heading string   // the line that named it
	excerpt int      // the line that a caret points into, under ShellCheck's heading
	details []string // the last report's further lines, while open is set
	open    bool
	framed  bool // the last report runs to a blank line, indented or not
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
	case trimmed == "":
		t.close()
		t.excerpt = 0
	case t.excerpt > 0:
		if match := compiled().caret.FindStringSubmatch(line); match != nil {
			t.add(Report{Path: t.current, Line: t.excerpt, Column: len(match[1]) + 1, Message: match[2]})
		}
	case t.framed:
		t.details = append(t.details, line)
	case t.takeArrow(trimmed), t.takeHeading(trimmed), t.takePlaced(trimmed):
	case t.open && line != trimmed:
		t.details = append(t.details, line)
	default:
		t.close()
		t.rest = append(t.rest, line)
	}
}

// takeArrow reads "--> file:1:2" below its message, as rustc and Ruff write it.
func (t *textReader) takeArrow(line string) bool {
	place, ok := strings.CutPrefix(line, "--> ")
	if !ok || len(t.rest) == 0 {
		return false
	}
	report, ok := t.named(place)
	if ok {
		last := len(t.rest) - 1
		report.Message, t.rest = t.rest[last], t.rest[:last]
		t.add(report)
		t.framed = true
	}
	return ok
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
	if match := compiled().bare.FindStringSubmatch(line); !ok && match != nil && number(match[1]) > 0 && !isClock(line) {
		report, ok = Report{Path: t.current, Line: number(match[1]), Column: number(match[2]), Message: line[len(match[0]):]}, true
		if last := len(t.rest) - 1; last >= 0 && t.rest[last] == t.heading {
			t.rest = t.rest[:last]
		}
	}
	if ok {
		t.add(report)
	}
	return ok
}

// isClock reports whether a line starts with a time of day, as a log's does.
func isClock(line string) bool {
	const clock = "00:00:00"
	return len(line) >= len(clock) && line[2] == ':' && line[5] == ':' && strings.Trim(line[:len(clock)], "0123456789:") == ""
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
					Path: path, Line: number(match[1] + match[3] + match[4]), Column: number(match[2] + match[5]),
					Message: line[end+len(match[0]):],
				}, true
			}
		}
	}
	return Report{}, false
}

func (t *textReader) add(report Report) {
	t.close()
	t.reports, t.open = append(t.reports, report), true
}

func (t *textReader) close() {
	if t.open {
		last := &t.reports[len(t.reports)-1]
		last.Message = strings.TrimSpace(last.Message + "\n" + strings.Join(t.details, "\n"))
	}
	t.details, t.open, t.framed = nil, false, false
}

func number(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}

// maxName is the longest path that is looked for in output.
const maxName = 1024

// places finds the files that output names.
type places struct {
	dir, top string
	only     string              // the file that the process was run for, if just one
	given    map[string][]string // all of them, by base name
	found    map[string]string
}

func newPlaces(dir, top string, files []string) *places {
	at := &places{dir: dir, top: top, given: map[string][]string{}, found: map[string]string{}}
	for _, path := range files {
		at.given[filepath.Base(path)] = append(at.given[filepath.Base(path)], path)
	}
	if len(files) == 1 {
		at.only = files[0]
	}
	return at
}

// find returns the absolute path of the project's file that name stands for, or "".
func (p *places) find(name string) string {
	if name == "" || len(name) > maxName {
		return ""
	}
	path, known := p.found[name]
	if !known {
		path = p.search(filepath.Clean(name))
		p.found[name] = path
	}
	return path
}

func (p *places) search(name string) (path string) {
	if path = name; !filepath.IsAbs(name) {
		path = filepath.Join(p.dir, name)
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if path = fspath.Real(path); fspath.Within(p.top, path) {
			return path
		}
	}
	// A tool that works from a subfolder gives only the end of a path.
	path = ""
	for _, candidate := range p.given[filepath.Base(name)] {
		if candidate == name || strings.HasSuffix(candidate, string(filepath.Separator)+name) {
			if path != "" {
				return ""
			}
			path = candidate
		}
	}
	return path
}
