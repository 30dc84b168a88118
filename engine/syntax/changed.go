package syntax

import (
	"bytes"
	"slices"
	"sync/atomic"

	"kelpie/engine/source"
)

// A Change is some adjoining units of one body, in one of two versions of a text. All the rest is the same in both.
type Change struct {
	*Outline
	Units  source.Span
	Nested bool // they are not items
}

// Compare returns the fewest units of two versions of a text that hold all that differs, and at least one
// of each. Unless deep is set, they are items. It returns nil if either version is empty, or has no outline.
func (l *Language) Compare(before, after []byte, deep bool) (old, now *Change) {
	if len(before) == 0 || len(after) == 0 {
		return nil, nil
	}
	old, now = &Change{Outline: l.Outline(before)}, &Change{Outline: l.latestOutline(after)}
	if old.Outline == nil || now.Outline == nil {
		return nil, nil
	}
	head, tail := commonHead(before, after), commonTail(before, after, 0)
	sameHead := func(a, b int) bool { return a == b && a <= head }
	sameTail := func(a, b int) bool { return len(before)-a == len(after)-b && len(before)-a <= tail }
	for a, b := []Unit{Whole}, []Unit{Whole}; len(a) == 1 && len(b) == 1 && (deep || a[0] == Whole); {
		a, b = slices.Collect(old.Children(a[0])), slices.Collect(now.Children(b[0]))
		for min(len(a), len(b)) > 1 && sameHead(old.Span(a[1]).Start, now.Span(b[1]).Start) {
			a, b = a[1:], b[1:]
		}
		for min(len(a), len(b)) > 1 && sameTail(old.Span(a[len(a)-2]).End, now.Span(b[len(b)-2]).End) {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		was, adjoined := old.run(a)
		is, adjoin := now.run(b)
		if !adjoined || !adjoin || !sameHead(was.Start, is.Start) || !sameTail(was.End, is.End) {
			break
		}
		old.Units, now.Units = was, is
		old.Nested = old.Parent(a[0]) != Whole
		now.Nested = old.Nested
	}
	return old, now
}

// latest is the outline of the last text that was compared. A hook compares one text with several earlier ones.
var latest atomic.Pointer[Outline]

func (l *Language) latestOutline(text []byte) *Outline {
	outline := latest.Load()
	if outline == nil || outline.Language != l || !bytes.Equal(outline.Text, text) {
		outline = l.Outline(text)
		latest.Store(outline)
	}
	return outline
}

// run returns the extent of some siblings, if they are of one body.
func (o *Outline) run(units []Unit) (span source.Span, ok bool) {
	for i, u := range units {
		if i == 0 {
			span.Start = o.Span(u).Start
		} else if span.End != o.Span(u).Start {
			return span, false
		}
		span.End = o.Span(u).End
	}
	return span, len(units) > 0
}
