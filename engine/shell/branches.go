package shell

import (
	"errors"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxWays bounds the values that a name can have, and the readings of one statement.
	maxWays = 64
	// Each "test && list+=(x)" doubles a name's values. Past maxDoubled, what is
	// added counts as always added.
	maxDoubled = 8
)

var errTooManyWays = errors.New("its branches give one command over 64 sets of values")

// either walks n branches of which one is taken, each from the same start. It
// leaves each name with every value that a branch did, and the shell in the
// last folder that one chose.
func (w *walker) either(n int, branch func(i int)) {
	outcomes, setBy := map[string][]binding{}, map[string]int{}
	start, end := w.dir, w.dir
	for i := range n {
		mark := w.variables.mark()
		branch(i)
		for name := range w.variables.before(mark) {
			outcomes[name] = w.union(outcomes[name], w.variables.ways(name))
			setBy[name]++
		}
		w.variables.undo(mark)
		if w.dir != start {
			end, w.dir = w.dir, start
		}
	}
	w.dir = end
	for name, ways := range outcomes {
		if setBy[name] < n {
			ways = w.union(w.variables.ways(name), ways)
		}
		w.variables.bind(name, ways)
	}
}

// union puts the newer values last. It keeps one too many, so that a statement
// which uses them can tell that some are lost.
func (w *walker) union(older, newer []binding) []binding {
	for _, b := range newer {
		w.spend(wordCost + len(older)*(1+len(b.words)))
	}
	all := slices.DeleteFunc(slices.Clone(older), func(b binding) bool { return slices.ContainsFunc(newer, b.equal) })
	if len(all)+len(newer) > maxDoubled {
		all = slices.DeleteFunc(all, func(b binding) bool { return slices.ContainsFunc(newer, b.starts) })
	}
	all = append(all, newer...)
	return all[max(0, len(all)-maxWays-1):]
}

func (w *walker) conditional(node *syntax.IfClause) {
	var clauses []*syntax.IfClause
	for ; node != nil; node = node.Else {
		clauses = append(clauses, node)
	}
	if clauses[len(clauses)-1].Cond != nil {
		clauses = append(clauses, &syntax.IfClause{})
	}
	w.statements(clauses[0].Cond)
	w.either(len(clauses), func(i int) {
		if i > 0 {
			w.statements(clauses[i].Cond)
		}
		w.statements(clauses[i].Then)
	})
}

func (w *walker) choice(node *syntax.CaseClause) {
	w.substitutions(node.Word)
	items := slices.Clip(node.Items)
	if len(items) == 0 || items[len(items)-1].Patterns[0].Lit() != "*" {
		items = append(items, &syntax.CaseItem{})
	}
	w.either(len(items), func(i int) {
		for _, pattern := range items[i].Patterns {
			w.substitutions(pattern)
		}
		w.statements(items[i].Stmts)
	})
}

// andOr walks a run of && and ||, any link of which but the first may be skipped.
func (w *walker) andOr(chain []link) {
	w.statement(chain[0].statement)
	earlier := map[string][]binding{}
	for i := 1; i < len(chain); i++ {
		mark := w.variables.mark()
		w.statement(chain[i].statement)
		for name, ways := range w.variables.before(mark) {
			earlier[name] = w.union(earlier[name], ways)
		}
		// Only a run of && is sure that all of its earlier links ran.
		if i == len(chain)-1 || chain[i].op == syntax.OrStmt || chain[i+1].op == syntax.OrStmt {
			for name, ways := range earlier {
				w.variables.bind(name, w.union(ways, w.variables.ways(name)))
				delete(earlier, name)
			}
		}
	}
}

// eachWay walks a statement once for each set of values that branches have left
// in the names that it uses.
func (w *walker) eachWay(statement *syntax.Stmt) {
	names, choices := w.undecided(statement)
	if names == nil {
		w.redirected(statement)
		return
	}
	total := 1
	for _, ways := range choices {
		total = min(total*len(ways), maxWays+1)
	}
	if total > maxWays {
		w.giveUp(errTooManyWays)
		total = 1
	}
	w.either(total, func(way int) {
		way = total - 1 - way // counted back from the newest values, which are tried last
		for i, ways := range choices {
			w.variables.bind(names[i], []binding{ways[len(ways)-1-way%len(ways)]})
			way /= len(ways)
		}
		if w.spend(statementCost + len(names)) {
			w.redirected(statement)
		}
	})
}

// undecided returns the names with several values in a statement's own words.
func (w *walker) undecided(statement *syntax.Stmt) (names []string, choices [][]binding) {
	if !w.variables.branched {
		return nil, nil
	}
	seen := map[string]bool{}
	use := func(name string, asProgram bool) {
		ways := w.variables.values[name]
		if len(ways) < 2 || seen[name] {
			return
		}
		if !asProgram { // an unknown argument tells nothing, but an unset wrapper bares its command
			ways = slices.DeleteFunc(slices.Clone(ways), binding{}.equal)
		}
		names, choices, seen[name] = append(names, name), append(choices, ways), true
	}
	var roots []syntax.Node
	var program syntax.Node
	switch node := statement.Cmd.(type) {
	case *syntax.CallExpr:
		if roots = append(roots, node); len(node.Args) > 0 {
			program = node.Args[0].Parts[0]
			use(functionName(node.Args[0].Lit()), true)
		}
	case *syntax.DeclClause:
		roots = append(roots, node)
	case *syntax.ForClause:
		roots = append(roots, node.Loop)
	}
	for _, redirect := range statement.Redirs {
		roots = append(roots, redirect)
	}
	visit := func(node syntax.Node) bool {
		if parameter, ok := node.(*syntax.ParamExp); ok && parameter.Param != nil {
			use(variableOf(parameter.Param.Value), node == program)
		} else if assign, ok := node.(*syntax.Assign); ok && assign.Append && assign.Name != nil {
			use(assign.Name.Value, false)
		}
		return w.spend(1)
	}
	for _, root := range roots {
		syntax.Walk(root, visit)
	}
	return names, choices
}
