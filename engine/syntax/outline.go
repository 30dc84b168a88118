package syntax

import (
	"bytes"
	"strings"
	"sync"

	"kelpie/engine/source"
)

// An Outline is what a quick look at a text's comments, strings and brackets
// can tell, so that the parser need not read all of it.
type Outline struct {
	// Items cover the text. Each is a run of top-level nodes that parses alone
	// to the same nodes as it does in its place.
	Items []source.Span
	// Members are the offsets at which the methods of top-level Python classes
	// start, all but a class's first statement. Any of them can be left out.
	Members []int
	// Filler is the insides of long comments, which the parser can skip with no change to the tree.
	Filler []source.Span
	// Code is the text with spaces for the comments and strings that surely hold no name.
	Code []byte
}

// A dialect is the little that an outline needs to know of a language.
type dialect struct {
	root string // the kind
	// An item starts at the margin, outside brackets, with one of openers. If
	// there are none, it may start with any word but a continuation.
	openers, continuations string
	// The code before it ends with one of closers or, if there are any
	// danglers, with a name or number that is not one of them.
	closers, danglers string

	python     bool // # comments, triple quotes, f-strings and decorators
	javaScript bool // regexes and templates
	jsx        bool
}

var (
	pythonDialect = dialect{
		root: "module", continuations: "else elif except finally", closers: ")]}\"'", python: true,
		danglers: "and or not in is if elif else for while with as from import def class lambda del assert await async global nonlocal exec type match",
	}
	goDialect         = dialect{root: "source_file", openers: "func type var const import", closers: "})\""}
	javaScriptDialect = dialect{
		root: "program", closers: "};", javaScript: true, jsx: true, openers: javaScriptOpeners,
	}
	typeScriptDialect = dialect{root: "program", closers: "};", javaScript: true, openers: javaScriptOpeners}
)

const javaScriptOpeners = "function class export import const let var interface type enum abstract declare"

// among is listed for code, where letter case counts and most words are in no list.
func among(list, word string) bool { return strings.Contains(list, word) && listed(list, word) }

// Outlined reports whether the language has outlines.
func (l *Language) Outlined() bool { return l.dialect != nil }

// IsRoot reports whether kind is that of a whole file, in a language with outlines.
func (l *Language) IsRoot(kind Kind) bool {
	return l.dialect != nil && l.KindName(kind) == l.dialect.root
}

// HoldsMembers reports whether a node of a kind could change when members are left out.
func (l *Language) HoldsMembers(kind Kind) bool {
	return among("class_definition decorated_definition block", l.KindName(kind))
}

// MayBeTopLevel reports whether a child of the root could have a kind, in a language with outlines.
func (l *Language) MayBeTopLevel(kind Kind) bool {
	name := l.KindName(kind)
	return l.grammar().kinds[kind].flags&isNamed == 0 ||
		among("statement declaration definition comment block", name[strings.LastIndexByte(name, '_')+1:]) ||
		among("package_clause hash_bang_line line_continuation function_signature module internal_module import_alias ERROR", name)
}

const maxFillers, minFiller = 32, 100

// An outliner scans one text.
type outliner struct {
	*dialect
	text []byte
	Outline
	at    int
	last  int // the offset of the last byte of code that is not white space, or -1
	depth int // of brackets

	// These are the offsets of the last bytes of the latest literal, and of the latest head of a branch or loop.
	literalEnd, headEnd int

	decorated bool   // the last statement was a decorator
	inClass   bool   // the last statement at the margin was a class
	indent    []byte // of its body, once that is known
}

var spareCode sync.Pool

// Recycle lets a later outline use the memory of Code, which must not be read afterwards.
func (o *Outline) Recycle() {
	code := o.Code[:0]
	o.Code = nil
	spareCode.Put(&code)
}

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
	o := outliner{dialect: l.dialect, text: text, Items: []source.Span{{End: len(text)}}, Code: append(code, text...)}
	o.last, o.literalEnd, o.headEnd = -1, -1, -1
	if bytes.HasPrefix(text, []byte(source.BOM)) {
		o.at = len(source.BOM)
	}
	if o.javaScript && o.startsWith("#!") {
		o.lineComment()
	}
	if o.lineStart(); !o.code(0) {
		o.Recycle()
		return nil
	}
	return &o.Outline
}

// lineStart starts an item or member here if it can.
func (o *outliner) lineStart() {
	if o.depth > 0 {
		return
	}
	line := o.text[o.at:]
	rest := bytes.TrimLeft(line, " \t")
	if len(rest) == 0 || strings.IndexByte("#\r\n", rest[0]) >= 0 {
		return
	}
	indent, word, decorated := line[:len(line)-len(rest)], string(rest[:wordLength(rest)]), o.decorated
	o.decorated = o.python && rest[0] == '@'
	starts := !decorated && o.last >= 0 && (word != "" || o.decorated) && !among(o.continuations, word) && o.closed()
	switch {
	case len(indent) == 0:
		if starts && (o.openers == "" || among(o.openers, word) && bytes.HasPrefix(rest[len(word):], []byte(" "))) {
			o.Items[len(o.Items)-1].End = o.at
			o.Items = append(o.Items, source.Span{Start: o.at, End: len(o.text)})
		}
		// A second class in one item is part of the first one's last member.
		first := len(o.Members) == 0 || o.Members[len(o.Members)-1] < o.Items[len(o.Items)-1].Start
		o.inClass, o.indent = o.python && word == "class" && first, nil
	case o.inClass && o.indent == nil:
		o.indent, o.inClass = indent, o.text[o.last] == ':'
	case o.inClass && starts && bytes.Equal(indent, o.indent) && (o.decorated || among("def async", word)):
		o.Members = append(o.Members, o.at)
	}
}

// closed reports whether the code so far could be a whole statement.
func (o *outliner) closed() bool {
	c, word := o.text[o.last], o.wordBefore(o.last+1)
	return strings.IndexByte(o.closers, c) >= 0 || o.danglers != "" && (word != "" || c >= '0' && c <= '9') && !among(o.danglers, word)
}

func wordLength(text []byte) (length int) {
	for length < len(text) && (text[length]|0x20 >= 'a' && text[length]|0x20 <= 'z' || text[length] == '_') {
		length++
	}
	return length
}

// wordBefore returns the letters that end at an offset.
func (o *outliner) wordBefore(end int) string {
	start := end
	for start > 0 && end-start < 10 && wordLength(o.text[start-1:start]) == 1 {
		start--
	}
	return string(o.text[start:end])
}

// WithoutFiller cuts the filler out of spans, which are in order and hold each comment whole.
func (o *Outline) WithoutFiller(spans []source.Span) (kept []source.Span) {
	filler := o.Filler
	for _, span := range spans {
		for ; len(filler) > 0 && filler[0].Start < span.End; filler = filler[1:] {
			if filler[0].Start > span.Start {
				kept, span.Start = append(kept, source.Span{Start: span.Start, End: filler[0].Start}), filler[0].End
			}
		}
		kept = append(kept, span)
	}
	return kept
}

// Changed returns the items of two versions of a text that hold all that differs.
// The items round them are the same in both.
func (l *Language) Changed(before, after []byte) (old, now source.Span, ok bool) {
	first, second := l.Outline(before), l.Outline(after)
	if first == nil || second == nil {
		return old, now, false
	}
	a, b := first.Items, second.Items
	same := func(x, y source.Span) bool { return bytes.Equal(before[x.Start:x.End], after[y.Start:y.End]) }
	for min(len(a), len(b)) > 1 && same(a[0], b[0]) {
		a, b = a[1:], b[1:]
	}
	for min(len(a), len(b)) > 1 && same(a[len(a)-1], b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return source.Span{Start: a[0].Start, End: a[len(a)-1].End}, source.Span{Start: b[0].Start, End: b[len(b)-1].End}, true
}
