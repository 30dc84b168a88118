package match

import (
	"strings"

	"kelpie/engine/match/regex"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// anywhere is embedded by matchers that say nothing of kinds or literals.
type anywhere struct{}

func (anywhere) kinds() kindSet       { return nil }
func (anywhere) need(*literals) *need { return nil }

type kindMatcher struct {
	language *syntax.Language
	kind     syntax.Kind
}

func (m *kindMatcher) match(r *run, n syntax.Node) bool { return r.tree.Kind(n) == m.kind }
func (m *kindMatcher) kinds() kindSet                   { return only(m.kind) }

func (m *kindMatcher) need(l *literals) *need {
	var choices []*need
	for choice := range strings.SplitSeq(keyword(m.language.Name, m.language.KindName(m.kind)), "|") {
		var all []*need
		for token := range strings.SplitSeq(choice, "&") {
			all = append(all, l.ofToken(m.language, token))
		}
		choices = append(choices, needAll(all...))
	}
	return needAny(choices...)
}

type regexMatcher struct {
	anywhere
	regex *regex.Regex
}

func (m *regexMatcher) match(r *run, n syntax.Node) bool {
	ok, read := m.regex.Match(r.tree.Bytes(n))
	r.spend(read)
	return ok
}

func (m *regexMatcher) need(l *literals) *need { return l.ofRegex(m.regex.Requires(), substring) }

type rangeMatcher struct {
	anywhere
	rules.Range
}

func (m *rangeMatcher) match(r *run, n syntax.Node) bool {
	span := r.tree.Span(n)
	if r.file.LineOf(span.Start) != m.StartLine || r.file.LineOf(span.End) != m.EndLine {
		return false
	}
	// A character is at most four bytes, which spares counting along a long line.
	if span.Start-r.file.Line(m.StartLine).Start > 4*m.StartColumn {
		return false
	}
	return r.file.Position(span.Start) == source.Position{Line: m.StartLine, Column: m.StartColumn} &&
		r.file.Position(span.End) == source.Position{Line: m.EndLine, Column: m.EndColumn}
}

// allMatcher tries its parts in order, so each sees what the earlier ones bound.
type allMatcher []matcher

func (m allMatcher) match(r *run, n syntax.Node) bool {
	start := r.mark()
	for _, part := range m {
		if !part.match(r, n) {
			r.undo(start)
			return false
		}
	}
	return true
}

func (m allMatcher) kinds() (kinds kindSet) {
	for _, part := range m {
		kinds = kinds.intersection(part.kinds())
	}
	return kinds
}

func (m allMatcher) need(l *literals) *need { return needAll(append(l.ofEach(m), m.nameNeed(l))...) }

// nameNeed is for a kind of name with a regex, whose literals are then in no comment or string.
func (m allMatcher) nameNeed(l *literals) *need {
	if len(m) < 2 {
		return nil
	}
	kind, ok := m[0].(*kindMatcher)
	if !ok || !strings.HasSuffix(kind.language.KindName(kind.kind), "identifier") {
		return nil
	}
	for _, part := range m[1:] {
		if test, ok := part.(*regexMatcher); ok {
			return needAll(l.ofAny(test.regex.Exactly(), wholeWord), l.ofRegex(test.regex.Requires(), inCode))
		}
	}
	return nil
}

// anyMatcher keeps what its first matching part binds.
type anyMatcher []matcher

func (m anyMatcher) match(r *run, n syntax.Node) bool {
	for _, part := range m {
		if part.match(r, n) {
			return true
		}
	}
	return false
}

func (m anyMatcher) kinds() kindSet {
	kinds := kindSet{}
	for _, part := range m {
		kinds = kinds.union(part.kinds())
	}
	return kinds
}

func (m anyMatcher) need(l *literals) *need { return needAny(l.ofEach(m)...) }

type notMatcher struct {
	anywhere
	part matcher
}

func (m *notMatcher) match(r *run, n syntax.Node) bool { return !r.holds(m.part, n) }

// A query is a matcher and the constraints on what it binds.
type query struct {
	matcher     matcher
	constraints []constraint
	transforms  []transform
}

type constraint struct {
	name    string
	matcher matcher
}

func (q *query) match(r *run, n syntax.Node) bool {
	start := r.mark()
	if !q.matcher.match(r, n) {
		return false
	}
	// A metavariable that a constraint binds is not itself constrained.
	bound := len(r.bindings)
	for _, constraint := range q.constraints {
		for i := bound - 1; i >= 0; i-- {
			if b := r.bindings[i]; b.name == constraint.name && b.scope == r.scope && !b.many {
				if !constraint.matcher.match(r, b.first) {
					r.undo(start)
					return false
				}
				break
			}
		}
	}
	return true
}

func (q *query) kinds() kindSet { return q.matcher.kinds() }

// need counts a constraint wherever a pattern is sure to bind its metavariable.
func (q *query) need(l *literals) *need {
	outer := l.constraints
	defer func() { l.constraints = outer }()
	l.constraints = q.constraintNeeds(l)
	return q.matcher.need(l)
}

func (q *query) constraintNeeds(l *literals) (needs map[string]*need) {
	l.constraints = nil
	for _, constraint := range q.constraints {
		if needs == nil {
			needs = map[string]*need{}
		}
		needs[constraint.name] = constraint.matcher.need(l)
	}
	return needs
}
