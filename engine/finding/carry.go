package finding

import (
	"bytes"
	"sort"

	"kelpie/engine/source"
)

// Carry moves findings that were made on other texts of a file onto its present
// text, and drops those whose lines have changed. It serves checks that are too
// slow to repeat on each edit. Line ends and a byte order mark make no difference.
func Carry(findings []Finding, to *source.File) (carried []Finding) {
	moves := map[*source.File]func(source.Span) (source.Span, bool){}
	for _, found := range findings {
		if found.File == nil || found.Unplaced {
			found.File, found.Unplaced, found.Span = to, true, source.Span{}
			carried = append(carried, found)
			continue
		}
		if moves[found.File] == nil {
			moves[found.File] = mover(found.File, to)
		}
		move, fixes, ok := moves[found.File], found.Fixes, false
		if found.Span, ok = move(found.Span); !ok {
			continue
		}
		found.File, found.Fixes, found.Labels, found.Variables = to, nil, nil, nil
		for _, fix := range fixes {
			if fix.Span, ok = move(fix.Span); ok {
				found.Fixes = append(found.Fixes, fix)
			}
		}
		carried = append(carried, found)
	}
	return carried
}

// mover returns the function that finds a span of from in to, if its lines are unchanged.
func mover(from, to *source.File) func(source.Span) (source.Span, bool) {
	// A hunk replaces the lines from first up to end, and shifts all later ones.
	type hunk struct{ first, end, shift int }
	var hunks []hunk
	old, shift := source.New("", from.Plain()), 0
	for _, edit := range source.ChangedLines(old.Text, to.Plain()) {
		shift += bytes.Count([]byte(edit.New), []byte{'\n'}) - (old.LineOf(edit.End) - old.LineOf(edit.Start))
		end := old.LineOf(edit.End)
		if edit.End > old.Line(end).Start { // the last line, which has no line end
			end++
		}
		hunks = append(hunks, hunk{old.LineOf(edit.Start), end, shift})
	}
	return func(span source.Span) (source.Span, bool) {
		start, end := from.Position(span.Start), from.Position(span.End)
		next := sort.Search(len(hunks), func(i int) bool { return hunks[i].end > start.Line })
		if next < len(hunks) && hunks[next].first <= end.Line {
			return span, false
		} else if next > 0 {
			start.Line, end.Line = start.Line+hunks[next-1].shift, end.Line+hunks[next-1].shift
		}
		return source.Span{Start: to.Offset(start), End: to.Offset(end)}, true
	}
}
