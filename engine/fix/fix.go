// Package fix chooses and applies the fixes that findings carry.
//
// Every edit is against the text that was checked. No two that are applied
// overlap, one that would harm the code is withheld and named, and a file that
// changed since it was read is left alone.
package fix

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/rules"
)

// A Plan is what to do about the fixes of one file.
type Plan struct {
	Fixes    []finding.Fix // in the order of the text, and safe to make together
	Withheld []Withheld

	fixed []*finding.Finding // one for each fix
}

// A Withheld is a finding whose fix would do harm.
type Withheld struct {
	Finding *finding.Finding
	Harm    string // a clause, such as "the code would no longer parse"
}

// An edit is a finding's fix, as it would be made.
type edit struct {
	finding.Fix
	found *finding.Finding
}

// Choose plans the default fix of each of one file's findings. Of two that
// overlap it takes the first, or else the outer.
func Choose(findings []finding.Finding) Plan {
	var edits []*edit
	for i := range findings {
		if found := &findings[i]; len(found.Fixes) > 0 {
			edits = append(edits, newEdit(found, found.Fixes[0]))
		}
	}
	return plan(edits)
}

// Single plans one of a finding's fixes on its own.
func Single(found *finding.Finding, fix finding.Fix) Plan { return plan([]*edit{newEdit(found, fix)}) }

func plan(edits []*edit) (p Plan) {
	edits = slices.DeleteFunc(edits, func(e *edit) bool { return string(e.found.File.Slice(e.Span)) == e.Text })
	if len(edits) == 0 {
		return p
	}
	slices.SortStableFunc(edits, func(a, b *edit) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(b.Span.End, a.Span.End))
	})
	// A fix that is withheld makes room for those that it overlaps.
	t := trial{file: edits[0].found.File, budget: parseBudget}
	chosen := apart(edits)
	for tried := []*edit(nil); !slices.Equal(chosen, tried); chosen = apart(edits) {
		t.run(chosen)
		tried = harmless(chosen)
	}
	for _, e := range chosen {
		p.Fixes, p.fixed = append(p.Fixes, e.Fix), append(p.fixed, e.found)
	}
	for _, e := range edits {
		if e.Harm != "" {
			p.Withheld = append(p.Withheld, Withheld{e.found, e.Harm})
		}
	}
	return p
}

func harmless(edits []*edit) []*edit {
	return slices.DeleteFunc(slices.Clone(edits), func(e *edit) bool { return e.Harm != "" })
}

// apart picks the harmless edits that overlap none before them.
func apart(edits []*edit) []*edit {
	last := source.Span{Start: -1}
	return slices.DeleteFunc(harmless(edits), func(e *edit) bool {
		if e.Span.Start < last.End || e.Span.Start == last.Start {
			return true
		}
		last = e.Span
		return false
	})
}

func newEdit(found *finding.Finding, fix finding.Fix) *edit {
	if found.Rule == suppress.UnusedRule {
		fix.Span = suppress.WithItsSpace(found.File, fix.Span)
	} else {
		fix = keepLineEnds(found.File, fix)
	}
	return &edit{fix, found}
}

// keepLineEnds gives back the line end, or the CR of one, that some grammars count as part of a node.
func keepLineEnds(file *source.File, fix finding.Fix) finding.Fix {
	old := file.Slice(fix.Span)
	if strings.Contains(fix.Text, "\r") && !hasLoneCR(file.Text, fix.Span) {
		lines := strings.Split(fix.Text, "\r\n")
		for i := range lines {
			lines[i] = strings.ReplaceAll(lines[i], "\r", "") // from a metavariable that swallowed one
		}
		fix.Text = strings.Join(lines, "\r\n")
	}
	switch {
	case bytes.HasSuffix(old, []byte("\r")) && bytes.HasPrefix(file.Text[fix.Span.End:], []byte("\n")):
		fix.Span.End--
	case !bytes.HasSuffix(old, []byte("\n")) || strings.HasSuffix(fix.Text, "\n"):
	case fix.Text != "" || fix.Span.Start > file.Line(file.LineOf(fix.Span.Start)).Start: // whole lines may go
		fix.Span.End -= len(old) - len(bytes.TrimRight(old, "\r\n"))
	}
	return fix
}

func hasLoneCR(text []byte, span source.Span) bool {
	return bytes.Count(text[span.Start:span.End], []byte("\r")) >
		bytes.Count(text[span.Start:min(span.End+1, len(text))], []byte("\r\n"))
}

// Apply returns file with fixes, which are in order and apart, made.
func Apply(file *source.File, fixes []finding.Fix) *source.File {
	text, done := make([]byte, 0, len(file.Text)), 0
	for _, fix := range fixes {
		text = append(append(text, file.Text[done:fix.Span.Start]...), fix.Text...)
		done = fix.Span.End
	}
	return source.New(file.Path, append(text, file.Text[done:]...))
}

// Notices names the withheld fixes, once for each rule and harm, by their lines before any fix is made.
func (p Plan) Notices() []finding.Notice {
	return p.notices(func(found *finding.Finding) source.Position { return found.File.Position(found.Span.Start) })
}

// noticesIn is Notices by the lines of the fixed file.
func (p Plan) noticesIn(fixed *source.File) []finding.Notice {
	next, shift := 0, 0
	return p.notices(func(found *finding.Finding) source.Position {
		for ; next < len(p.Fixes) && p.Fixes[next].Span.End <= found.Span.Start; next++ {
			shift += growth(p.Fixes[next])
		}
		return fixed.Position(min(max(found.Span.Start+shift, 0), len(fixed.Text)))
	})
}

func growth(fix finding.Fix) int { return len(fix.Text) - (fix.Span.End - fix.Span.Start) }

func (p Plan) notices(position func(*finding.Finding) source.Position) (notices []finding.Notice) {
	index, more := map[[2]string]int{}, map[int][]string{}
	for _, withheld := range p.Withheld {
		found, at := withheld.Finding, position(withheld.Finding)
		key := [2]string{found.Rule.ID, withheld.Harm}
		if i, known := index[key]; known {
			more[i] = append(more[i], strconv.Itoa(at.Line+1))
			continue
		}
		index[key] = len(notices)
		notices = append(notices, finding.Notice{
			Cause: rules.Dubious, Place: rules.Place{File: found.Path(), Line: at.Line + 1, Column: at.Column + 1},
			RuleID: found.Rule.ID, Message: "not fixed: " + withheld.Harm,
		})
	}
	for i, lines := range more {
		notices[i].Message += fmt.Sprintf(" (also on line %s)", strings.Join(lines, ", "))
	}
	return notices
}
