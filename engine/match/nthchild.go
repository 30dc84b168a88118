package match

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kelpie/engine/syntax"
)

// nthChild holds for the named siblings at positions step×n + offset, from 1.
type nthChild struct {
	anywhere
	memoizable
	step, offset int
	reverse      bool
	of           matcher // which siblings count; may be nil
}

// parseFormula reads a number or An+B.
func parseFormula(text string) (step, offset int, err error) {
	formula := strings.ToLower(strings.Join(strings.Fields(text), ""))
	factor, term, periodic := strings.Cut(formula, "n")
	switch {
	case !periodic:
		factor, term = "0", formula
	case term == "":
		term = "0"
	case term[0] != '+' && term[0] != '-':
		term = ""
	}
	if factor == "" || factor == "+" || factor == "-" {
		factor += "1"
	}
	a, errA := strconv.ParseInt(factor, 10, 32)
	b, errB := strconv.ParseInt(term, 10, 32)
	if errA != nil || errB != nil {
		return 0, 0, fmt.Errorf("%q is not a position; use a number or a formula such as 2n+1", text)
	}
	return int(a), int(b), nil
}

func (m *nthChild) match(r *run, n syntax.Node) bool {
	if n == syntax.Root || !m.counts(r, n) {
		return false
	}
	distance := m.position(r, n) - m.offset
	if m.step == 0 && distance != 0 || m.step != 0 && (distance%m.step != 0 || distance/m.step < 0) {
		return false
	}
	return m.of == nil || m.of.match(r, n)
}

func (m *nthChild) need(l *literals) *need {
	if m.of == nil {
		return nil
	}
	return m.of.need(l)
}

func (m *nthChild) counts(r *run, n syntax.Node) bool {
	return r.tree.IsNamed(n) && (m.of == nil || r.holds(m.of, n))
}

// position returns the place of a node that counts. Its memo holds places, not nodes.
func (m *nthChild) position(r *run, n syntax.Node) int {
	table, _ := m.answers(r)
	if table != nil && table[n] != unknown {
		return int(table[n])
	}
	var buffer [16]syntax.Node
	counted, looked := buffer[:0], 0
	for sibling := range r.tree.Children(r.tree.Parent(n)) {
		if looked++; m.counts(r, sibling) {
			counted = append(counted, sibling)
		}
	}
	m.charge(r, looked)
	if m.reverse {
		slices.Reverse(counted)
	}
	if table != nil {
		for i, sibling := range counted {
			table[sibling] = syntax.Node(i + 1)
		}
	}
	return slices.Index(counted, n) + 1
}
