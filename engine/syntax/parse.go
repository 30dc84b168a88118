package syntax

// #cgo noescape kelpie_parse
// #cgo nocallback kelpie_parse
// #include "runtime.h"
import "C"

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"kelpie/engine/source"
)

// Sound code takes a small fraction of these. They stop a parse whose error
// recovery or ambiguity grows faster than the text.
const (
	baseTime, timePerByte     = 5 * time.Second, 4 * time.Microsecond
	baseMemory, memoryPerByte = 64 << 20, 400
)

var errRunaway = errors.New(
	"it is too large, tangled or deeply nested for the parser; list it in .ignore if it is generated")

var memoryLimit atomic.Uint64

// LimitMemory gives up each later parse that takes more than some bytes, however long its text is.
func LimitMemory(bytes uint64) { memoryLimit.Store(bytes) }

// idle holds sessions between parses, so that their memory is mapped already.
var idle struct {
	sync.Mutex
	sessions []*C.Session
}

// buffers holds the nodes of recycled trees.
var buffers sync.Pool

// Parse returns the tree of text, which the caller must not change afterwards.
// Text with syntax errors has a tree too. If spans are given, in order and
// apart, only they are read.
func Parse(language *Language, text []byte, spans ...source.Span) (*Tree, error) {
	parser := Parser{language: language}
	defer parser.Close()
	tree, err := parser.run(text, nil, ranges(text, spans))
	return orRespelled(tree, spans), err
}

// ParseRegion returns the tree of code that is embedded in a text of another language.
func ParseRegion(language *Language, text []byte, region source.Span) (*Tree, error) {
	tree, err := Parse(language, text, region)
	if err == nil {
		tree.Region = region
	}
	return tree, err
}

// Recycle lets a later parse use the tree's memory. It is optional, and the
// tree must not be read afterwards.
func (t *Tree) Recycle() {
	nodes := t.nodes[:0]
	t.nodes = nil
	buffers.Put(&nodes)
}

// A Parser parses one version of a text after another, and redoes only what
// lies between their common start and end. It gives the same trees as Parse.
// It is for one goroutine at a time, and holds C memory until Close.
type Parser struct {
	language *Language
	session  *C.Session
	// previous is the text of the session's tree, if that can be built upon.
	previous []byte
	earlier  *reuse // nil until the runtime has a tree to keep
}

// NewParser returns a parser with no text yet.
func NewParser(language *Language) *Parser { return &Parser{language: language} }

// Language returns the language that the parser was made for.
func (p *Parser) Language() *Language { return p.language }

// Parse returns the tree of the next version. Earlier trees stay valid.
func (p *Parser) Parse(text []byte) (*Tree, error) {
	if p.previous != nil {
		// Error recovery depends on what was reused, so only a sound tree is sure to be the same.
		tree, err := p.run(text, difference(p.previous, text), nil)
		if err == nil && !tree.broken || errors.Is(err, errCrashed) {
			return tree, err
		}
	}
	p.earlier = &reuse{byBranch: map[*C.Branch]int{}}
	tree, err := p.run(text, nil, nil)
	return orRespelled(tree, nil), err
}

// Close frees the parser's memory. Its trees stay valid, and it may be used again.
func (p *Parser) Close() {
	if p.session == nil {
		return
	}
	C.kelpie_reset(p.session)
	idle.Lock()
	defer idle.Unlock()
	if len(idle.sessions) < maxIdle {
		idle.sessions = append(idle.sessions, p.session)
	} else {
		C.kelpie_close(p.session)
	}
	p.session, p.previous, p.earlier = nil, nil, nil
}

const maxIdle = 32

func openSession() (session *C.Session) {
	idle.Lock()
	defer idle.Unlock()
	last := len(idle.sessions) - 1
	if last < 0 {
		return C.kelpie_open()
	}
	session, idle.sessions = idle.sessions[last], idle.sessions[:last]
	return session
}

// whole is false if the grammar ended the text early, as YAML's does at some errors and very long keys.
func (t *Tree) whole() bool { return len(bytes.TrimSpace(t.Text[t.nodes[Root].end:])) == 0 }

// run parses, and keeps the C tree for the next edit.
func (p *Parser) run(text []byte, edit *C.Edit, only []C.Range) (*Tree, error) {
	if crash.final.Load() {
		return nil, errCrashedEarlier
	}
	if p.previous = nil; p.session == nil {
		p.session = openSession()
	}
	read := len(text)
	if only != nil {
		read = 0
		for _, part := range only {
			read += int(part.end_byte - part.start_byte)
		}
	}
	tables := p.language.grammar().tablesFor(read)
	maxTime := baseTime + time.Duration(len(text))*timePerByte
	maxMemory := baseMemory + memoryPerByte*C.uint64_t(len(text))
	if limit := C.uint64_t(memoryLimit.Load()); limit > 0 {
		maxMemory = min(maxMemory, limit)
	}
	tree := p.tree(text, C.kelpie_parse(p.session, tables,
		(*C.char)(unsafe.Pointer(unsafe.SliceData(text))), C.uint32_t(len(text)),
		edit, unsafe.SliceData(only), C.uint32_t(len(only)), C.uint64_t(maxTime.Microseconds()), maxMemory))
	if tree == nil && C.kelpie_crashed(p.session) {
		p.session, p.earlier = nil, nil // its memory may be damaged, so it is neither used nor freed
		noteCrash()
		return nil, errCrashed
	}
	if tree == nil {
		return nil, errRunaway
	}
	if only == nil && !tree.whole() {
		line := 1 + bytes.Count(text[:tree.nodes[Root].end], []byte("\n"))
		return nil, fmt.Errorf(
			"the parser stops at line %d; look for a syntax error there, or list the file in .ignore",
			line,
		)
	}
	if !tree.broken {
		if p.previous = text; p.earlier != nil {
			p.earlier.keep(tree.nodes)
		}
	}
	return tree, nil
}

// tree copies a parse out of the session. It returns nil if there is none.
func (p *Parser) tree(text []byte, parsed *C.Subtree) *Tree {
	if parsed == nil {
		return nil
	}
	root, count := (*subtree)(unsafe.Pointer(parsed)), 1
	if root.branch().child_count > 0 {
		count += int(root.branch().descendants)
	}
	nodes := p.language.grammar().flatten(root, text, nodeBuffer(count), p.earlier)
	return &Tree{Language: p.language, Text: text, nodes: nodes, broken: root.branch().error_cost > 0}
}

func nodeBuffer(count int) []node {
	if nodes, ok := buffers.Get().(*[]node); ok && cap(*nodes) >= count {
		return *nodes
	}
	return make([]node, 0, count+count/8) // with room for the next version
}

// difference describes the one edit that turns before into after.
func difference(before, after []byte) *C.Edit {
	start := commonHead(before, after)
	tail := commonTail(before, after, start)
	oldEnd, newEnd := len(before)-tail, len(after)-tail
	at := advance(C.Point{}, before[:start])
	return &C.Edit{
		start_byte: C.uint32_t(start), old_end_byte: C.uint32_t(oldEnd), new_end_byte: C.uint32_t(newEnd),
		start: at, old_end: advance(at, before[start:oldEnd]), new_end: advance(at, after[start:newEnd]),
	}
}

// block is how many bytes are compared at once.
const block = 256

// commonHead returns the length of what two texts both start with.
func commonHead(a, b []byte) (length int) {
	shorter := min(len(a), len(b))
	for length+block <= shorter && bytes.Equal(a[length:][:block], b[length:][:block]) {
		length += block
	}
	for length < shorter && a[length] == b[length] {
		length++
	}
	return length
}

// commonTail returns the length of what two texts both end with, past an offset.
func commonTail(a, b []byte, from int) (length int) {
	shorter := min(len(a), len(b)) - from
	a, b = a[len(a)-shorter:], b[len(b)-shorter:]
	end := shorter
	for end >= block && bytes.Equal(a[end-block:end], b[end-block:end]) {
		end -= block
	}
	for end > 0 && a[end-1] == b[end-1] {
		end--
	}
	return shorter - end
}

func ranges(text []byte, spans []source.Span) (converted []C.Range) {
	var last C.Range
	for _, span := range spans {
		start := advance(last.end, text[last.end_byte:span.Start])
		last = C.Range{start, advance(start, text[span.Start:span.End]), C.uint32_t(span.Start), C.uint32_t(span.End)}
		converted = append(converted, last)
	}
	return converted
}

// advance returns the row and byte column that are reached by reading text from a point.
func advance(from C.Point, text []byte) C.Point {
	lastLine := bytes.LastIndexByte(text, '\n') + 1
	if lastLine > 0 {
		from = C.Point{row: from.row + C.uint32_t(bytes.Count(text, []byte("\n")))}
	}
	from.column += C.uint32_t(len(text) - lastLine)
	return from
}
