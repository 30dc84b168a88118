package match

import (
	"iter"

	"kelpie/engine/source"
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
	sieve := newSieve(n.Outline, selection.path)
	if n.Change == nil {
		return sieve.narrow(selection, n.Whole, nil)
	}
	changed := sieve.startingIn(n.Change.Units).intersection(sieve.inner)
	sieve.keep(changed)
	holding := sieve.move(changed, toAncestors)
	return sieve.narrow(selection, n.Whole, func(r *ruleSketch) unitSet {
		if r.strays {
			return sieve.every
		}
		return sieve.affected(r.main, changed).union(holding)
	})
}

// Shares is Narrow for one stretch of a long text after another, so that no tree is large. Each match is in one.
func (s *Set) Shares(selection Selection, n Narrowing, length int) iter.Seq2[Selection, *syntax.Tree] {
	return func(yield func(Selection, *syntax.Tree) bool) {
		sieve := newSieve(n.Outline, selection.path)
		for start := 0; start < len(n.Text); start += length {
			share := sieve.startingIn(source.Span{Start: start, End: start + length})
			sieve.kept = sieve.none()
			if !yield(sieve.narrow(selection, n.Whole, func(*ruleSketch) unitSet { return share })) {
				return
			}
		}
	}
}

func (s *sieve) startingIn(span source.Span) unitSet {
	units := s.none()
	for u := range syntax.Unit(s.Len()) {
		if start := s.Span(u).Start; span.Start <= start && start < span.End {
			units.add(u)
		}
	}
	return units
}

// narrow leaves a rule out if it can match nowhere, unless wanted says where each rule's matches are wanted.
func (s *sieve) narrow(selection Selection, whole bool, wanted func(*ruleSketch) unitSet) (Selection, *syntax.Tree) {
	narrowed := Selection{path: selection.path}
	if wanted != nil {
		narrowed.outline, narrowed.only = s.Outline, map[*rule]unitSet{}
	}
	for _, rule := range selection.rules {
		if wanted == nil && s.keepsAll() {
			narrowed.rules = append(narrowed.rules, rule)
			continue
		}
		sketch := rule.sketch()
		at := s.start(sketch)
		if wanted != nil {
			narrowed.only[rule] = wanted(sketch)
			at = at.intersection(narrowed.only[rule])
		} else if at.empty() {
			continue
		}
		narrowed.rules = append(narrowed.rules, rule)
		if s.judge(at); whole && sketch.main.role&syntax.Holder != 0 {
			s.keep(s.move(at, toDescendants))
		}
	}
	if narrowed.Empty() {
		return narrowed, nil
	}
	tree := s.Parse(s.kept.has)
	if tree == nil {
		narrowed.rules = selection.rules
	}
	return narrowed, tree
}

// wants reports whether a selection is for a rule's match.
func (s Selection) wants(rule *rule, tree *syntax.Tree, n syntax.Node) bool {
	return s.only == nil || s.only[rule].has(s.outline.Owner(tree, n))
}
