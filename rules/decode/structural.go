package decode

import (
	"slices"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

var (
	matcherShape = Shape{"rule", []string{
		"pattern", "kind", "regex", "nthChild", "range", "inside", "has", "precedes", "follows", "all", "any", "not",
		"matches", "refers", "calls", "imports",
	}}
	relationShape = Shape{"relation", []string{
		"pattern", "kind", "regex", "nthChild", "range", "inside", "has", "precedes", "follows", "all", "any", "not",
		"matches", "refers", "calls", "imports",
		"stopBy", "field",
	}}
	importsShape  = Shape{"imports", []string{"to", "types", "cycle"}}
	patternShape  = Shape{"pattern", []string{"context", "selector", "strictness"}}
	nthChildShape = Shape{"nthChild", []string{"position", "reverse", "ofRule"}}
	rangeShape    = Shape{"range", []string{"start", "end"}}
	positionShape = Shape{"position", []string{"line", "column"}}
	fixShape      = Shape{"fix", []string{"template", "title", "expandStart", "expandEnd"}}
	rewriterShape = Shape{"rewriter", []string{"id", "rule", "constraints", "utils", "transform", "fix"}}
	labelShape    = Shape{"label", []string{"style", "message"}}
)

// looseFields is fields for the mappings in which ast-grep ignores unknown
// keys, which published rules rely on. One that looks like a slip is still a fault.
func (r *Reader) looseFields(node *yaml.Node, of Shape) Mapping {
	if node == nil || node.Kind != yaml.MappingNode {
		return r.Fields(node, of)
	}
	kept := *node
	kept.Content = make([]*yaml.Node, 0, len(node.Content))
	for key, value := range r.Entries(node) {
		if slices.Contains(of.Keys, key.Value) || rules.IsSlip(key.Value, of.Keys) {
			kept.Content = append(kept.Content, key, value)
		}
	}
	return r.Fields(&kept, of)
}

func (r *Reader) structural(fields Mapping) *rules.Structural {
	body := &rules.Structural{
		Query:     r.query(fields),
		Fixes:     Each(r, fields.Get("fix"), r.fix),
		Rewriters: Each(r, fields.Get("rewriters"), r.rewriter),
	}
	for variable, node := range r.Entries(fields.Get("labels")) {
		label := r.looseFields(node, labelShape)
		primary := r.Choice(label.Need("style"), "label style", []string{"secondary", "primary"}) == 1
		body.Labels = append(body.Labels,
			rules.Label{Variable: r.Located(variable), Primary: primary, Message: r.Text(label.Get("message"))})
	}
	return body
}

func (r *Reader) query(fields Mapping) rules.Query {
	return rules.Query{
		Matcher:     r.matcher(fields.Need("rule")),
		Constraints: r.named(fields.Get("constraints")),
		Utils:       r.named(fields.Get("utils")),
		Transforms:  r.transforms(fields.Get("transform")),
	}
}

// Util reads a global util, which people write with the keys of a whole rule.
func (r *Reader) Util(node *yaml.Node) (util *rules.Util, id string) {
	fields := r.Fields(node, Shape{"util", append([]string{"arguments"}, ruleShape.Keys...)})
	util = &rules.Util{
		ID:         r.id(fields),
		Place:      r.Place(node),
		Languages:  Each(r, fields.Need("language"), r.Located),
		Parameters: r.Texts(fields.Get("arguments")),
		Query:      r.query(fields),
	}
	return util, util.ID
}

func (r *Reader) named(node *yaml.Node) (named []rules.Named) {
	for name, value := range r.Entries(node) {
		named = append(named, rules.Named{Name: r.Located(name), Matcher: r.matcher(value)})
	}
	return named
}

func (r *Reader) matcher(node *yaml.Node) *rules.Matcher {
	if node == nil {
		return nil
	}
	return r.matcherOf(r.Fields(node, matcherShape))
}

func (r *Reader) matcherOf(fields Mapping) *rules.Matcher {
	if !r.descend(fields.Node) {
		return nil
	}
	defer r.ascend()
	return &rules.Matcher{
		Place:    r.Place(fields.Node),
		Pattern:  r.pattern(fields.Get("pattern")),
		Kind:     r.optional(fields.Get("kind")),
		Regex:    r.optional(fields.Get("regex")),
		NthChild: r.nthChild(fields.Get("nthChild")),
		Range:    r.extent(fields.Get("range")),
		Inside:   r.relation(fields.Get("inside")),
		Has:      r.relation(fields.Get("has")),
		Precedes: r.relation(fields.Get("precedes")),
		Follows:  r.relation(fields.Get("follows")),
		All:      r.matchers(fields.Get("all")),
		Any:      r.matchers(fields.Get("any")),
		Not:      r.matcher(fields.Get("not")),
		Matches:  r.calls(fields.Get("matches")),
		Refers:   r.names(fields.Get("refers")),
		Calls:    r.names(fields.Get("calls")),
		Imports:  r.imports(fields.Get("imports")),
	}
}

// names reads one qualified name or glob, or a list of them.
func (r *Reader) names(node *yaml.Node) []rules.Text {
	names := Each(r, node, r.Located)
	isBlank := func(name rules.Text) bool { return name.Value == "" }
	if node != nil && (len(names) == 0 || slices.ContainsFunc(names, isBlank)) {
		r.Fail(node, "no name is given; write one such as os.getenv, or a list of them")
	}
	return names
}

func (r *Reader) imports(node *yaml.Node) *rules.Imports {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return &rules.Imports{To: r.names(node), Types: true}
	}
	fields := r.Fields(node, importsShape)
	imports := &rules.Imports{To: r.names(fields.Get("to")), Cycle: r.Flag(fields.Get("cycle"))}
	if imports.Types = fields.Get("types") == nil || r.Flag(fields.Get("types")); !imports.Cycle {
		fields.Need("to")
	}
	return imports
}

func (r *Reader) matchers(node *yaml.Node) []*rules.Matcher {
	if node == nil {
		return nil
	}
	return append([]*rules.Matcher{}, Each(r, node, r.matcher)...)
}

func (r *Reader) optional(node *yaml.Node) *rules.Text {
	if node == nil {
		return nil
	}
	return new(r.Located(node))
}

func (r *Reader) pattern(node *yaml.Node) *rules.Pattern {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return &rules.Pattern{Context: r.Located(node)}
	}
	fields := r.looseFields(node, patternShape)
	return &rules.Pattern{
		Context:    r.Located(fields.Need("context")),
		Selector:   r.Located(fields.Get("selector")),
		Strictness: r.Located(fields.Get("strictness")),
	}
}

func (r *Reader) nthChild(node *yaml.Node) *rules.NthChild {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return &rules.NthChild{Position: r.Located(node)}
	}
	fields := r.looseFields(node, nthChildShape)
	return &rules.NthChild{
		Position: r.Located(fields.Need("position")),
		Reverse:  r.Flag(fields.Get("reverse")),
		OfRule:   r.matcher(fields.Get("ofRule")),
	}
}

func (r *Reader) extent(node *yaml.Node) *rules.Range {
	if node == nil {
		return nil
	}
	fields := r.looseFields(node, rangeShape)
	start, end := r.looseFields(fields.Need("start"), positionShape), r.looseFields(fields.Need("end"), positionShape)
	return &rules.Range{
		StartLine: r.Number(start.Need("line")), StartColumn: r.Number(start.Need("column")),
		EndLine: r.Number(end.Need("line")), EndColumn: r.Number(end.Need("column")),
	}
}

func (r *Reader) relation(node *yaml.Node) *rules.Relation {
	if node == nil {
		return nil
	}
	fields := r.looseFields(node, relationShape)
	relation := &rules.Relation{Matcher: r.matcherOf(fields), Field: r.Located(fields.Get("field"))}
	if stopBy := fields.Get("stopBy"); stopBy != nil && stopBy.Kind == yaml.MappingNode {
		relation.Far, relation.StopBy = true, r.matcher(stopBy)
	} else {
		relation.Far = r.Choice(stopBy, "stopBy", []string{"neighbor", "end"}) == 1
	}
	return relation
}

func (r *Reader) calls(node *yaml.Node) (calls []rules.Call) {
	if node != nil && node.Kind != yaml.MappingNode {
		return []rules.Call{{ID: r.Located(node)}}
	}
	for id, arguments := range r.Entries(node) {
		calls = append(calls, rules.Call{ID: r.Located(id), Arguments: r.named(arguments)})
	}
	return calls
}

func (r *Reader) fix(node *yaml.Node) rules.Fix {
	if node.Kind != yaml.MappingNode {
		return rules.Fix{Template: r.Located(node)}
	}
	fields := r.looseFields(node, fixShape)
	return rules.Fix{
		Title:       r.Text(fields.Get("title")),
		Template:    r.Located(fields.Need("template")),
		ExpandStart: r.relation(fields.Get("expandStart")),
		ExpandEnd:   r.relation(fields.Get("expandEnd")),
	}
}

func (r *Reader) rewriter(node *yaml.Node) rules.Rewriter {
	fields := r.looseFields(node, rewriterShape)
	return rules.Rewriter{
		ID: r.Located(fields.Need("id")), Query: r.query(fields), Fixes: Each(r, fields.Need("fix"), r.fix),
	}
}
