package match

import (
	"bytes"
	"slices"
	"strings"

	"kelpie/engine/match/regex"
	"kelpie/rules"
)

// A transform is a compiled rules.Transform.
type transform struct {
	*rules.Transform
	source    string
	many      bool
	regex     *regex.Regex
	rewriters []*rewriter
}

// A rewriter is a compiled rules.Rewriter.
type rewriter struct {
	id string
	query
	fix fix
}

// transforms compiles a query's transforms, each after the one that it reads.
func (c *compiler) transforms(written []rules.Transform) (ordered []transform) {
	var waiting []transform
	for i := range written {
		if name := written[i].Name; slices.Contains(c.scope.variables, name.Value) && !c.scope.inherits {
			c.fail(name.Place, "$%s is defined already; give the transform another name", name.Value)
		}
		c.scope.declare(written[i].Name.Value)
		waiting = append(waiting, c.transform(&written[i]))
	}
	for len(waiting) > 0 {
		next := slices.IndexFunc(waiting, func(t transform) bool {
			return !slices.ContainsFunc(waiting, func(other transform) bool { return other.Name.Value == t.source })
		})
		if next < 0 || c.problem != nil {
			c.fail(waiting[0].Source.Place, "$%s is made from itself; start from a metavariable of the rule",
				waiting[0].source)
			break
		}
		c.requireVariable(waiting[next].source, waiting[next].Source.Place)
		ordered = append(ordered, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return ordered
}

func (c *compiler) transform(written *rules.Transform) transform {
	source := written.Source.Value
	t := transform{Transform: written, source: strings.TrimLeft(source, "$"), many: strings.HasPrefix(source, "$$$")}
	if t.source == source {
		c.fail(written.Source.Place, "source %q is not a metavariable; write $%s", source, source)
	}
	if written.Replace != nil {
		t.regex = c.regex(written.Replace.Regex)
	}
	if written.Rewrite == nil {
		return t
	}
	var ids []string
	for _, rewriter := range c.rewriters {
		ids = append(ids, rewriter.id)
	}
	for _, id := range written.Rewrite.Rewriters {
		if index := slices.Index(ids, id.Value); index >= 0 {
			t.rewriters = append(t.rewriters, c.rewriters[index])
		} else {
			c.check(id.Place, rules.Unknown("rewriter", id.Value, ids))
		}
	}
	return t
}

// defineRewriters compiles the bodies of the rule's rewriters, which can use
// the rule's utils and metavariables.
func (c *compiler) defineRewriters(written []rules.Rewriter) {
	outer := c.scope
	for i := range written {
		c.scope = newScope(slices.Concat(written[i].Utils, outer.written), nil)
		c.scope.variables, c.scope.inherits = slices.Clone(outer.variables), true
		c.rewriters[i].query = c.query(&written[i].Query)
		if fixes := c.fixes(written[i].Fixes); len(fixes) > 0 {
			c.rewriters[i].fix = fixes[0]
		}
	}
	c.scope = outer
}

// derive runs transforms on the run's bindings. One whose source has no value gives no text.
func (r *run) derive(transforms []transform) (values []derived) {
	for i := range transforms {
		t := &transforms[i]
		outer := r.slip
		r.slip = ""
		text, _, ok := r.value(t.source, t.many, values)
		if ok {
			r.spend(len(text))
			text = r.apply(t, text)
			r.spend(stepsPerKeptByte * len(text))
		}
		if b := r.lookup(t.source, t.many); b != nil && ok {
			text = reindent(text, indentAt(r.tree.Text, r.span(b).Start), 0)
		}
		values = append(values, derived{t.Name.Value, text, r.slip})
		r.slip = outer
	}
	return values
}

func (r *run) apply(t *transform, text []byte) []byte {
	switch {
	case t.Substring != nil:
		characters := bytes.Runes(text)
		start, end := clampIndex(t.Substring.Start, len(characters)), clampIndex(t.Substring.End, len(characters))
		return []byte(string(characters[min(start, end):end]))
	case t.Replace != nil:
		return t.regex.ReplaceAll(text, t.Replace.By)
	case t.Convert != nil:
		return []byte(convertCase(string(text), t.Convert))
	}
	if b := r.lookup(t.source, t.many); b != nil {
		return r.rewrite(t, *b)
	}
	return nil
}

func clampIndex(index, length int) int {
	if index < 0 {
		index += length
	}
	return max(0, min(index, length))
}

// rewrite gives each outermost node of b that a rewriter matches that rewriter's fix.
func (r *run) rewrite(t *transform, b binding) (out []byte) {
	r.descend()
	start, outer := r.mark(), r.enterScope()
	defer func() {
		r.undo(start)
		r.scope, r.depth = outer, r.depth+1
	}()
	for _, inherited := range r.bindings[:r.inherited] {
		r.bind(inherited)
	}
	whole, joinBy := r.span(&b), t.Rewrite.JoinBy
	done, edits := whole.Start, 0
	for n, end := b.first, r.tree.After(b.last); n < end; n++ {
		r.spend(len(t.rewriters))
		before := r.mark()
		index := slices.IndexFunc(t.rewriters, func(w *rewriter) bool { return w.match(r, n) })
		if index < 0 {
			continue
		}
		chosen := t.rewriters[index]
		span, text := r.edit(&chosen.fix, n, r.derive(chosen.transforms))
		r.undo(before)
		if span.Start = max(span.Start, whole.Start); span.Start < done {
			continue // it overlaps the edit before
		}
		if joinBy == nil {
			out = append(out, r.tree.Text[done:span.Start]...)
		} else if edits > 0 {
			out = append(out, joinBy.Value...)
		}
		out, done, edits = append(out, text...), span.End, edits+1
		n = r.tree.After(n) - 1
	}
	if joinBy == nil && done < whole.End {
		out = append(out, r.tree.Text[done:whole.End]...)
	}
	return out
}
