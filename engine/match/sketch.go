package match

import (
	"slices"

	"kelpie/engine/names"
	"kelpie/engine/syntax"
)

// A sketch is what an outline can tell of a matcher: the literals that a unit must have for a
// node of it to match, and the other units that the matcher then looks at.
type sketch struct {
	id   int
	role syntax.Role // of the node

	// own is met by the text of the node's unit without the units below, and within by all its text.
	// constrained takes the place of within where the rule's constraints count.
	own, within, constrained *need

	// Each of all, and one of any, matches too. The others are asked about the same node.
	all, any, others []*sketch

	// target is asked about the nodes that moves lead to, and matches one if it is required.
	moves        moves
	target, stop *sketch
	required     bool
	passes       bool // every node on the way counts

	reads     moves // to the units below, whose nodes it reads
	readsText bool
	binds     bool
	byMeaning bool
	opaque    bool // it might look anywhere
}

// moves lead from a unit to others. Each has its reverse beside it.
type moves uint8

const (
	toParent moves = 1 << iota
	toChildren
	toAncestors
	toDescendants
	toNext
	toPrevious
	toSiblings
)

func (m moves) reversed() moves {
	const firsts = toParent | toAncestors | toNext
	return m&firsts<<1 | m>>1&firsts | m&toSiblings
}

// A ruleSketch has the sketches of all that a rule runs.
type ruleSketch struct {
	literals literals
	count    int
	main     *sketch
	// onMatch are asked about a match, and onBound about any node that a metavariable holds.
	onMatch, onBound []*sketch
	rewrites         bool // onBound are asked about the descendants of such a node too
	strays           bool // a constraint looks outside its node
}

// A sketcher draws one rule.
type sketcher struct {
	*ruleSketch
	language    *syntax.Language
	calls       []*utility
	constraints map[string]*need
	uses        map[string]int
	holding     map[string][]*sketch // the patterns in which a metavariable could hold a body
	outward     int                  // counts the matchers that look outside their node
}

// maxSketches bounds a rule whose utilities call each other many times over.
const maxSketches = 2000

func sketchRule(language *syntax.Language, r *rule) *ruleSketch {
	s := sketcher{
		ruleSketch: &ruleSketch{}, language: language, uses: map[string]int{}, holding: map[string][]*sketch{},
	}
	s.literals.local = true
	s.main = s.draw(&r.query, syntax.AnyRole)
	s.onMatch = s.expansions(s.main.role, r.fixes...)
	for _, rewriter := range r.rewriters {
		s.rewrites = true
		more := append(s.expansions(syntax.AnyRole, rewriter.fix), s.draw(&rewriter.query, syntax.AnyRole))
		s.onBound = append(s.onBound, more...)
	}
	for name, patterns := range s.holding {
		for _, pattern := range patterns { // two bindings of one name are compared node by node
			if s.uses[name] > 1 {
				pattern.reads = toDescendants
			}
		}
	}
	return s.ruleSketch
}

func (s *sketcher) expansions(role syntax.Role, fixes ...fix) (drawn []*sketch) {
	for _, f := range fixes {
		for _, by := range []*relation{f.expandStart, f.expandEnd} {
			if by != nil {
				drawn = append(drawn, s.draw(by, role))
			}
		}
	}
	return drawn
}

func (s *sketcher) roleOf(kinds kindSet) (role syntax.Role) {
	if kinds == nil {
		return syntax.AnyRole
	}
	for kind := range kinds.all {
		role |= s.language.RoleOf(kind)
	}
	return role
}

// draw sketches a matcher for nodes of a role.
func (s *sketcher) draw(m matcher, role syntax.Role) *sketch {
	k := &sketch{id: s.count, role: role & s.roleOf(m.kinds())}
	s.count++
	each := func(parts ...matcher) (drawn []*sketch) {
		for _, part := range parts {
			drawn = append(drawn, s.draw(part, k.role))
		}
		return drawn
	}
	switch m := m.(type) {
	case *query:
		outer := s.constraints
		s.constraints = s.constrain(m)
		k.all, s.constraints = each(m.matcher), outer
	case allMatcher:
		k.all, k.own = each(m...), m.nameNeed(&s.literals)
	case anyMatcher:
		k.any = each(m...)
	case *notMatcher:
		k.others = each(m.part)
	case *utilityCall:
		if k.opaque = slices.Contains(s.calls, m.utility) || s.count > maxSketches; !k.opaque {
			s.calls = append(s.calls, m.utility)
			k.all, s.calls = each(m.utility.body), s.calls[:len(s.calls)-1]
		}
	case *kindMatcher:
		k.own = m.need(&s.literals)
	case *regexMatcher:
		k.within, k.readsText = m.need(&s.literals), true
	case *refersMatcher, *importsMatcher:
		k.within, k.byMeaning, k.opaque = m.need(&s.literals), true, !names.ReadsParts(s.language)
	case *pattern:
		s.pattern(k, m)
	case *relation:
		s.relation(k, m)
	case *nthChild:
		s.outward++
		k.moves, k.passes = besideMoves(k.role, syntax.AnyRole, toSiblings), true
		if m.of != nil {
			k.all, k.target = each(m.of), s.draw(m.of, besideRole(k.moves))
		}
	default:
		k.opaque = true
	}
	if k.opaque {
		s.outward++
	}
	return k
}

// constrain sketches a query's constraints, and returns their needs.
func (s *sketcher) constrain(q *query) map[string]*need {
	s.constraints = nil
	outward := s.outward
	for _, constraint := range q.constraints {
		drawn := s.draw(constraint.matcher, syntax.AnyRole)
		s.onBound = append(s.onBound, drawn)
	}
	s.strays = s.strays || s.outward > outward
	return q.constraintNeeds(&s.literals)
}

func (s *sketcher) pattern(k *sketch, p *pattern) {
	l := &s.literals
	k.readsText, k.binds, k.within = true, len(p.variables) > 0, p.need(l)
	if l.constraints = s.constraints; l.constraints != nil {
		k.constrained, l.constraints = p.need(l), nil
	}
	for _, name := range p.variables {
		s.uses[name]++
	}
	if k.role&syntax.Holder != 0 {
		l.shallow = true
		k.own, l.shallow = p.need(l), false
		s.goal(k, p, &p.root, true)
	}
}

// goal notes how a part of a pattern bears on the units below, if it could hold any.
func (s *sketcher) goal(k *sketch, p *pattern, g *goal, holds bool) {
	switch {
	case g.form == oneGoal || g.form == manyGoal:
		if holds {
			s.holding[g.text] = append(s.holding[g.text], k)
		}
	case g.form == tokenGoal:
	case p.mayBeBody(g):
		if !g.takesAnyBody() {
			k.reads = toDescendants
		} else if many := &g.children[1]; many.text != "" {
			k.reads |= toChildren
			s.goal(k, p, many, true)
		}
	case p.language.RoleOf(g.kind)&syntax.Holder != 0:
		for i := range g.children {
			isHead := p.language.Name == "Python" && i+1 < len(g.children) && g.children[i+1].text == ":"
			s.goal(k, p, &g.children[i], !isHead || g.children[i].form == manyGoal)
		}
	}
}

// takesAnyBody reports whether a goal is braces round a $$$.
func (g *goal) takesAnyBody() bool {
	return g.kind != 0 && len(g.children) == 3 && g.children[0].text == "{" && g.children[1].form == manyGoal &&
		g.children[2].text == "}"
}

func (p *pattern) mayBeBody(g *goal) bool {
	return g.kind == 0 || p.strictness == templated || p.language.RoleOf(g.kind)&syntax.Body != 0
}

const amongStatements = syntax.Statement | syntax.Loose

func (s *sketcher) relation(k *sketch, m *relation) {
	role, inField, counted := syntax.AnyRole, syntax.AnyRole, false
	if m.field != 0 {
		inField, counted = s.language.RoleIn(m.field)
	}
	switch m.direction {
	case inside:
		if m.far {
			k.moves = toAncestors
		} else if k.moves = toParent; k.role&amongStatements == 0 {
			k.moves, role = 0, role&^(syntax.Body|syntax.Top)
		}
	case has:
		switch role &^= syntax.Top; {
		case k.role&inField&syntax.Holder == 0:
			role = 0
		case m.far:
			k.moves = toDescendants
		case k.role&syntax.Body != 0:
			k.moves = toChildren
		default:
			role &^= amongStatements
		}
	case precedes, follows:
		step, wanted := map[direction]moves{precedes: toNext, follows: toPrevious}[m.direction], s.roleOf(m.targetKinds)
		if m.far {
			step = toSiblings
		}
		if k.passes = m.stopBy != nil; k.passes {
			wanted = syntax.AnyRole
		}
		k.moves = besideMoves(k.role, wanted, step)
		role = besideRole(k.moves)
	}
	if m.direction != has {
		s.outward++
	}
	k.target, k.required, k.opaque = s.draw(m.target, role), true, counted && k.moves != 0
	if m.stopBy != nil {
		k.stop = s.draw(m.stopBy, role)
	}
}

// besideMoves lead from a node of one role to its siblings of another.
func besideMoves(from, to syntax.Role, step moves) moves {
	if from&amongStatements == 0 {
		return 0
	}
	if to&syntax.Loose != 0 {
		step |= toParent
	}
	if from&syntax.Loose != 0 {
		step |= toChildren
	}
	return step
}

func besideRole(m moves) syntax.Role {
	if m == 0 {
		return syntax.Body | syntax.Holder
	}
	return syntax.AnyRole &^ syntax.Top
}
