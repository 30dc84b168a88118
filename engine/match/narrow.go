package match

import (
	"slices"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// Confined reports whether each selected rule judges a node by its top-level
// item alone. The findings in an item are then the same whichever others are parsed.
func (s Selection) Confined() bool {
	return !slices.ContainsFunc(s.rules, func(r *rule) bool { return !r.confined })
}

// Narrow is a sharper Select, for the price of a look at the text's outline.
// It drops the rules whose names are only in comments and strings. If it
// returns spans, the rest match nothing outside them.
func (s *Set) Narrow(text []byte, selection Selection) (Selection, []source.Span) {
	if selection.Empty() || slices.ContainsFunc(selection.rules, func(r *rule) bool { return r.need == nil }) {
		return selection, nil
	}
	outline := s.language.Outline(text)
	if outline == nil {
		return selection, nil
	}
	search := s.literals.search(text, outline.Code)
	selection.rules = slices.DeleteFunc(slices.Clone(selection.rules), func(r *rule) bool { return !search.satisfies(r.need) })
	if selection.Empty() || !selection.Confined() {
		return selection, nil
	}
	var spans []source.Span
	for _, item := range outline.Items {
		search.moveTo(text[item.Start:item.End], outline.Code[item.Start:item.End])
		if !slices.ContainsFunc(selection.rules, func(r *rule) bool { return search.satisfies(r.need) }) {
			continue
		}
		if last := len(spans) - 1; last >= 0 && spans[last].End == item.Start {
			spans[last].End = item.End
		} else {
			spans = append(spans, item)
		}
	}
	if spans == nil {
		return Selection{}, nil
	}
	return selection, spans
}

// A height is the highest that a node could be in its tree.
type height int

const (
	withinItem height = iota
	topLevel
	root
)

// A confinement works out whether matchers ever look at the root, or from one
// of its children to another.
type confinement struct {
	language *syntax.Language
	calls    int
}

func (c *compiler) confined(r *rule) bool {
	check := confinement{language: c.language}
	for _, rewriter := range c.rewriters {
		if !check.holds(&rewriter.query, topLevel) || rewriter.fix.widens() {
			return false
		}
	}
	own := check.lower(&r.query, root)
	return own != root && check.holds(&r.query, own) && (own == withinItem || !slices.ContainsFunc(r.fixes, fix.widens))
}

func (f fix) widens() bool { return f.expandStart != nil || f.expandEnd != nil }

// lower returns how high a node can be that is no higher than h, and that m matches.
func (c *confinement) lower(m matcher, h height) height {
	switch m := m.(type) {
	case *query:
		return c.lower(m.matcher, h)
	case allMatcher:
		for _, part := range m {
			h = c.lower(part, h)
		}
	case anyMatcher:
		highest := withinItem
		for _, part := range m {
			highest = max(highest, c.lower(part, h))
		}
		return highest
	case *relation:
		if m.direction == inside && c.lower(m.target, root) != root {
			return withinItem
		}
	default:
		return min(h, c.heightOf(m.kinds()))
	}
	return h
}

func (c *confinement) heightOf(kinds kindSet) (h height) {
	if kinds == nil {
		return root
	}
	for kind := range kinds.all {
		if c.language.IsRoot(kind) {
			return root
		}
		if c.language.MayBeTopLevel(kind) {
			h = topLevel
		}
	}
	return h
}

// holds reports whether m stays within the item of a node no higher than h.
func (c *confinement) holds(m matcher, h height) bool {
	if h = c.lower(m, h); h == root {
		return false
	}
	each := func(parts []matcher) bool {
		return !slices.ContainsFunc(parts, func(part matcher) bool { return !c.holds(part, h) })
	}
	switch m := m.(type) {
	case *query:
		return c.holds(m.matcher, h) && !slices.ContainsFunc(m.constraints, func(k constraint) bool { return !c.holds(k.matcher, topLevel) })
	case allMatcher:
		return each(m)
	case anyMatcher:
		return each(m)
	case *notMatcher:
		return c.holds(m.part, h)
	case *nthChild:
		return h == withinItem && (m.of == nil || c.holds(m.of, withinItem))
	case *relation:
		return c.relationHolds(m, h)
	case *utilityCall:
		c.calls++ // which also ends recursion
		return c.calls < maxExpansions && c.holds(m.utility.body, h)
	case *parameter:
		return false
	default:
		return true
	}
}

func (c *confinement) relationHolds(m *relation, h height) bool {
	target := withinItem
	if m.direction == inside {
		if target = root; h == withinItem && !m.far {
			target = topLevel
		}
	} else if m.direction != has && h != withinItem {
		return false
	}
	// What a stopBy rule says of the root does not matter, for the search ends there.
	return c.holds(m.target, target) && (m.stopBy == nil || c.holds(m.stopBy, min(target, topLevel)))
}
