package match

import (
	"bytes"
	"errors"
	"slices"
	"sync"

	"kelpie/engine/names"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// A matcher tests one node.
type matcher interface {
	// match may add to the run's stacks, but only if it returns true.
	match(r *run, n syntax.Node) bool
	// kinds returns the kinds that a matching node can have.
	kinds() kindSet
	// need returns what a text must hold for any node in it to match.
	need(*literals) *need
}

// A binding gives a metavariable a node or, if many is set, a run of siblings,
// which is empty if first is None. A later binding hides an earlier one.
type binding struct {
	name        string
	first, last syntax.Node
	scope       int32
	many        bool
}

// stacks hold what the match at hand has found so far. Undoing is truncating.
type stacks struct {
	bindings []binding
	related  []syntax.Node // what relations found, for labels
}

type mark struct{ bindings, related int }

func (s *stacks) mark() mark { return mark{len(s.bindings), len(s.related)} }

func (s *stacks) undo(to mark) {
	s.bindings, s.related = s.bindings[:to.bindings], s.related[:to.related]
}

// A run is the state of matching on one tree.
type run struct {
	file  *source.File
	tree  *syntax.Tree
	names *names.File // nil unless a rule goes by meaning
	root  string      // of the rule at hand

	stacks
	// Only bindings of the current scope are seen. A global util or a stopBy
	// rule gets a new one.
	scope, lastScope int32
	call             *activation // of the util whose parameters are in reach

	inherited int    // how many of the bindings are the rule's, which its rewriters see
	slip      string // a metavariable that was asked for with the wrong number of dollars, as it was written
	// trailing, if set, is told of the siblings that a pattern ends before.
	trailing func(first, end syntax.Node)

	steps, depth int // left to the rule at hand
	memos        []memo

	// firstOfKind and nextOfKind chain the nodes of each kind.
	firstOfKind, nextOfKind []syntax.Node

	hits  []hit
	kept  stacks
	pairs [][2]syntax.Node // scratch for equal
}

// A step is about one node looked at. Rules that can be run in linear time
// stay far below these limits.
const (
	baseSteps, stepsPerNode = 200_000_000, 500
	maxDepth                = 10_000
	// Matches within matches each quote the rest, so what they quote is dear.
	stepsPerKeptByte = 8
	// Each finding has these to itself, so that one rule cannot use up another's.
	stepsPerFinding = 1000 * stepsPerKeptByte
)

var (
	errTooCostly = errors.New(
		"the rule takes too long on this file; narrow its relations with stopBy, or add the file to its ignores")
	errTooDeep = errors.New(
		"the rule's utils or rewriters call each other too deeply; check that each call moves on to another node")
)

var runs = sync.Pool{New: func() any { return new(run) }}

func startRun(file *source.File, tree *syntax.Tree) *run {
	r, _ := runs.Get().(*run)
	r.file, r.tree = file, tree
	r.firstOfKind, r.nextOfKind = resized(r.firstOfKind, tree.Language.KindCount()), resized(r.nextOfKind, tree.Len())
	first, next := r.firstOfKind, r.nextOfKind
	for kind := range first {
		first[kind] = syntax.None
	}
	for n := syntax.Node(len(next) - 1); n >= syntax.Root; n-- {
		kind := tree.Kind(n)
		next[n], first[kind] = first[kind], n
	}
	return r
}

func resized[T any](items []T, length int) []T { return slices.Grow(items[:0], length)[:length] }

func (r *run) finish() {
	r.names = nil
	clear(r.memos)
	clear(r.hits)
	r.file, r.tree, r.memos, r.hits = nil, nil, r.memos[:0], r.hits[:0]
	r.kept.undo(mark{})
	runs.Put(r)
}

// allow gives the run a new budget.
func (r *run) allow() { r.steps = baseSteps + stepsPerNode*r.tree.Len() }

// exhausted unwinds a match that is past a limit. Only guard sees it.
type exhausted struct{ reason error }

func (r *run) spend(steps int) {
	if r.steps -= steps; r.steps < 0 {
		panic(exhausted{errTooCostly})
	}
}

// descend counts a call that may be recursive. Add one to depth on return.
func (r *run) descend() {
	r.spend(1)
	if r.depth--; r.depth < 0 {
		panic(exhausted{errTooDeep})
	}
}

// guard calls work with empty stacks, and says why it was cut short, if it was.
func (r *run) guard(work func()) (err error) {
	r.undo(mark{})
	r.scope, r.lastScope, r.call, r.trailing, r.depth = 0, 0, nil, nil, maxDepth
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case exhausted:
			err = cause.reason
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// each calls found for each node that a query matches, while the stacks hold
// what it bound.
func (r *run) each(q *query, kinds kindSet, found func(syntax.Node)) error {
	r.allow()
	return r.guard(func() {
		for kind := range kinds.all {
			for n := r.firstOfKind[kind]; n != syntax.None; n = r.nextOfKind[n] {
				if q.match(r, n) {
					found(n)
					r.undo(mark{})
				}
			}
		}
	})
}

// enterScope hides every binding so far, and returns the scope to go back to.
func (r *run) enterScope() (outer int32) {
	r.lastScope++
	outer, r.scope = r.scope, r.lastScope
	return outer
}

// holds tests a node and keeps nothing.
func (r *run) holds(m matcher, n syntax.Node) bool {
	start := r.mark()
	ok := m.match(r, n)
	r.undo(start)
	return ok
}

// lookup returns a metavariable's binding, or nil. $A and $$$A are unrelated.
func (r *run) lookup(name string, many bool) *binding {
	for i := len(r.bindings) - 1; i >= 0; i-- {
		if b := &r.bindings[i]; b.scope == r.scope && b.many == many && b.name == name {
			return b
		}
	}
	return nil
}

// bind adds a binding to the current scope, unless its name stands for other code there.
func (r *run) bind(b binding) bool {
	if old := r.lookup(b.name, b.many); old != nil && !r.sameCode(*old, b) {
		return false
	}
	b.scope = r.scope
	r.bindings = append(r.bindings, b)
	return true
}

// sameCode compares two bindings. Punctuation between the nodes of a run does not count.
func (r *run) sameCode(a, b binding) bool {
	if !a.many {
		return r.equal(a.first, b.first)
	}
	x, y := a.first, b.first
	for {
		x, y = r.namedFrom(x, a.last), r.namedFrom(y, b.last)
		if x == syntax.None || y == syntax.None {
			return x == y
		}
		if !r.equal(x, y) {
			return false
		}
		x, y = r.tree.Next(x), r.tree.Next(y)
	}
}

// namedFrom returns the first named sibling from n to last, or None.
func (r *run) namedFrom(n, last syntax.Node) syntax.Node {
	for ; n != syntax.None && n <= last; n = r.tree.Next(n) {
		if r.tree.IsNamed(n) {
			return n
		}
	}
	return syntax.None
}

// equal reports whether two nodes are the same code, apart from white space.
func (r *run) equal(a, b syntax.Node) bool {
	t := r.tree
	for r.pairs = append(r.pairs[:0], [2]syntax.Node{a, b}); len(r.pairs) > 0; {
		r.spend(1)
		last := len(r.pairs) - 1
		a, b, r.pairs = r.pairs[last][0], r.pairs[last][1], r.pairs[:last]
		switch {
		case a == b:
		case r.isToken(a) || r.isToken(b):
			if !bytes.Equal(t.Bytes(a), t.Bytes(b)) {
				return false
			}
		case t.Kind(a) != t.Kind(b):
			return false
		default:
			for a, b = a+1, b+1; a != syntax.None && b != syntax.None; a, b = t.Next(a), t.Next(b) {
				r.pairs = append(r.pairs, [2]syntax.Node{a, b})
			}
			if a != b {
				return false
			}
		}
	}
	return true
}

// isToken reports whether a node has no named child, so that its text is all there is to it.
func (r *run) isToken(n syntax.Node) bool {
	return r.namedFrom(r.tree.FirstChild(n), r.tree.After(n)) == syntax.None
}

// span returns the extent of a binding that is not empty.
func (r *run) span(b *binding) source.Span {
	return source.Span{Start: r.tree.Span(b.first).Start, End: r.tree.Span(b.last).End}
}
