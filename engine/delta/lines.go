package delta

import (
	"bytes"
	"slices"
	"sort"

	"kelpie/engine/source"
)

// A run is the lines from first up to end, counted from 0.
type run struct{ first, end int }

// A hunk replaces some lines with others.
type hunk struct{ old, now run }

// A diff is the hunks between two texts, blind to formatting within a line.
type diff struct {
	exact []hunk
	// joined has no two hunks that only blank lines and brackets keep apart.
	joined []hunk
}

func tokenLines(file *source.File) *source.File {
	text := make([]byte, 0, len(file.Text))
	for line := range bytes.Lines(file.Text) {
		text = append(appendTokens(text, line), '\n')
	}
	return source.New("", text)
}

func diffOf(before, after *source.File) (d diff) {
	old, shift := tokenLines(before), 0
	for _, edit := range source.ChangedLines(old.Text, tokenLines(after).Text) {
		next := hunk{old: run{old.LineOf(edit.Start), old.LineOf(edit.End)}}
		next.now.first = next.old.first + shift
		next.now.end = next.now.first + bytes.Count([]byte(edit.New), []byte{'\n'})
		d.exact, shift = append(d.exact, next), next.now.end-next.old.end
		last := len(d.joined) - 1
		if last >= 0 && !slices.ContainsFunc(old.Text[old.Line(d.joined[last].old.end).Start:edit.Start], isWordByte) {
			d.joined[last].old.end, d.joined[last].now.end = next.old.end, next.now.end
		} else {
			d.joined = append(d.joined, next)
		}
	}
	return d
}

func forward(h hunk) (from, to run)  { return h.old, h.now }
func backward(h hunk) (from, to run) { return h.now, h.old }

// follow returns what became of a line: itself, if it was kept, or else all that its hunk put there.
func follow(hunks []hunk, direction func(hunk) (from, to run), line int) (_ run, kept bool) {
	next := sort.Search(len(hunks), func(i int) bool {
		from, _ := direction(hunks[i])
		return from.end > line
	})
	if next < len(hunks) {
		if from, to := direction(hunks[next]); from.first <= line {
			return to, false
		}
	}
	if next > 0 {
		from, to := direction(hunks[next-1])
		line += to.end - from.end
	}
	return run{line, line + 1}, true
}

// touch says how a change bears on some lines of the later text.
func (d diff) touch(lines run) (untouched, allAdded bool) {
	overlapping := func(hunks []hunk) (hunk, bool) {
		next := sort.Search(len(hunks), func(i int) bool { return hunks[i].now.end > lines.first })
		if next < len(hunks) && hunks[next].now.first < lines.end {
			return hunks[next], true
		}
		return hunk{}, false
	}
	_, touched := overlapping(d.exact)
	whole, _ := overlapping(d.joined)
	return !touched, touched && whole.now.first <= lines.first && lines.end <= whole.now.end
}

func runOf(file *source.File, span source.Span) run {
	return run{file.LineOf(span.Start), file.LineOf(max(span.End-1, span.Start)) + 1}
}

// Untouched returns a test of whether a change left alone the lines of a span of its later text.
func Untouched(change source.Change) func(source.Span) bool {
	d := diffOf(change.Before, change.After)
	return func(span source.Span) bool {
		untouched, _ := d.touch(runOf(change.After, span))
		return untouched
	}
}
