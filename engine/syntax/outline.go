package syntax

import (
	"bytes"
	"iter"
	"sort"
	"sync"

	"kelpie/engine/source"
)

// An Outline is what a quick look at a text's comments, strings, brackets and
// indentation can tell, so that the parser need not read all of it.
type Outline struct {
	Language *Language
	Text     []byte
	// Code is the text with spaces for the comments and strings that surely hold no name.
	Code []byte
	// Items are the spans of the units at the top level, which cover the text.
	Items []source.Span

	units []unit
	// filler is the insides of long comments, which the parser can skip with no change to the tree.
	filler []source.Span
}

// A Unit is some whole lines that hold one statement or a few, with the comments after them. The
// other nodes are the same without it. The units of one body adjoin, and lie within the unit that
// holds the body. They are numbered in the order of the text, from Whole.
type Unit int32

// Whole is the unit of all the text. It has only the root for itself.
const Whole Unit = 0

type unit struct {
	source.Span
	parent, after Unit
}

var spareCode sync.Pool

// Outline returns nil for a language that it does not know, for text whose
// quotes or brackets do not pair up, and wherever only a parser could tell how to read on.
func (l *Language) Outline(text []byte) *Outline {
	if l.dialect == nil {
		return nil
	}
	var code []byte
	if spare, ok := spareCode.Get().(*[]byte); ok {
		code = *spare
	}
	o := outliner{dialect: l.dialect, text: text, last: -1, literalEnd: -1, headEnd: -1}
	o.Outline = Outline{Language: l, Text: text, Code: append(code, text...), units: make([]unit, 1, 2+len(text)/64)}
	o.units[Whole].End, o.body = len(text), body{opener: -1, isBlock: true}
	if o.begin(0); bytes.HasPrefix(text, []byte(source.BOM)) {
		o.at = len(source.BOM)
	}
	if o.javaScript && o.startsWith("#!") {
		o.lineComment()
	}
	if !o.lineStart() || !o.code(0) || o.python && !o.dedent(0) {
		o.Recycle()
		return nil
	}
	o.units[o.body.open].End = len(text)
	o.link()
	return &o.Outline
}

// link drops the units that were withdrawn, and nests the others by their spans.
func (o *Outline) link() {
	units, parent := o.units[:1], Whole
	for _, u := range o.units[1:] {
		if u.End < 0 {
			continue
		}
		for ; parent != Whole && units[parent].End <= u.Start; parent = units[parent].parent {
			units[parent].after = Unit(len(units))
		}
		if u.parent = parent; parent == Whole {
			o.Items = append(o.Items, u.Span)
		}
		parent, units = Unit(len(units)), append(units, u)
	}
	for units[Whole].after = Unit(len(units)); parent != Whole; parent = units[parent].parent {
		units[parent].after = Unit(len(units))
	}
	o.units = units
}

// Recycle lets a later outline use the memory of Code, which must not be read afterwards.
func (o *Outline) Recycle() {
	code := o.Code[:0]
	o.Code = nil
	spareCode.Put(&code)
}

// Len is the number of units.
func (o *Outline) Len() int { return len(o.units) }

// Span returns a unit's extent, which takes in the units below it.
func (o *Outline) Span(u Unit) source.Span { return o.units[u].Span }

// Parent returns Whole for Whole.
func (o *Outline) Parent(u Unit) Unit { return o.units[u].parent }

// After returns the number that follows those of a unit's descendants.
func (o *Outline) After(u Unit) Unit { return o.units[u].after }

// Next returns the unit that follows one in its body.
func (o *Outline) Next(u Unit) (next Unit, ok bool) {
	next = o.units[u].after
	return next, int(next) < len(o.units) && o.units[next].Start == o.units[u].End && o.Parent(next) == o.Parent(u)
}

// Children yields the units of each body that a unit holds.
func (o *Outline) Children(u Unit) iter.Seq[Unit] {
	return func(yield func(Unit) bool) {
		for child := u + 1; child < o.After(u) && yield(child); {
			child = o.After(child)
		}
	}
}

// At returns the innermost unit that holds an offset, and how far its own text goes on from there.
func (o *Outline) At(offset int) (u Unit, end int) {
	next := Unit(sort.Search(len(o.units), func(i int) bool { return o.units[i].Start > offset }))
	for u = next - 1; u != Whole && o.units[u].End <= offset; {
		u = o.Parent(u)
	}
	if next < o.After(u) {
		return u, o.units[next].Start
	}
	return u, o.units[u].End
}

// Owner returns the unit that a node of the text belongs to. A body belongs to the unit that holds it.
func (o *Outline) Owner(tree *Tree, n Node) Unit {
	if n == Root {
		return Whole
	}
	if tree.name(n) == o.Language.dialect.bare {
		n = tree.Parent(n)
	}
	u, _ := o.At(tree.Span(n).Start)
	return u
}

// IsClass reports whether a unit is a class of Python, and no more.
func (o *Outline) IsClass(u Unit) bool {
	return o.Language.dialect.python && bytes.HasPrefix(o.Code[o.units[u].Start:], []byte("class "))
}
