package match

import (
	"slices"

	"kelpie/engine/syntax"
)

// A Narrowing says what a caller wants of a text.
type Narrowing struct {
	*syntax.Outline
	// Change, if set, asks only for the findings that it could have made, altered or ended.
	Change *syntax.Change
	// Whole asks for every node of a finding, and not only for its extent.
	Whole bool
}

// Narrow is a sharper Select, which also parses as little as its rules need. The tree is nil if
// no rule is left, and if what they need does not parse. The selection then serves the whole tree.
func (s *Set) Narrow(selection Selection, n Narrowing) (Selection, *syntax.Tree) {
	sieve, narrowed := newSieve(n.Outline, selection.path), Selection{path: selection.path}
	var changed unitSet
	if n.Change != nil {
		changed = sieve.none()
		for u := syntax.Whole + 1; int(u) < n.Len(); u++ {
			if span := n.Span(u); n.Change.Units.Start <= span.Start && span.End <= n.Change.Units.End {
				changed.add(u)
			}
		}
		sieve.keep(changed)
		narrowed.outline, narrowed.only = n.Outline, map[*rule]unitSet{}
	}
	for _, rule := range selection.rules {
		if n.Change == nil && sieve.keepsAll() {
			narrowed.rules = append(narrowed.rules, rule)
			continue
		}
		sketch := rule.sketch()
		at := sieve.start(sketch)
		if n.Change != nil {
			only := sieve.every
			if !sketch.strays {
				only = sieve.affected(sketch.main, changed).union(sieve.move(changed, toAncestors))
			}
			at, narrowed.only[rule] = at.intersection(only), only
		} else if at.empty() {
			continue
		}
		narrowed.rules = append(narrowed.rules, rule)
		if sieve.judge(at); n.Whole && sketch.main.role&syntax.Holder != 0 {
			sieve.keep(sieve.move(at, toDescendants))
		}
	}
	if narrowed.Empty() {
		return narrowed, nil
	}
	tree := n.Parse(sieve.kept.has)
	if tree == nil {
		narrowed.rules = selection.rules
	}
	return narrowed, tree
}

// Confined reports whether each selected rule judges a node by its top-level item alone.
func (s Selection) Confined() bool {
	var leaves func(k *sketch) bool
	leaves = func(k *sketch) bool {
		return k != nil && (k.opaque || k.role&syntax.Top != 0 || k.moves&(toNext|toPrevious|toSiblings) != 0 ||
			slices.ContainsFunc(slices.Concat(k.all, k.any, k.others, []*sketch{k.target, k.stop}), leaves))
	}
	return !slices.ContainsFunc(s.rules, func(r *rule) bool { return r.sketch().strays || leaves(r.sketch().main) })
}

// wants reports whether a selection is for a rule's match.
func (s Selection) wants(rule *rule, tree *syntax.Tree, n syntax.Node) bool {
	return s.only == nil || s.only[rule].has(s.outline.Owner(tree, n))
}
