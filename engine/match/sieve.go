package match

import (
	"kelpie/engine/syntax"
)

// A unitSet is some units of an outline. It is never nil, and never changes once another holds it.
type unitSet = bitset[syntax.Unit]

// A sieve runs sketches over an outline, on all its units at once.
//
// Two things hold for a tree of only some units. A matcher fails in a unit where it may not match,
// whatever was left out. And in a unit where it was looked at, it gives the answer of the whole tree.
type sieve struct {
	*syntax.Outline
	search search
	// every unit, and those below the root
	every, inner unitSet
	spelled      map[literal]unitSet
	kept         unitSet

	// These are about the rule at hand.
	*ruleSketch
	known [2][]unitSet // the answers of may, by sketch
	bound unitSet      // where a metavariable could hold a node
}

func newSieve(outline *syntax.Outline, path string) *sieve {
	s := &sieve{Outline: outline, spelled: map[literal]unitSet{}}
	s.search = search{path: path, text: outline.Text, code: outline.Code}
	s.kept, s.inner = s.none(), s.none()
	for u := syntax.Whole + 1; int(u) < s.Len(); u++ {
		s.inner.add(u)
	}
	s.every = s.inner.union(only(syntax.Whole))
	return s
}

func (s *sieve) none() unitSet { return make(unitSet, s.Len()/64+1) }

// start turns to a rule, and returns the units in which it may match.
func (s *sieve) start(r *ruleSketch) unitSet {
	s.ruleSketch, s.bound = r, s.none()
	for i := range s.known {
		s.known[i] = resized(s.known[i], r.count)
		clear(s.known[i])
	}
	return s.may(r.main, true)
}

// judge keeps all that the rule at hand needs to judge the nodes of some units.
func (s *sieve) judge(at unitSet) {
	s.look(s.main, at)
	for _, k := range s.onMatch {
		s.look(k, at)
	}
	for done := s.none(); len(s.onBound) > 0 && !s.bound.within(done); {
		if s.rewrites {
			s.bound = s.move(s.bound, toDescendants)
		}
		done = s.bound
		for _, k := range s.onBound {
			s.look(k, done)
		}
	}
}

// possible returns the units that could have a node of a role.
func (s *sieve) possible(role syntax.Role) unitSet {
	if role&syntax.Top != 0 {
		return s.every
	}
	return s.inner
}

// may returns the units that could have a match. A constraint fails the whole rule, and not
// the part that bound its metavariable, so only the rule's own question can count it.
func (s *sieve) may(k *sketch, constrained bool) unitSet {
	known := &s.known[0][k.id]
	if constrained && len(s.onBound) > 0 {
		known = &s.known[1][k.id]
	}
	if *known != nil {
		return *known
	}
	within := k.within
	if constrained && k.constrained != nil {
		within = k.constrained
	}
	units := s.meeting(s.meeting(s.possible(k.role), k.own, false), within, k.role&syntax.Holder != 0)
	for _, part := range k.all {
		if !units.empty() {
			units = units.intersection(s.may(part, constrained))
		}
	}
	if k.any != nil && !units.empty() {
		some := s.none()
		for _, part := range k.any {
			some.addAll(s.may(part, constrained))
		}
		units = units.intersection(some)
	}
	if k.required && !units.empty() {
		units = units.intersection(s.move(s.may(k.target, constrained), k.moves.reversed()))
	}
	*known = units
	return units
}

// meeting returns those of some units whose text meets a need, with or without that of the units below.
func (s *sieve) meeting(units unitSet, n *need, below bool) unitSet {
	switch {
	case n == nil || units.empty():
		return units
	case n.parts == nil:
		if below {
			return units.intersection(s.move(s.spelling(s.literals.all[n.literal]), toAncestors))
		}
		return units.intersection(s.spelling(s.literals.all[n.literal]))
	case n.any:
		some := s.none()
		for _, part := range n.parts {
			some.addAll(s.meeting(units, part, below))
		}
		return some
	}
	for _, part := range n.parts {
		units = s.meeting(units, part, below)
	}
	return units
}

// spelling returns the units in whose own text a literal starts.
func (s *sieve) spelling(l literal) unitSet {
	units, known := s.spelled[l]
	if known {
		return units
	}
	if units = s.none(); s.search.isUnplaced(l) {
		if s.search.holds(l) {
			units = s.every
		}
	} else {
		for at := s.search.next(l, 0); at >= 0; at = s.search.next(l, at) {
			u, end := s.At(at)
			if l.form != innerColon || !isSpace(s.Code[at+1:end]) {
				units.add(u)
			}
			at = end
		}
	}
	s.spelled[l] = units
	return units
}

// look keeps what a matcher needs to be asked about the nodes of some units.
func (s *sieve) look(k *sketch, at unitSet) {
	if at.empty() || s.keepsAll() {
		return
	}
	if at = at.intersection(s.may(k, false)); at.empty() {
		return
	}
	if at = s.move(at, k.reads); k.opaque {
		at = s.every
	} else if k.byMeaning {
		s.keep(s.move(s.scopes(at), toDescendants))
	}
	if s.keep(at); k.binds || k.opaque {
		s.bound = s.bound.union(at)
	}
	for _, parts := range [...][]*sketch{k.all, k.any, k.others} {
		for _, part := range parts {
			s.look(part, at)
		}
	}
	if k.target == nil && !k.passes {
		return
	}
	reached := s.move(at, k.moves)
	if k.passes {
		s.keep(reached)
	}
	if k.target != nil {
		s.look(k.target, reached)
	}
	if k.stop != nil {
		s.look(k.stop, reached)
	}
}

func (s *sieve) keep(units unitSet) { s.kept.addAll(units) }

func (s *sieve) keepsAll() bool { return s.inner.within(s.kept) }

// scopes returns the items or, in a class, the members that hold some units. A names.File takes those whole.
func (s *sieve) scopes(units unitSet) unitSet {
	scopes := s.none()
	for u := range units.all {
		for s.Parent(u) != syntax.Whole && !s.IsClass(s.Parent(u)) {
			u = s.Parent(u)
		}
		scopes.add(u)
	}
	return scopes
}

// affected returns the units in which a matcher's answer could be altered by a change to some others.
// It goes by the outline alone, and so gives the same units for the text before and after.
func (s *sieve) affected(k *sketch, changed unitSet) unitSet {
	units := changed
	if k.opaque {
		return s.every
	} else if k.readsText && k.role&syntax.Holder != 0 {
		units = s.move(changed, toAncestors)
	}
	for _, parts := range [...][]*sketch{k.all, k.any, k.others} {
		for _, part := range parts {
			units = units.union(s.affected(part, changed))
		}
	}
	elsewhere := changed
	for _, part := range [...]*sketch{k.target, k.stop} {
		if part != nil {
			elsewhere = elsewhere.union(s.affected(part, changed))
		}
	}
	return units.union(s.move(elsewhere, k.moves.reversed())).intersection(s.possible(k.role))
}

// move returns some units, and those that any one of some moves leads to.
func (s *sieve) move(from unitSet, by moves) unitSet {
	if by == 0 || from.empty() {
		return from
	}
	to, parents, covered := from.union(from), s.none(), syntax.Whole
	for u := range from.all {
		parents.add(s.Parent(u))
		if by&toDescendants != 0 {
			for covered = max(covered, u); covered < s.After(u); covered++ {
				to.add(covered)
			}
		} else if by&toChildren != 0 {
			for child := range s.Children(u) {
				to.add(child)
			}
		}
		if next, ok := s.Next(u); ok && by&toNext != 0 {
			to.add(next)
		}
	}
	for parent := range parents.all {
		if by&(toSiblings|toPrevious) != 0 {
			for child := range s.Children(parent) {
				if next, ok := s.Next(child); by&toSiblings != 0 || ok && from.has(next) {
					to.add(child)
				}
			}
		}
		if by&toParent != 0 {
			to.add(parent)
		}
		for ; by&toAncestors != 0 && !to.has(parent); parent = s.Parent(parent) {
			to.add(parent)
		}
	}
	return to
}
