package syntax

import (
	"bytes"
	"slices"
	"sort"

	"kelpie/engine/source"
)

// Parse returns the tree of the wanted units and of those that hold them, each without the other
// units below it. Every node in it has its true extent. It returns nil if they do not parse,
// for a syntax error can reach into other units.
func (o *Outline) Parse(wanted func(Unit) bool) *Tree {
	gaps := o.gaps(wanted)
	cuts := slices.SortedFunc(slices.Values(slices.Concat(gaps, o.filler)), func(a, b source.Span) int {
		return a.Start - b.Start
	})
	// The runtime can skip ranges by itself, but then goes through them all at each token.
	var text excerpt
	text.copy(o.Text, between(cuts, len(o.Text)))
	tree, err := Parse(o.Language, text.bytes)
	if err != nil {
		return nil
	}
	text.restore(tree)
	tree.Text = o.Text
	if gaps != nil {
		tree.Parts = append([]source.Span{}, between(gaps, len(o.Text))...)
	}
	if tree.broken || !o.markGaps(tree, gaps) {
		tree.Recycle()
		return nil
	}
	return tree
}

// ParseSpans is Parse for all the units that overlap some spans, which are in order and apart.
func (o *Outline) ParseSpans(spans ...source.Span) *Tree {
	return o.Parse(func(u Unit) bool {
		next := sort.Search(len(spans), func(i int) bool { return spans[i].End > o.units[u].Start })
		return next < len(spans) && spans[next].Start < o.units[u].End
	})
}

// Holds reports whether all of a span was parsed.
func (t *Tree) Holds(span source.Span) bool {
	part := sort.Search(len(t.Parts), func(i int) bool { return t.Parts[i].End >= span.End })
	return t.Parts == nil || part < len(t.Parts) && t.Parts[part].Start <= span.Start
}

// gaps returns what can be left out. A body without brackets keeps its last unit, which gives it its end.
func (o *Outline) gaps(wanted func(Unit) bool) (gaps []source.Span) {
	kept := make([]bool, len(o.units))
	for u := Unit(len(kept) - 1); u > Whole; u-- {
		if kept[u] || wanted(u) {
			kept[u], kept[o.Parent(u)] = true, true
		}
	}
	for u := Whole + 1; int(u) < len(kept); {
		_, goesOn := o.Next(u)
		if kept[u] || !goesOn && o.Language.dialect.bare != "" && o.Parent(u) != Whole {
			u++
			continue
		}
		if last := len(gaps) - 1; last >= 0 && gaps[last].End == o.units[u].Start {
			gaps[last].End = o.units[u].End
		} else {
			gaps = append(gaps, o.Span(u))
		}
		u = o.After(u)
	}
	return gaps
}

// between returns what some cuts, in the order of their starts, leave of a text.
func between(cuts []source.Span, length int) (parts []source.Span) {
	done := 0
	for _, cut := range append(cuts, source.Span{Start: length, End: length}) {
		if cut.Start > done {
			parts = append(parts, source.Span{Start: done, End: cut.Start})
		}
		done = max(done, cut.End)
	}
	return parts
}

// markGaps flags the node after each gap, and gives a body the start of the gap that it opens with.
// It reports false if a gap is not in a body, since the outline has then misread the text.
func (o *Outline) markGaps(tree *Tree, gaps []source.Span) (ok bool) {
	d := o.Language.dialect
	firstToken := func(gap source.Span) uint32 {
		text := bytes.TrimPrefix(o.Text[gap.Start:], []byte(source.BOM))
		return uint32(len(o.Text) - len(bytes.TrimLeft(text, " \t\r\n")))
	}
	for _, gap := range gaps {
		n := max(tree.firstFrom(gap.End), Root+1)
		if gap.Start == 0 {
			tree.nodes[Root].start = firstToken(gap)
		}
		if int(n) >= tree.Len() {
			tree.nodes[Root].end = uint32(len(o.Text))
			continue
		}
		if tree.name(n) == d.bare && !tree.IsLeaf(n) {
			tree.nodes[n].start = firstToken(gap)
			n++
		}
		if tree.nodes[n].flags |= followsGap; tree.Parent(n) != Root && !among(d.bodies, tree.name(tree.Parent(n))) {
			return false
		}
	}
	return true
}

// An excerpt is some parts of a text, joined.
type excerpt struct {
	bytes []byte
	parts []movedPart
}

// A movedPart ends at an offset of the excerpt, and lies further on in the text by shift.
type movedPart struct{ end, shift uint32 }

func (e *excerpt) copy(text []byte, parts []source.Span) {
	if len(parts) == 1 { // which needs no copy
		e.bytes = text[parts[0].Start:parts[0].End]
		e.parts = []movedPart{{uint32(len(e.bytes)), uint32(parts[0].Start)}}
		return
	}
	length := 0
	for _, part := range parts {
		length += part.End - part.Start
	}
	e.bytes, e.parts = make([]byte, 0, length), make([]movedPart, 0, len(parts))
	for _, part := range parts {
		e.bytes = append(e.bytes, text[part.Start:part.End]...)
		e.parts = append(e.parts, movedPart{uint32(len(e.bytes)), uint32(part.End - len(e.bytes))})
	}
}

// restore moves the nodes of the excerpt's tree to their places in the text.
func (e *excerpt) restore(tree *Tree) {
	if len(e.parts) == 0 || len(e.parts) == 1 && e.parts[0].shift == 0 {
		return
	}
	first, last := 0, len(e.parts)-1
	for i := range tree.nodes {
		n := &tree.nodes[i]
		for first < last && n.start >= e.parts[first].end {
			first++
		}
		part := first
		for part < last && n.end > e.parts[part].end {
			part++
		}
		n.start, n.end = n.start+e.parts[first].shift, n.end+e.parts[part].shift
	}
}
