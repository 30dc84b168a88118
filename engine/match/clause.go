package match

import (
	"strings"

	"kelpie/engine/syntax"
)

// A clause is a pattern that is not whole code. kelpie's older grammars and
// runtime read it as ast-grep's do only with code round it.
type clause struct{ language, start, before, after, kind string }

// pathStart is for a clause that starts with no keyword, but with any name and these colons.
const pathStart = "::"

var clauses = [...]clause{
	{"Python", "try", "", "\nfinally: 0", "try_statement"},
	{"Python", "except", "try: 0\n", "", "except_clause"},
	{"Python", "finally", "try: 0\n", "", "finally_clause"},
	{"Python", "elif", "if 0: 0\n", "", "elif_clause"},
	{"Python", "else", "if 0: 0\n", "", "else_clause"},
	{"Php", "throw", "", ";", "throw_expression"},
	{"Cpp", pathStart, "using T = ", ";", "qualified_identifier"},
}

func (c clause) starts(code string) bool {
	inName := func(r rune) bool { return r > '~' || isWordByte(byte(r)) }
	name := code[:len(code)-len(strings.TrimLeftFunc(code, inName))]
	return c.start == name || c.start == pathStart && strings.HasPrefix(code[len(name):], pathStart)
}

// parseClause reports whether code is a clause, and then makes it the pattern's root.
func (p *pattern) parseClause(code string) bool {
	for _, c := range clauses {
		if c.language != p.language.Name || !c.starts(code) {
			continue
		}
		code = c.before + strings.TrimRight(code, " \n")
		tree, err := syntax.Parse(p.language, []byte(code+c.after))
		if err != nil || tree.Broken() || tree.Next(tree.FirstChild(syntax.Root)) != syntax.None {
			return false
		}
		kind, _ := p.language.Kind(c.kind)
		root := firstOfKind(tree, kind)
		if root == syntax.None || tree.Span(root).Start > len(c.before) || tree.Span(root).End < len(code) {
			return false
		}
		if p.root, err = p.goal(tree, root, 0); err == nil && tree.Span(root).End > len(code) {
			p.root.children = p.root.children[:len(p.root.children)-1]
		}
		return err == nil
	}
	return false
}
