package match

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/syntax"
	"kelpie/rules"
)

// A pattern is parsed code with holes in it.
type pattern struct {
	root       goal
	strictness strictness
	selected   syntax.Kind // the kind that a selector asked for, or 0
	language   *syntax.Language
	variables  []string
}

// A goal is a node of a pattern.
type goal struct {
	form goalForm
	// kind is 0 for a metavariable, and for what did not parse, which matches any kind.
	kind syntax.Kind
	// named is false for a keyword, punctuation and $$A.
	named bool
	// text is a token's text or a metavariable's name, which is empty for $_.
	text     string
	children []goal
}

type goalForm uint8

const (
	tokenGoal goalForm = iota
	parentGoal
	oneGoal  // $A
	manyGoal // $$$A
)

type patternKey struct{ context, selector, strictness string }

// maxPatternDepth bounds the recursion of matching.
const maxPatternDepth = 500

func (c *compiler) pattern(written *rules.Pattern) matcher {
	key := patternKey{written.Context.Value, written.Selector.Value, written.Strictness.Value}
	p := c.patterns[key]
	if p == nil {
		p = &pattern{language: c.language, strictness: smart}
		if key.strictness != "" {
			if p.strictness = strictness(slices.Index(strictnessNames, key.strictness)); p.strictness < 0 {
				c.check(written.Strictness.Place, rules.Unknown("strictness", key.strictness, strictnessNames))
			}
		}
		if key.selector != "" {
			var err error
			p.selected, err = c.language.Kind(key.selector)
			c.check(written.Selector.Place, err)
		}
		if err := p.parse(key.context); err != nil {
			c.fail(written.Context.Place, "pattern %.60q %v", key.context, err)
		}
		if c.problem == nil {
			c.patterns[key] = p
		}
	}
	c.written = append(c.written, writtenPattern{p, written.Context})
	c.reads = append(c.reads, p.variables...)
	c.scope.declare(p.variables...)
	return p
}

func (s *scope) declare(names ...string) {
	for _, name := range names {
		if !slices.Contains(s.variables, name) {
			s.variables = append(s.variables, name)
		}
	}
}

func (p *pattern) parse(code string) error {
	if code = withSigil(code, p.language.Sigil); p.selected == 0 && p.parseClause(code) {
		return nil
	}
	tree, err := syntax.Parse(p.language, []byte(code))
	if err != nil {
		return errors.New("is too hard to parse; shorten it")
	}
	defer tree.Recycle()
	root, err := p.rootOf(tree)
	if err != nil {
		return err
	}
	if p.root, err = p.goal(tree, root, 0); err == nil && p.root.form == manyGoal {
		return errors.New("is a list with nothing round it; use $A, or put it inside other code")
	}
	return err
}

// rootOf finds the node that the selector names or else the innermost one
// that is the whole pattern.
func (p *pattern) rootOf(tree *syntax.Tree) (syntax.Node, error) {
	if p.selected != 0 {
		if n := firstOfKind(tree, p.selected); n != syntax.None {
			return n, nil
		}
		return 0, fmt.Errorf("holds no %s for its selector; see its kinds with `kelpie rule tree`",
			p.language.KindName(p.selected))
	}
	if tree.IsLeaf(syntax.Root) {
		return 0, errors.New("holds no code; write the code to look for")
	}
	n := syntax.Root
	for hasOneChild(tree, n) {
		n++
	}
	if n == syntax.Root {
		return 0, fmt.Errorf("is not one piece of %s; write whole code as its context, and name the part with selector",
			p.language.Name)
	}
	return n, nil
}

func firstOfKind(tree *syntax.Tree, kind syntax.Kind) syntax.Node {
	for n := range syntax.Node(tree.Len()) {
		if tree.Kind(n) == kind {
			return n
		}
	}
	return syntax.None
}

// hasOneChild overlooks a second child that the parser made up.
func hasOneChild(tree *syntax.Tree, n syntax.Node) bool {
	if tree.IsLeaf(n) {
		return false
	}
	second := tree.Next(n + 1)
	return second == syntax.None ||
		tree.Next(second) == syntax.None && (tree.IsMissing(second) || tree.Language.KindName(tree.Kind(second)) == "")
}

func (p *pattern) goal(tree *syntax.Tree, n syntax.Node, depth int) (goal, error) {
	if depth > maxPatternDepth {
		return goal{}, fmt.Errorf("is nested more than %d deep; shorten it", maxPatternDepth)
	}
	if hole, ok := parseMetavariable(tree.Bytes(n), p.language.Sigil); ok {
		if hole.text != "" {
			p.variables = append(p.variables, hole.text)
		}
		return hole, nil
	}
	g := goal{form: parentGoal, kind: tree.Kind(n), named: tree.IsNamed(n)}
	if g.kind == p.language.ErrorKind() {
		g.kind = 0
	}
	if tree.IsLeaf(n) {
		g.form, g.text = tokenGoal, string(tree.Bytes(n))
	}
	for child := range tree.Children(n) {
		if !tree.IsMissing(child) {
			part, err := p.goal(tree, child, depth+1)
			if err != nil {
				return goal{}, err
			}
			g.children = append(g.children, part)
		}
	}
	return g, nil
}

// withSigil swaps the dollar signs of metavariables for a letter that the
// grammar allows in a name.
func withSigil(code string, sigil rune) string {
	if sigil == 0 {
		return code
	}
	var out strings.Builder
	for {
		start := strings.IndexByte(code, '$')
		if start < 0 {
			return out.String() + code
		}
		rest := strings.TrimLeft(code[start:], "$")
		if dollars := len(code) - start - len(rest); dollars == 3 || variableLength(rest) > 0 {
			out.WriteString(code[:start] + strings.Repeat(string(sigil), dollars))
		} else {
			out.WriteString(code[:start+dollars])
		}
		code = rest
	}
}

func parseMetavariable(code []byte, sigil rune) (hole goal, ok bool) {
	prefix := string(cmp.Or(sigil, '$'))
	signs := 0
	for ; len(code) >= len(prefix) && string(code[:len(prefix)]) == prefix && signs < 3; signs++ {
		code = code[len(prefix):]
	}
	if signs == 0 || variableLength(code) != len(code) || len(code) == 0 && signs < 3 {
		return goal{}, false
	}
	hole = goal{form: oneGoal, named: signs == 1}
	if signs == 3 {
		hole.form = manyGoal
	}
	if len(code) > 0 && code[0] != '_' {
		hole.text = string(code)
	}
	return hole, true
}

// variableLength returns the length of the metavariable name that starts text.
func variableLength[T string | []byte](text T) (length int) {
	for ; length < len(text); length++ {
		if c := text[length]; c != '_' && (c < 'A' || c > 'Z') && (c < '0' || c > '9' || length == 0) {
			break
		}
	}
	return length
}

func (p *pattern) kinds() kindSet {
	switch {
	case p.selected != 0 && p.root.form == oneGoal:
		return only(p.selected)
	case p.root.kind == 0 || p.strictness == templated:
		return nil
	}
	return only(p.root.kind)
}
