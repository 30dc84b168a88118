package match

import "kelpie/engine/syntax"

// A strictness says what a pattern and the code may differ in.
type strictness int

// The order is that of strictnessNames.
const (
	exact     strictness = iota // nothing
	smart                       // the code may have more punctuation, comments and trailing parts
	namedOnly                   // punctuation and keywords are ignored on both sides
	relaxed                     // and so are comments
	signature                   // and so is the text of tokens
	templated                   // as smart, but kinds are ignored and nothing may trail
)

var strictnessNames = []string{"cst", "smart", "ast", "relaxed", "signature", "template"}

func (s strictness) ignoresUnnamedGoals() bool {
	return s == namedOnly || s == relaxed || s == signature
}

func (s strictness) ignoresComments() bool { return s != exact && s != namedOnly }

// An outcome says how a goal and a node compare, and which to move past.
type outcome uint8

const (
	mismatch outcome = 0
	passNode outcome = 1 << iota
	passGoal
	matched = passNode | passGoal | 1
)

func (p *pattern) match(r *run, n syntax.Node) bool {
	if p.selected != 0 && r.tree.Kind(n) != p.selected {
		return false
	}
	start := r.mark()
	if p.compare(r, &p.root, n) != matched {
		r.undo(start)
		return false
	}
	return true
}

// compare may leave bindings behind when it fails.
func (p *pattern) compare(r *run, g *goal, n syntax.Node) outcome {
	t := r.tree
	switch g.form {
	case tokenGoal:
		return p.compareToken(t, g, n)
	case parentGoal:
		if (g.kind == t.Kind(n) || g.kind == 0 || p.strictness == templated) && !t.IsLeaf(n) &&
			p.align(r, g.children, n) {
			return matched
		}
	default:
		if t.IsExtra(n) && p.strictness.ignoresComments() && (g != &p.root || p.strictness.ignoresUnnamedGoals()) {
			return passNode
		}
		if (!g.named || t.IsNamed(n)) &&
			(g.text == "" || r.bind(binding{name: g.text, first: n, last: n, many: g.form == manyGoal})) {
			return matched
		}
	}
	return mismatch
}

func (p *pattern) compareToken(t *syntax.Tree, g *goal, n syntax.Node) (result outcome) {
	if g.kind == t.Kind(n) || g.kind == 0 {
		if !g.named || p.strictness == signature || g.text == string(t.Bytes(n)) {
			return matched
		}
	} else if p.strictness == templated && g.text == string(t.Bytes(n)) {
		return matched
	}
	if t.IsExtra(n) && p.strictness.ignoresComments() {
		return passNode
	}
	if !t.IsNamed(n) && p.strictness != exact {
		result = passNode
	}
	if !g.named && p.strictness.ignoresUnnamedGoals() {
		result |= passGoal
	}
	return result
}

// align matches goals with the children of parent, left to right. It never
// goes back: a $$$ ends at the first node that matches the goal after it.
func (p *pattern) align(r *run, goals []goal, parent syntax.Node) bool {
	t := r.tree
	n, end := parent+1, t.After(parent)
	for len(goals) > 0 {
		if n == end {
			return false
		}
		if goals[0].form == manyGoal {
			var ok bool
			if goals, n, ok = p.takeMany(r, goals, n, end); !ok {
				return false
			}
			continue
		}
		for result := passNode; result != matched && len(goals) > 0; {
			if n == end {
				return p.mayOmit(goals)
			}
			if result = p.compare(r, &goals[0], n); result == mismatch {
				return false
			}
			if result&passGoal != 0 {
				goals = goals[1:]
			}
			if result&passNode != 0 {
				n = t.After(n)
			}
		}
	}
	if r.trailing != nil && n < end {
		r.trailing(n, end)
	}
	return p.mayTrail(t, n, end)
}

// takeMany binds the $$$ that starts goals to nodes from first on, and returns
// the goals and the node that come next. The punctuation that follows it in the
// pattern is not matched; as many nodes are left off the end of the run instead.
func (p *pattern) takeMany(r *run, goals []goal, first, end syntax.Node) (rest []goal, next syntax.Node, ok bool) {
	t := r.tree
	for rest = goals[1:]; len(rest) > 0 && rest[0].form == tokenGoal && !rest[0].named; {
		rest = rest[1:]
	}
	count := 0
	for next = first; next < end && (len(rest) == 0 || !p.endsMany(r, &rest[0], next, count)); next = t.After(next) {
		count++
	}
	r.spend(count)
	if next == end && len(rest) > 0 {
		return nil, end, false
	}
	if goals[0].text == "" {
		return rest, next, true
	}
	run := binding{name: goals[0].text, first: syntax.None, last: syntax.None, many: true}
	if count -= len(goals) - 1 - len(rest); count > 0 {
		for run.first, run.last = first, first; count > 1; count-- {
			run.last = t.After(run.last)
		}
	}
	return rest, next, r.bind(run)
}

// endsMany reports whether a $$$ that has taken count nodes stops at n.
func (p *pattern) endsMany(r *run, after *goal, n syntax.Node, count int) bool {
	if after.form == manyGoal {
		return count == 1
	}
	start := r.mark()
	result := p.compare(r, after, n)
	r.undo(start)
	return result == matched
}

// mayOmit reports whether the code can end with goals still to match.
func (p *pattern) mayOmit(goals []goal) bool {
	for i := range goals {
		g := &goals[i]
		if p.strictness == exact ||
			g.form != manyGoal && (g.named || g.form == parentGoal || !p.strictness.ignoresUnnamedGoals()) {
			return false
		}
	}
	return true
}

// mayTrail reports whether the pattern can end with the siblings from n still to match.
func (p *pattern) mayTrail(t *syntax.Tree, n, end syntax.Node) bool {
	if p.strictness == smart {
		return true
	}
	for ; n < end; n = t.After(n) {
		if !p.strictness.ignoresUnnamedGoals() || t.IsNamed(n) && (!t.IsExtra(n) || !p.strictness.ignoresComments()) {
			return false
		}
	}
	return true
}
