package match

import (
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/syntax"
	"kelpie/rules"
)

// Doubts lists the parts of the set's rules that can never match. Those rules run all the same.
func (s *Set) Doubts() []rules.Problem { return s.doubts }

func (c *compiler) doubt(place rules.Place, format string, args ...any) {
	doubt := rules.Problem{Cause: rules.Dubious, Place: place, Message: fmt.Sprintf(format, args...)}
	if !slices.Contains(c.doubts, doubt) {
		c.doubts = append(c.doubts, doubt)
	}
}

// A conjunction is the keys of one mapping, which must hold for one node.
type conjunction struct {
	written *rules.Matcher
	parts   allMatcher
}

// doubtConflicts looks for keys that ask for different kinds of node. Every util must be compiled.
func (c *compiler) doubtConflicts() {
	for _, all := range c.conjunctions {
		isEmpty := func(m matcher) bool { return m.kinds().empty() }
		if !isEmpty(all.parts) || slices.ContainsFunc(all.parts, isEmpty) {
			continue
		}
		mend := "see the kinds of some code with `kelpie rule tree`"
		if all.written.Refers != nil {
			mend = "refers holds for the name itself, so use calls, or put it under has"
		}
		c.doubt(all.written.Place, "this can never match, since its keys ask for different kinds of %s node; %s",
			c.language.Name, mend)
	}
}

// doubtKind looks for a kind that the grammar has only as a name for a group of others.
func (c *compiler) doubtKind(kind syntax.Kind, written rules.Text) {
	if kind != 0 && !c.language.Occurs(kind) {
		c.doubt(written.Place, "no node has the kind %q, which only groups others; list those under any", written.Value)
	}
}

// bodyOf returns the code round a statement, for a language that reads a call as something else without it.
func bodyOf(language string) (before, after string) {
	switch language {
	case "Go":
		return "func _() { ", " }"
	case "C", "Cpp":
		return "void f() { ", "; }"
	}
	return "", ""
}

// A writtenPattern is a pattern and its text.
type writtenPattern struct {
	*pattern
	rules.Text
}

// doubtCalls leaves alone a pattern that the rule also has with code round it.
func (c *compiler) doubtCalls() {
	for _, one := range c.written {
		if !slices.ContainsFunc(c.written, func(other writtenPattern) bool {
			return other.selected != 0 && strings.Contains(other.Value, strings.TrimSpace(one.Value))
		}) {
			c.doubtCall(one.pattern, one.Text)
		}
	}
}

// doubtCall looks for a pattern that is a call in real code, but not on its own.
func (c *compiler) doubtCall(p *pattern, written rules.Text) {
	before, after := bodyOf(c.language.Name)
	code := strings.TrimSpace(written.Value)
	if before == "" || p.selected != 0 || p.root.kind == 0 || !strings.HasSuffix(code, ")") {
		return
	}
	const call = "call_expression"
	read := c.language.KindName(p.root.kind)
	if read != "type_conversion_expression" && read != "macro_type_specifier" && read != "declaration" {
		return
	}
	kind, _ := c.language.Kind(call)
	text := withSigil(code, c.language.Sigil)
	tree, err := syntax.Parse(c.language, []byte(before+text+after))
	if err != nil {
		return
	}
	defer tree.Recycle()
	if n := firstOfKind(tree, kind); n != syntax.None && string(tree.Bytes(n)) == text {
		mend := fmt.Sprintf("write pattern: {context: %q, selector: %s}", before+code+after, call)
		if c.language.Name == "Go" {
			mend = "use calls with the function's import path and name, or " + mend
		}
		c.doubt(written.Place, "pattern %.60q can never match a call, since on its own it is read as a %s; %s",
			code, read, mend)
	}
}
