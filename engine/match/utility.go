package match

import (
	"slices"

	"kelpie/engine/syntax"
	"kelpie/rules"
)

// A utility is a matcher with a name. A local one shares its caller's
// metavariables; a global one has its own.
type utility struct {
	id         string
	global     bool
	parameters []string
	body       matcher // nil while it is being compiled
	reads      []string
	// direct are the utilities that it calls on the very node that it tests.
	direct []*utilityCall
	state  cycleState

	knownKinds *kindSet
	// inNeed is set while its need is being worked out, to end recursion.
	inNeed bool
}

type utilityCall struct {
	utility   *utility
	place     rules.Place
	arguments []matcher // in the order of the parameters
}

// An activation is a call in progress. Its arguments share a scope, which is
// merged into the caller's when the call succeeds.
type activation struct {
	arguments     []matcher
	argumentScope int32
	caller        *activation
}

func (m *utilityCall) match(r *run, n syntax.Node) (ok bool) {
	r.descend()
	if m.utility.global {
		ok = m.matchApart(r, n)
	} else {
		ok = m.utility.body.match(r, n)
	}
	r.depth++
	return ok
}

func (m *utilityCall) matchApart(r *run, n syntax.Node) bool {
	start, caller := r.mark(), r.call
	outer := r.enterScope()
	argumentScope := r.scope
	r.enterScope()
	own := r.scope
	if m.arguments != nil {
		r.call = &activation{m.arguments, argumentScope, caller}
	}
	ok := m.utility.body.match(r, n)
	r.scope, r.call = outer, caller

	made := r.bindings[start.bindings:]
	r.undo(start)
	for _, b := range made { // each is read before the stack grows over it
		if b.scope == argumentScope {
			ok = ok && r.bind(b)
		} else if b.scope != own {
			r.bindings = append(r.bindings, b)
		}
	}
	if !ok {
		r.undo(start)
	}
	return ok
}

func (m *utilityCall) kinds() kindSet {
	if m.utility.knownKinds == nil {
		m.utility.knownKinds = new(m.utility.body.kinds())
	}
	return *m.utility.knownKinds
}

func (m *utilityCall) need(l *literals) *need {
	if l.expansions++; m.utility.inNeed || l.expansions > maxExpansions {
		return nil
	}
	m.utility.inNeed = true
	defer func() { m.utility.inNeed = false }()
	if len(m.arguments) > 0 {
		outer, constraints := l.arguments, l.constraints
		defer func() { l.arguments, l.constraints = outer, constraints }()
		l.arguments = l.ofEach(m.arguments)
	}
	return m.utility.body.need(l)
}

// maxExpansions bounds the utility calls that are followed for one rule's need.
const maxExpansions = 500

// A parameter matches what the caller passed for it.
type parameter struct {
	anywhere
	index int
}

func (m *parameter) match(r *run, n syntax.Node) bool {
	call, scope := r.call, r.scope
	r.call, r.scope = call.caller, call.argumentScope
	ok := call.arguments[m.index].match(r, n)
	r.call, r.scope = call, scope
	return ok
}

func (m *parameter) need(l *literals) *need { return l.arguments[m.index] }

// call compiles a `matches`. A parameter hides a local util, which hides a global one.
func (c *compiler) call(written rules.Call) matcher {
	name := written.ID.Value
	if index := slices.Index(c.scope.parameters, name); index >= 0 {
		c.argumentCalls++
		return &parameter{index: index}
	}
	called := c.local(name)
	if called == nil {
		called = c.global(name)
	}
	if called == nil {
		c.check(written.ID.Place, rules.Unknown("util", name, c.utilityNames()))
		return anyMatcher{}
	}
	if !called.global {
		c.reads = append(c.reads, called.reads...)
		// What a util in progress reads is not known yet, and any local one may call a parameter.
		if called.body == nil || len(c.scope.parameters) > 0 {
			c.argumentCalls++
		}
	}
	call := &utilityCall{called, written.ID.Place, c.arguments(written, called)}
	if c.direct != nil {
		*c.direct = append(*c.direct, call)
	}
	return call
}

func (c *compiler) arguments(written rules.Call, called *utility) (arguments []matcher) {
	for _, argument := range written.Arguments {
		if !slices.Contains(called.parameters, argument.Name.Value) {
			c.check(argument.Name.Place, rules.Unknown("argument", argument.Name.Value, called.parameters))
		}
	}
	direct := c.direct
	c.direct = nil // the util may try an argument on any node
	for _, name := range called.parameters {
		index := slices.IndexFunc(written.Arguments, func(a rules.Named) bool { return a.Name.Value == name })
		if index < 0 {
			c.fail(written.ID.Place, "util %q takes the argument %q; write matches: {%s: {%s: RULE}}", called.id, name,
				called.id, name)
			break
		}
		arguments = append(arguments, c.matcher(written.Arguments[index].Matcher))
	}
	c.direct = direct
	return arguments
}

// local returns a util of the query at hand, compiled on first use, or nil.
func (c *compiler) local(name string) *utility {
	index := slices.IndexFunc(c.scope.written, func(u rules.Named) bool { return u.Name.Value == name })
	if index < 0 {
		return nil
	}
	if c.scope.compiled[index] == nil {
		u := &utility{id: name}
		c.scope.compiled[index] = u
		c.define(u, func() matcher { return c.matcher(c.scope.written[index].Matcher) })
	}
	return c.scope.compiled[index]
}

// global returns a util of the language, compiled on first use, or nil.
func (c *compiler) global(name string) *utility {
	index := slices.IndexFunc(c.utils, func(u *rules.Util) bool { return u.ID == name && c.speaks(u) })
	if index < 0 {
		return nil
	}
	written := c.utils[index]
	if c.globals[written] == nil {
		u := &utility{id: name, global: true, parameters: written.Parameters}
		c.globals[written] = u
		outer, argumentCalls := c.scope, c.argumentCalls
		c.scope = newScope(written.Utils, written.Parameters)
		c.define(u, func() matcher { return new(c.query(&written.Query)) })
		c.scope, c.argumentCalls = outer, argumentCalls
	}
	return c.globals[written]
}

func (c *compiler) define(u *utility, compile func() matcher) {
	direct, reads := c.direct, c.reads
	c.direct, c.reads = &u.direct, nil
	body := compile()
	slices.Sort(c.reads)
	u.body, u.reads = body, slices.Compact(c.reads)
	c.direct, c.reads = direct, reads
	c.defined = append(c.defined, u)
}

func (c *compiler) speaks(util *rules.Util) bool {
	return slices.ContainsFunc(util.Languages, func(name rules.Text) bool {
		language, err := syntax.Named(name.Value)
		return err == nil && language == c.language
	})
}

func (c *compiler) utilityNames() []string {
	names := slices.Clone(c.scope.parameters)
	for _, local := range c.scope.written {
		names = append(names, local.Name.Value)
	}
	for _, util := range c.utils {
		if c.speaks(util) {
			names = append(names, util.ID)
		}
	}
	return names
}

type cycleState int

const (
	unvisited cycleState = iota
	visiting
	visited
)

// refuseCycles fails if a utility comes back to itself on the same node.
func (c *compiler) refuseCycles(u *utility) {
	if u.state != unvisited {
		return
	}
	u.state = visiting
	for _, call := range u.direct {
		if call.utility.state == visiting {
			c.fail(call.place,
				"util %q calls itself on the same node; break the cycle, or put the call under has or inside",
				call.utility.id)
		}
		c.refuseCycles(call.utility)
	}
	u.state = visited
}
