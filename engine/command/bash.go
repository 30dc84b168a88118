package command

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/shell"
	"kelpie/engine/source"
	"kelpie/rules"
)

// A bashRule is an ast-grep rule, and what it found in each script of a line.
type bashRule struct {
	find    func(text string) finding.Result
	scripts map[*shell.Script]*scriptMatches
}

type scriptMatches struct {
	found []finding.Finding
	spans spanIndex
	// stray is a match that no program has a part in, so it counts for all.
	stray *finding.Finding
}

// bashHolds tries an ast-grep rule on the script around a command, and then on
// the command alone, if wrappers, paths or variables hid it there.
func (m *Matcher) bashHolds(body *rules.Structural, command *shell.Command) bool {
	rule := m.bash[body]
	if rule == nil {
		rule = &bashRule{find: finder(m.Rule, body, m.Utils)}
		remember(&m.bash, body, rule)
	}
	matches := m.inScript(rule, command.Script)
	found := matches.stray
	if index := matches.spans.overlap(command.Span); index >= 0 {
		found = &matches.found[index]
	}
	statement := command.Script.Text[command.Span.Start:command.Span.End]
	for _, form := range command.Forms() {
		if text := form.String(); found == nil && !strings.HasPrefix(statement, text) {
			if alone := m.find(rule, text); len(alone) > 0 {
				found = &alone[0]
			}
		}
	}
	m.Worded = cmp.Or(m.Worded, found)
	return found != nil
}

func (m *Matcher) find(rule *bashRule, text string) []finding.Finding {
	result := rule.find(text)
	m.Faults.Notify(result.Notices...)
	return result.Findings
}

func (m *Matcher) inScript(rule *bashRule, script *shell.Script) *scriptMatches {
	if matches := rule.scripts[script]; matches != nil {
		return matches
	}
	matches := &scriptMatches{found: m.find(rule, script.Text)}
	remember(&rule.scripts, script, matches)
	if len(matches.found) == 0 {
		return matches
	}
	if m.statements == nil {
		for _, command := range m.Line.Commands {
			remember(&m.statements, command.Script, append(m.statements[command.Script], command.Span))
		}
	}
	statements, spans := indexSpans(m.statements[script]), make([]source.Span, len(matches.found))
	for i := range matches.found {
		if spans[i] = matches.found[i].Span; matches.stray == nil && statements.overlap(spans[i]) < 0 {
			matches.stray = &matches.found[i]
		}
	}
	matches.spans = indexSpans(spans)
	return matches
}

// A spanIndex finds a span that overlaps another, without trying them all.
type spanIndex struct {
	spans    []source.Span // by their start
	furthest []int         // of the spans up to each, the one that ends last
}

func indexSpans(spans []source.Span) spanIndex {
	slices.SortStableFunc(spans, func(a, b source.Span) int { return cmp.Compare(a.Start, b.Start) })
	furthest := make([]int, len(spans))
	for i := range spans {
		if furthest[i] = i; i > 0 && spans[furthest[i-1]].End >= spans[i].End {
			furthest[i] = furthest[i-1]
		}
	}
	return spanIndex{spans, furthest}
}

// overlap returns the index of a span that shares a byte with other, or -1.
func (x spanIndex) overlap(other source.Span) int {
	before := sort.Search(len(x.spans), func(i int) bool { return x.spans[i].Start >= other.End })
	if before == 0 || x.spans[x.furthest[before-1]].End <= other.Start {
		return -1
	}
	return x.furthest[before-1]
}
