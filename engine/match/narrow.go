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
// returns spans, the rest need no more than those parsed.
func (s *Set) Narrow(text []byte, selection Selection) (Selection, []source.Span) {
	outline := s.language.Outline(text)
	if outline == nil {
		return selection, nil
	}
	defer outline.Recycle()
	n := narrowing{Outline: outline, text: text, search: s.literals.search(selection.path, text, outline.Code)}
	whole := source.Span{End: len(text)}
	selection.rules = n.candidates(selection.rules, whole)
	if !selection.Confined() {
		n.keep(whole)
	} else {
		for _, item := range outline.Items {
			n.item(item, n.candidates(selection.rules, item))
		}
	}
	if n.spans == nil {
		return Selection{}, nil
	}
	return selection, outline.WithoutFiller(n.spans)
}

// A narrowing gathers the spans of a text that some rule could match in.
type narrowing struct {
	*syntax.Outline
	text   []byte
	search search
	spans  []source.Span
}

// candidates returns the rules whose literals are in a span.
func (n *narrowing) candidates(rules []*rule, span source.Span) (found []*rule) {
	n.search.moveTo(n.text[span.Start:span.End], n.Code[span.Start:span.End])
	for _, rule := range rules {
		if n.search.satisfies(rule.need) {
			found = append(found, rule)
		}
	}
	return found
}

func (n *narrowing) keep(span source.Span) {
	if last := len(n.spans) - 1; last >= 0 && n.spans[last].End == span.Start {
		n.spans[last].End = span.End
	} else {
		n.spans = append(n.spans, span)
	}
}

// item keeps what rules need of an item: nothing, all, or its head and some members.
func (n *narrowing) item(item source.Span, rules []*rule) {
	first, _ := slices.BinarySearch(n.Members, item.Start)
	end, _ := slices.BinarySearch(n.Members, item.End)
	switch {
	case len(rules) == 0:
	case first == end || slices.ContainsFunc(rules, func(r *rule) bool { return !r.confinedToMember }):
		n.keep(item)
	default:
		cuts := append(slices.Clone(n.Members[first:end]), item.End)
		n.keep(source.Span{Start: item.Start, End: cuts[0]})
		for i, start := range cuts[:len(cuts)-1] {
			if member := (source.Span{Start: start, End: cuts[i+1]}); len(n.candidates(rules, member)) > 0 {
				n.keep(member)
			}
		}
	}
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
	visited  map[visit]bool
	// members makes a class and its body count as the root, and so its members as items.
	members bool
}

// A visit is a utility that was, or is being, looked at for nodes of some height.
type visit struct {
	utility *utility
	height  height
}

func (c *compiler) confined(r *rule, members bool) bool {
	check := confinement{language: c.language, visited: map[visit]bool{}, members: members}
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
		if c.language.IsRoot(kind) || c.members && c.language.HoldsMembers(kind) {
			return root
		}
		if h == withinItem && c.language.MayBeTopLevel(kind) {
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
		return h == withinItem && (m.of == nil || c.holds(m.of, c.beside()))
	case *relation:
		return c.relationHolds(m, h)
	case *utilityCall:
		// If the earlier visit fails, so does the whole rule.
		earlier := c.visited[visit{m.utility, h}]
		c.visited[visit{m.utility, h}] = true
		return earlier || c.holds(m.utility.body, h)
	case *parameter:
		return false
	default:
		return true
	}
}

// beside is the height of the siblings of a node within an item. A class's
// name and decorators have its body or itself for a sibling.
func (c *confinement) beside() height {
	if c.members {
		return root
	}
	return withinItem
}

func (c *confinement) relationHolds(m *relation, h height) bool {
	target, stop := withinItem, withinItem
	switch m.direction {
	case inside:
		// What a stopBy rule says of the root does not matter: no target lies beyond it.
		if target, stop = root, topLevel; h == withinItem && !m.far {
			target = max(topLevel, c.beside())
		}
	case precedes, follows:
		if target, stop = c.beside(), c.beside(); h != withinItem {
			return false
		}
	case has:
	}
	return c.holds(m.target, target) && (m.stopBy == nil || c.holds(m.stopBy, stop))
}
