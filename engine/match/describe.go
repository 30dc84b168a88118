package match

import (
	"cmp"
	"slices"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// A fix is a compiled rules.Fix.
type fix struct {
	title                  string
	template               template
	expandStart, expandEnd *relation
}

func (c *compiler) fixes(written []rules.Fix) (fixes []fix) {
	for _, one := range written {
		compiled := fix{title: one.Title, template: parseTemplate(one.Template.Value, nil)}
		for _, slot := range compiled.template.slots {
			c.requireVariable(slot.name, one.Template.Place)
		}
		if one.ExpandStart != nil {
			compiled.expandStart = c.relation(one.ExpandStart, follows)
		}
		if one.ExpandEnd != nil {
			compiled.expandEnd = c.relation(one.ExpandEnd, precedes)
		}
		fixes = append(fixes, compiled)
	}
	return fixes
}

// edit returns what a fix of n replaces, and with what.
func (r *run) edit(f *fix, n syntax.Node, values []derived) (source.Span, []byte) {
	widen := func(by *relation) source.Span {
		if by != nil {
			defer r.undo(r.mark())
			if found := by.find(r, n); found != syntax.None {
				return r.tree.Span(found)
			}
		}
		return r.tree.Span(n)
	}
	return source.Span{Start: widen(f.expandStart).Start, End: widen(f.expandEnd).End}, r.fillAt(&f.template, values, n)
}

// describe fills in the parts of a finding that depend on what its match bound.
func (r *run) describe(found *finding.Finding, h hit) error {
	return r.guard(func() {
		r.bindings = append(r.bindings, r.kept.bindings[h.from.bindings:h.to.bindings]...)
		r.inherited = len(r.bindings)
		r.root = h.rule.root
		rule, values := h.rule, r.derive(h.rule.transforms)
		if rule.cycles != nil {
			related := r.kept.related[h.from.related:h.to.related]
			values = append(values, r.cycleAt(rule, append([]syntax.Node{h.node}, related...))...)
		}

		found.Message, found.Prompt = rule.message.tail, rule.prompt.tail
		if len(rule.message.slots) > 0 || strings.Contains(found.Message, "\n") {
			found.Message = string(r.fillAt(&rule.message, values, h.node))
		}
		if len(rule.prompt.slots) > 0 {
			found.Prompt = withLineEnd(string(r.fill(&rule.prompt, values)), "\n")
		}
		for i := range rule.fixes {
			found.Fixes = append(found.Fixes, r.fix(&rule.fixes[i], h, values))
		}
		found.Variables = r.variables(values)
		found.Labels = r.labels(rule.Structural.Labels, found.Span, r.kept.related[h.from.related:h.to.related])
	})
}

func (r *run) inFileLineEnds(text []byte) string {
	if !slices.Contains(text, '\n') || r.file.LineEnd() == "\n" {
		return string(text)
	}
	return withLineEnd(string(text), "\r\n")
}

func withLineEnd(text, end string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", end)
}

func (r *run) variables(values []derived) (variables []finding.Variable) {
	variables = slices.Grow(variables, len(r.bindings)+len(values))
	for i := range r.bindings {
		b := &r.bindings[i]
		if r.lookup(b.name, b.many) != b {
			continue
		}
		variable := finding.Variable{Name: b.name, Many: b.many}
		for n := b.first; n != syntax.None && n <= b.last; n = r.tree.After(n) {
			variable.Spans = append(variable.Spans, r.tree.Span(n))
		}
		variables = append(variables, variable)
	}
	for _, value := range values {
		variables = append(variables, finding.Variable{Name: value.name, Derived: true, Text: string(value.text)})
	}
	return variables
}

// labels returns the rule's own labels or, if it has none, the match and what its relations found.
func (r *run) labels(written []rules.Label, match source.Span, related []syntax.Node) (labels []finding.Label) {
	if len(written) == 0 {
		labels = append(make([]finding.Label, 0, 1+len(related)), finding.Label{Span: match, Primary: true})
		for _, n := range related {
			labels = append(labels, finding.Label{Span: r.tree.Span(n)})
		}
	}
	for _, label := range written {
		if b := r.lookupEither(label.Variable.Value); b != nil {
			labels = append(labels, finding.Label{Span: r.span(b), Primary: label.Primary, Message: label.Message})
		}
	}
	return labels
}

// lookupEither returns the binding of $name or else of $$$name, unless it is empty.
func (r *run) lookupEither(name string) *binding {
	if b := cmp.Or(r.lookup(name, false), r.lookup(name, true)); b != nil && b.first != syntax.None {
		return b
	}
	return nil
}
