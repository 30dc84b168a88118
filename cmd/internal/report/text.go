package report

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"golang.org/x/text/width"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

const (
	excerptLines = 4   // of a longer match, the rest is counted
	excerptReach = 80  // bytes of a line shown on either side of a match
	excerptWidth = 200 // bytes of a match shown on one line
	maxFixText   = 600
)

// text is the format for people: the reason, an underlined excerpt and the fix.
type text struct {
	Options
	counts  [rules.Error + 1]int
	fixable int
}

var severityColors = [...]color.Attribute{
	rules.Hint:    color.FgCyan,
	rules.Info:    color.FgBlue,
	rules.Warning: color.FgYellow,
	rules.Error:   color.FgRed,
}

func (t *text) paint(text string, attributes ...color.Attribute) string {
	if !t.Color {
		return text
	}
	brush := color.New(attributes...)
	brush.EnableColor()
	return brush.Sprint(text)
}

func (t *text) add(out *bufio.Writer, found *finding.Finding) {
	rule := found.Rule
	t.counts[rule.Severity]++
	if found.File != nil {
		out.WriteString(t.paint(finding.Where(found, t.Dir), color.Bold) + ": ")
	}
	title := rule.Severity.String() + "[" + finding.OneLine(rule.ID) + "]"
	out.WriteString(t.paint(title, color.Bold, severityColors[rule.Severity]))
	if message := strings.TrimSpace(finding.Printable(found.Message)); message != "" {
		out.WriteString(": " + strings.ReplaceAll(message, "\n", "\n  "))
	}
	out.WriteString("\n")
	if found.File != nil && !found.Unplaced {
		t.excerpt(out, found)
	}
	for _, label := range found.Labels {
		if label.Message != "" {
			t.aside(out, "line "+strconv.Itoa(found.File.LineOf(label.Span.Start)+1), label.Message)
		}
	}
	t.aside(out, "note", rule.Note)
	if rule.Prompt != "" && found.Prompt != found.Message {
		t.aside(out, "help", found.Prompt)
	}
	for _, fix := range found.Fixes {
		t.aside(out, strings.TrimSpace("fix "+finding.OneLine(fix.Title)), finding.DescribeFix(found, fix, maxFixText))
	}
	t.aside(out, "see", rule.URL)
	t.aside(out, "also printed", found.Output)
	if len(found.Fixes) > 0 && found.Fixes[0].Harm == "" {
		t.fixable++
	}
	out.WriteString("\n")
}

func (t *text) aside(out *bufio.Writer, name, text string) {
	if text = strings.TrimSpace(finding.Printable(text)); text != "" {
		out.WriteString("  " + t.paint(name+":", color.Bold) + " " + strings.ReplaceAll(text, "\n", "\n    ") + "\n")
	}
}

func (t *text) excerpt(out *bufio.Writer, found *finding.Finding) {
	file, span := found.File, found.Span
	first, last := file.LineOf(span.Start), file.LineOf(max(span.End-1, span.Start))
	shown := min(last, first+excerptLines-1)
	digits := len(strconv.Itoa(shown + 1))
	gutter := func(number string) string { return t.paint(fmt.Sprintf("  %*s |", digits, number), color.Faint) }
	for number := first; number <= shown; number++ {
		line := file.Line(number)
		start := min(max(span.Start, line.Start), line.End)
		end := max(min(span.End, line.End), start)
		before, marked, after := splitLine(file, line, source.Span{Start: start, End: end})
		out.WriteString(strings.TrimRight(gutter(strconv.Itoa(number+1))+" "+before+marked+after, " ") + "\n")
		if code := strings.TrimLeft(marked, " "); code != "" || first == last {
			margin := strings.Repeat(" ", columns(before)+len(marked)-len(code)+1)
			carets := strings.Repeat("^", max(columns(code), 1))
			out.WriteString(gutter("") + margin + t.paint(carets, severityColors[found.Rule.Severity]) + "\n")
		}
	}
	if last > shown {
		out.WriteString(gutter("") + " and " + finding.Plural(last-shown, "more line") + "\n")
	}
}

// splitLine returns a line's text round a span within it, cut to fit a screen.
func splitLine(file *source.File, line, span source.Span) (before, marked, after string) {
	visible := func(start, end int) string {
		text := strings.ToValidUTF8(string(file.Text[start:end]), "")
		return strings.ReplaceAll(finding.Printable(text), "\t", "    ")
	}
	reach := file.Widen(span, excerptReach)
	if before = visible(reach.Start, span.Start); reach.Start > line.Start {
		before = "…" + before
	}
	if span.End-span.Start > excerptWidth {
		return before, visible(span.Start, span.Start+excerptWidth), "…"
	}
	if after = visible(span.End, reach.End); reach.End < line.End {
		after += "…"
	}
	return before, visible(span.Start, span.End), after
}

// columns is how wide text is on a terminal.
func columns(text string) (count int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			count += 2
		default:
			count++
		}
	}
	return count
}

func (t *text) end(out *bufio.Writer, _ []finding.Notice) {
	var parts []string
	for severity, count := range slices.Backward(t.counts[:]) {
		if count > 0 {
			parts = append(parts, finding.Plural(count, rules.Severity(severity).String()))
		}
	}
	if len(parts) == 0 {
		return
	}
	out.WriteString(t.paint(strings.Join(parts, ", ")+".", color.Bold))
	if t.fixable > 0 {
		fmt.Fprintf(out, " `kelpie check --fix` can fix %d.", t.fixable)
	}
	out.WriteString("\n")
}
