package match

import (
	"strings"

	"kelpie/engine/syntax"
)

// A clause is a pattern that ast-grep's grammar reads on its own, and kelpie's
// older one only with code round it.
type clause struct{ language, keyword, before, after, kind string }

var clauses = [...]clause{
	{"Python", "try", "", "\nfinally: 0", "try_statement"},
	{"Python", "except", "try: 0\n", "", "except_clause"},
	{"Python", "finally", "try: 0\n", "", "finally_clause"},
	{"Python", "elif", "if 0: 0\n", "", "elif_clause"},
	{"Python", "else", "if 0: 0\n", "", "else_clause"},
}

// parseClause reports whether code is a clause, and then makes it the pattern's root.
func (p *pattern) parseClause(code string) bool {
	for _, c := range clauses {
		if c.language != p.language.Name || code[:nameLength(code)] != c.keyword {
			continue
		}
		code = c.before + strings.TrimRight(code, " \n")
		tree, err := syntax.Parse(p.language, []byte(code+c.after))
		if err != nil || tree.Broken() || tree.Next(tree.FirstChild(syntax.Root)) != syntax.None {
			return false
		}
		kind, _ := p.language.Kind(c.kind)
		root := firstOfKind(tree, kind)
		if root == syntax.None || tree.Span(root).End < len(code) {
			return false
		}
		if p.root, err = p.goal(tree, root, 0); c.after != "" && err == nil {
			p.root.children = p.root.children[:len(p.root.children)-1]
		}
		return err == nil
	}
	return false
}
