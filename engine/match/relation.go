package match

import (
	"slices"

	"kelpie/engine/syntax"
)

type direction int

const (
	inside direction = iota
	has
	precedes
	follows
)

// A relation looks for the nearest node in one direction that matches.
type relation struct {
	anywhere
	memoizable
	direction direction
	target    matcher
	field     syntax.Field
	far       bool
	stopBy    matcher // the last node to look at; may be nil
	// targetKinds is target.kinds(), to pass over most nodes without a call.
	targetKinds kindSet
}

// memoizable is embedded by matchers that look at many nodes. Asking one about
// every node could take quadratic time, so once it has looked at more nodes
// than the tree holds, it works out every answer in one pass.
type memoizable struct {
	id int // among a run's memos
	// reads are the metavariables in the matcher. If one is bound, or if it
	// calls a parameter, an answer does not hold for the next question.
	reads         []string
	callsArgument bool
}

type memo struct {
	looked  int
	answers []syntax.Node // by node
}

// unknown marks an answer that has not been worked out.
const unknown syntax.Node = -2

// memo returns the matcher's entry, which is valid until another is asked for.
func (m *memoizable) memo(r *run) *memo {
	for len(r.memos) <= m.id {
		r.memos = append(r.memos, memo{})
	}
	return &r.memos[m.id]
}

// answers returns the table to use, or nil. If fresh is set, it is all unknown.
func (m *memoizable) answers(r *run) (table []syntax.Node, fresh bool) {
	memo := m.memo(r)
	if memo.looked < memoAfter*r.tree.Len() || m.callsArgument {
		return nil, false
	}
	for _, b := range r.bindings {
		if b.scope == r.scope && slices.Contains(m.reads, b.name) {
			return nil, false
		}
	}
	if fresh = memo.answers == nil; fresh {
		memo.answers = slices.Repeat([]syntax.Node{unknown}, r.tree.Len())
	}
	return memo.answers, fresh
}

// memoAfter is in multiples of a tree's size. Tests set it to zero.
var memoAfter = 2

func (m *memoizable) charge(r *run, looked int) {
	m.memo(r).looked += looked
	r.spend(looked)
}

func (m *relation) need(l *literals) *need {
	if l.local && m.direction != has {
		return nil
	}
	return m.target.need(l)
}

func (m *relation) match(r *run, n syntax.Node) bool {
	found := m.find(r, n)
	if found != syntax.None {
		// As in ast-grep, a relation whose rule is only another relation reports what that one found.
		if isRelation(m.target) {
			found = r.related[len(r.related)-1]
		}
		r.related = append(r.related, found)
	}
	return found != syntax.None
}

func isRelation(m matcher) bool {
	if call, ok := m.(*utilityCall); ok {
		return !call.utility.global && isRelation(call.utility.body)
	}
	_, ok := m.(*relation)
	return ok
}

// find returns the related node or None, and leaves what it bound on the stacks.
func (m *relation) find(r *run, n syntax.Node) syntax.Node {
	if m.far || m.direction == has {
		table, fresh := m.answers(r)
		if fresh {
			m.tabulate(r, table)
		}
		if table != nil && table[n] != unknown {
			if table[n] != syntax.None {
				m.target.match(r, table[n])
			}
			return table[n]
		}
	}
	var found syntax.Node
	var looked int
	if m.direction == has {
		found, looked = m.searchDown(r, n)
	} else {
		found, looked = m.searchAlong(r, n)
	}
	m.charge(r, looked)
	return found
}

func (m *relation) accepts(r *run, n syntax.Node) bool {
	return m.targetKinds.has(r.tree.Kind(n)) && m.target.match(r, n)
}

// stops reports whether the search goes no further than n. A stopBy rule
// neither sees nor binds metavariables.
func (m *relation) stops(r *run, n syntax.Node) bool {
	if m.stopBy == nil {
		return !m.far
	}
	outer := r.enterScope()
	stop := r.holds(m.stopBy, n)
	r.scope = outer
	return stop
}

// step returns the next node to look at, in any direction but down.
func (m *relation) step(t *syntax.Tree, n syntax.Node) syntax.Node {
	switch m.direction {
	case precedes:
		return t.Next(n)
	case follows:
		return t.Previous(n)
	default:
		return t.Parent(n)
	}
}

// inField reports whether a search may pass from n to its parent. Of several
// children with one field, only the first counts.
func (m *relation) inField(t *syntax.Tree, n syntax.Node) bool {
	return m.field == 0 || t.InField(n, m.field) && t.Child(t.Parent(n), m.field) == n
}

func (m *relation) searchAlong(r *run, n syntax.Node) (found syntax.Node, looked int) {
	for next := m.step(r.tree, n); next != syntax.None; n, next = next, m.step(r.tree, next) {
		if !m.far && m.direction != inside && r.tree.FollowsGap(max(n, next)) {
			break // the neighbour was left unparsed, since it could not match
		}
		if looked++; m.inField(r.tree, n) && m.accepts(r, next) {
			return next, looked
		}
		if m.stops(r, next) {
			break
		}
	}
	return syntax.None, looked
}

func (m *relation) searchDown(r *run, parent syntax.Node) (found syntax.Node, looked int) {
	t := r.tree
	first, end := parent+1, t.After(parent)
	if m.field != 0 {
		if first = t.Child(parent, m.field); first == syntax.None {
			return syntax.None, 1
		}
		end = t.After(first)
	}
	for n := first; n < end; {
		if looked++; m.accepts(r, n) {
			return n, looked
		}
		// With both a field and a stopBy rule, ast-grep goes one level into the field.
		if t.IsLeaf(n) || m.field != 0 && m.stopBy != nil && n != first || m.stops(r, n) {
			n = t.After(n)
		} else {
			n++
		}
	}
	return syntax.None, looked
}

// tabulate answers for every node, each from the answer for its neighbour.
func (m *relation) tabulate(r *run, table []syntax.Node) {
	t, start := r.tree, r.mark()
	r.spend(len(table))
	// through is the answer of a search that has come to n.
	through := func(n syntax.Node, eligible bool, beyond syntax.Node) syntax.Node {
		if eligible && m.accepts(r, n) {
			r.undo(start)
			return n
		}
		if beyond == syntax.None || m.stops(r, n) {
			return syntax.None
		}
		return beyond
	}
	if m.direction == has {
		m.tabulateDown(r, table, through)
		return
	}
	for i := range table {
		n := syntax.Node(i)
		if m.direction == precedes {
			n = syntax.Node(len(table) - 1 - i)
		}
		if next := m.step(t, n); next == syntax.None {
			table[n] = syntax.None
		} else if m.direction == inside && m.field == 0 && n != next+1 {
			table[n] = table[next+1] // as for its first sibling
		} else {
			table[n] = through(next, m.inField(t, n), table[next])
		}
	}
}

func (m *relation) tabulateDown(r *run, table []syntax.Node, through func(syntax.Node, bool, syntax.Node) syntax.Node) {
	t, start := r.tree, r.mark()
	within := make([]syntax.Node, len(table)) // the answers if there were no field
	for n := syntax.Node(len(table) - 1); n >= syntax.Root; n-- {
		within[n] = syntax.None
		for child := t.FirstChild(n); child != syntax.None && within[n] == syntax.None; child = t.Next(child) {
			within[n] = through(child, true, within[child])
		}
		if m.field == 0 {
			table[n] = within[n]
		} else if child := t.Child(n, m.field); child != syntax.None && m.stopBy == nil {
			table[n] = through(child, true, within[child])
		} else {
			table[n], _ = m.searchDown(r, n)
			r.undo(start)
		}
	}
}
