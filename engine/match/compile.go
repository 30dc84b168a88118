package match

import (
	"fmt"
	"slices"
	"sync"

	"kelpie/engine/match/regex"
	"kelpie/engine/names"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// A compiler turns rules into matchers. It keeps a rule's first fault and goes
// on, so compiling code needs no error handling; the result is then dropped.
type compiler struct {
	language *syntax.Language
	utils    []*rules.Util
	literals *literals
	globals  map[*rules.Util]*utility
	patterns map[patternKey]*pattern
	memos    int

	// The rest is about the rule at hand.
	problem      *rules.Problem
	scope        *scope
	defined      []*utility
	relations    []*relation
	rewriters    []*rewriter
	top          *rules.Matcher
	byMeaning    bool
	sought       []*names.Pattern // by refers and calls
	cycles       []*importsMatcher
	conjunctions []conjunction
	written      []writtenPattern
	doubts       []rules.Problem
	// reads and argumentCalls grow as metavariables and parameters are met.
	reads         []string
	argumentCalls int
	// direct takes the calls on the node that the utility at hand tests. It is nil elsewhere.
	direct *[]*utilityCall
}

// A scope is the names that a rule, rewriter or global util can use.
type scope struct {
	written    []rules.Named // the local utils
	compiled   []*utility
	parameters []string
	variables  []string
	inherits   bool // some of the variables are those of a rewriter's rule
}

func newScope(utils []rules.Named, parameters []string) *scope {
	return &scope{written: utils, compiled: make([]*utility, len(utils)), parameters: parameters}
}

func newCompiler(language *syntax.Language, utils []*rules.Util, literals *literals) *compiler {
	return &compiler{
		language: language, utils: utils, literals: literals,
		globals: map[*rules.Util]*utility{}, patterns: map[patternKey]*pattern{},
	}
}

func (c *compiler) fail(place rules.Place, format string, args ...any) {
	if c.problem == nil {
		c.problem = &rules.Problem{Place: place, Message: fmt.Sprintf(format, args...)}
	}
}

func (c *compiler) check(place rules.Place, err error) {
	if err != nil {
		c.fail(place, "%v", err)
	}
}

// takeProblem ends a rule, and returns its fault or nil.
func (c *compiler) takeProblem() *rules.Problem {
	problem := c.problem
	if problem != nil || c.byMeaning {
		clear(c.globals) // its next caller must learn too that one is broken, or goes by meaning
	}
	c.byMeaning, c.sought, c.cycles, c.conjunctions, c.written, c.doubts = false, nil, nil, nil, nil, nil
	c.problem, c.defined, c.relations, c.rewriters, c.reads = nil, nil, nil, nil, nil
	return problem
}

func (c *compiler) rule(written *rules.Rule) *rule {
	body := written.Structural
	c.scope, c.top = newScope(body.Utils, nil), body.Matcher
	for _, declared := range body.Rewriters {
		c.rewriters = append(c.rewriters, &rewriter{id: declared.ID.Value})
	}
	compiled := &rule{Rule: written, query: c.query(&body.Query)}
	for _, label := range body.Labels {
		c.requireVariable(label.Variable.Value, label.Variable.Place)
	}
	compiled.fixes = c.fixes(body.Fixes)
	// A prompt is prose, in which $HOME is most likely not a metavariable. So is bully's description.
	bound := func(name string) bool {
		return slices.Contains(c.scope.variables, name) || c.cycles != nil && name == cycleVariable
	}
	compiled.message = parseTemplate(c.withCycle(written.Message), func(name string) bool {
		return written.Origin.Format != rules.Bully || bound(name)
	})
	compiled.prompt = parseTemplate(c.withCycle(written.Instruction()), bound)
	c.defineRewriters(body.Rewriters)
	if compiled.kinds = c.link(&compiled.query, body.Matcher.Place); c.problem == nil {
		c.doubtConflicts()
		c.doubtCalls()
		compiled.byMeaning, compiled.sought, compiled.cycles = c.byMeaning, c.sought, c.cycles
		compiled.root = rootOf(written)
		c.literals.expansions = 0
		compiled.need = compiled.query.need(c.literals)
		language := c.language
		compiled.rewriters = c.rewriters
		compiled.sketch = sync.OnceValue(func() *ruleSketch { return sketchRule(language, compiled) })
	}
	return compiled
}

// link does what must wait until every utility is compiled, and returns the
// kinds that a top-level query can match.
func (c *compiler) link(q *query, place rules.Place) kindSet {
	for _, u := range c.defined {
		c.refuseCycles(u)
	}
	if c.problem != nil {
		return nil
	}
	for _, relation := range c.relations {
		relation.targetKinds = relation.target.kinds()
	}
	kinds := q.kinds()
	if kinds == nil {
		c.fail(place, "the rule could match any kind of node; add a kind, or a pattern that is valid %s on its own",
			c.language.Name)
	}
	return kinds
}

func (c *compiler) query(written *rules.Query) query {
	q := query{matcher: c.matcher(written.Matcher)}
	for _, util := range written.Utils {
		c.local(util.Name.Value)
	}
	c.direct = nil // constraints test other nodes
	for _, named := range written.Constraints {
		q.constraints = append(q.constraints, constraint{named.Name.Value, c.matcher(named.Matcher)})
	}
	for _, named := range written.Constraints {
		c.requireVariable(named.Name.Value, named.Name.Place)
	}
	q.transforms = c.transforms(written.Transforms)
	return q
}

func (c *compiler) requireVariable(name string, place rules.Place) {
	if !slices.Contains(c.scope.variables, name) {
		c.check(place, rules.Unknown("metavariable", name, c.scope.variables))
	}
}

// matcher puts the parts in ast-grep's order, which decides what binds a
// metavariable first. Only the kind, which is cheapest and binds nothing, moves.
func (c *compiler) matcher(written *rules.Matcher) matcher {
	if written == nil {
		return anyMatcher{}
	}
	parts := c.atoms(written)
	if written.All != nil {
		all := allMatcher(c.matchers(written.All))
		parts, c.conjunctions = append(parts, all), append(c.conjunctions, conjunction{written, all})
	}
	if written.Any != nil {
		parts = append(parts, anyMatcher(c.matchers(written.Any)))
	}
	if written.Not != nil {
		parts = append(parts, &notMatcher{part: c.matcher(written.Not)})
	}
	for _, call := range written.Matches {
		parts = append(parts, c.call(call))
	}
	relations := [...]*rules.Relation{written.Inside, written.Has, written.Precedes, written.Follows}
	for towards, relation := range relations {
		if relation != nil {
			parts = append(parts, c.relation(relation, direction(towards)))
		}
	}
	switch len(parts) {
	case 0:
		c.fail(written.Place, "the rule tests nothing; give it a pattern, kind or regex")
	case 1:
		return parts[0]
	}
	c.conjunctions = append(c.conjunctions, conjunction{written, parts})
	return parts
}

func (c *compiler) matchers(written []*rules.Matcher) []matcher {
	compiled := make([]matcher, len(written))
	for i, matcher := range written {
		compiled[i] = c.matcher(matcher)
	}
	return compiled
}

func (c *compiler) atoms(written *rules.Matcher) (parts allMatcher) {
	if written.Kind != nil {
		parts = append(parts, c.kind(*written.Kind))
	}
	if written.Pattern != nil {
		parts = append(parts, c.pattern(written.Pattern))
	}
	if written.Regex != nil {
		parts = append(parts, &regexMatcher{regex: c.regex(*written.Regex)})
	}
	if written.NthChild != nil {
		parts = append(parts, c.nthChild(written.NthChild))
	}
	if written.Range != nil {
		parts = append(parts, &rangeMatcher{Range: *written.Range})
	}
	return append(parts, c.meaning(written)...)
}

func (c *compiler) kind(written rules.Text) matcher {
	if !isKindName(written.Value) {
		selector, err := parseSelector(written)
		c.check(written.Place, err)
		return c.matcher(selector)
	}
	kind, err := c.language.Kind(written.Value)
	c.check(written.Place, err)
	c.doubtKind(kind, written)
	return &kindMatcher{c.language, kind}
}

func (c *compiler) regex(written rules.Text) *regex.Regex {
	compiled, err := regex.Compile(written.Value)
	c.check(written.Place, err)
	return compiled
}

// elsewhere compiles a matcher for other nodes than the one at hand, and
// notes what its answers depend on.
func (c *compiler) elsewhere(written *rules.Matcher) (matcher, memoizable) {
	direct, reads, argumentCalls := c.direct, len(c.reads), c.argumentCalls
	c.direct = nil
	compiled := c.matcher(written)
	c.direct = direct
	c.memos++
	return compiled, memoizable{c.memos - 1, c.reads[reads:], c.argumentCalls > argumentCalls}
}

func (c *compiler) relation(written *rules.Relation, towards direction) *relation {
	compiled := &relation{direction: towards, far: written.Far}
	compiled.target, compiled.memoizable = c.elsewhere(written.Matcher)
	if written.StopBy != nil {
		var stop memoizable
		compiled.stopBy, stop = c.elsewhere(written.StopBy)
		compiled.callsArgument = compiled.callsArgument || stop.callsArgument
	}
	if field := written.Field; field.Value != "" {
		if towards != inside && towards != has {
			c.fail(field.Place, "only has and inside take a field; remove it")
		}
		var err error
		compiled.field, err = c.language.Field(field.Value)
		c.check(field.Place, err)
	}
	c.relations = append(c.relations, compiled)
	return compiled
}

func (c *compiler) nthChild(written *rules.NthChild) matcher {
	compiled := &nthChild{reverse: written.Reverse}
	var err error
	compiled.step, compiled.offset, err = parseFormula(written.Position.Value)
	c.check(written.Position.Place, err)
	if compiled.of, compiled.memoizable = c.elsewhere(written.OfRule); written.OfRule == nil {
		compiled.of = nil
	}
	return compiled
}
