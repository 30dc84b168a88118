package match

import (
	"slices"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// An Embedding finds code of other languages in files of one language.
type Embedding struct {
	html       bool
	injections []injection
	literals   literals
}

type injection struct {
	query
	kinds kindSet
	need  *need
	// language is that of $CONTENT unless the rule binds $LANG. It may be nil.
	language *syntax.Language
}

// A Region is embedded code. Parse it with syntax.ParseRegion,
// and its offsets are those of the host's file.
type Region struct {
	Language *syntax.Language
	Span     source.Span
}

// CompileEmbedding prepares the injections whose host is language, and for
// HTML its script and style elements. It returns nil if there are none.
func CompileEmbedding(
	language *syntax.Language, all []rules.Injection, utils []*rules.Util,
) (*Embedding, []rules.Problem) {
	e := &Embedding{html: language.Name == "Html"}
	var problems []rules.Problem
	for i := range all {
		written := &all[i]
		if host, err := syntax.Named(written.Host.Value); err != nil {
			problems = append(problems, rules.Problem{Place: written.Host.Place, Message: err.Error()})
		} else if host == language {
			if problem := e.add(newCompiler(language, utils, &e.literals), written); problem != nil {
				problems = append(problems, *problem)
			}
		}
	}
	if !e.html && len(e.injections) == 0 {
		return nil, problems
	}
	return e, problems
}

func (e *Embedding) add(c *compiler, written *rules.Injection) *rules.Problem {
	c.scope = newScope(written.Query.Utils, nil)
	compiled := injection{query: c.query(&written.Query)}
	if !slices.Contains(c.scope.variables, "CONTENT") {
		c.fail(written.Host.Place, "the injection's rule has no $CONTENT; use it for the embedded code")
	}
	if c.byMeaning {
		c.fail(written.Host.Place, "an injection's rule cannot use refers, calls or imports; use a pattern")
	}
	if len(written.Injected) == 1 {
		var err error
		compiled.language, err = syntax.Named(written.Injected[0].Value)
		c.check(written.Injected[0].Place, err)
	}
	if compiled.kinds = c.link(&compiled.query, written.Host.Place); c.problem == nil {
		compiled.need = compiled.query.need(&e.literals)
		e.injections = append(e.injections, compiled)
	}
	return c.problem
}

// Possible reports whether text might hold a region. If not, it need not be parsed for them.
func (e *Embedding) Possible(text []byte) bool {
	search := e.literals.search("", text)
	return e.html || slices.ContainsFunc(e.injections, func(i injection) bool { return search.satisfies(i.need) })
}

// Regions returns the embedded code in a tree of file, in order. Code in a
// language that kelpie does not know is left out.
func (e *Embedding) Regions(file *source.File, tree *syntax.Tree) (regions []Region, err error) {
	if e.html {
		regions = htmlRegions(tree)
	}
	for i := range e.injections {
		injection, r := &e.injections[i], startRun(file, tree)
		err = r.each(&injection.query, injection.kinds, func(syntax.Node) {
			language := injection.language
			if name, _, ok := r.value("LANG", false, r.derive(injection.transforms)); ok {
				language, _ = syntax.Named(string(name))
			}
			if content := r.lookupEither("CONTENT"); content != nil && language != nil {
				regions = append(regions, Region{language, r.span(content)})
			}
		})
		if r.finish(); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(regions, func(a, b Region) int { return a.Span.Start - b.Span.Start })
	return slices.Compact(regions), nil
}

// htmlRegions returns the text of each script and style, in the language that
// its lang attribute names, if it has one.
func htmlRegions(tree *syntax.Tree) (regions []Region) {
	kindOf := func(n syntax.Node) string { return tree.Language.KindName(tree.Kind(n)) }
	for n := range syntax.Node(tree.Len()) {
		if kindOf(n) != "raw_text" {
			continue
		}
		element, name := tree.Parent(n), "js"
		if kindOf(element) == "style_element" {
			name = "css"
		}
		for part := element; part < n; part++ {
			if kindOf(part) != "attribute_value" {
				continue
			}
			attribute := part
			for attribute > element && kindOf(attribute) != "attribute_name" {
				attribute--
			}
			if string(tree.Bytes(attribute)) == "lang" {
				name = string(tree.Bytes(part))
			}
		}
		if language, err := syntax.Named(name); err == nil {
			regions = append(regions, Region{language, tree.Span(n)})
		}
	}
	return regions
}
