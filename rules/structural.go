package rules

import (
	"slices"

	"gopkg.in/yaml.v3"
)

// Structural is the body of a rule in ast-grep's format.
type Structural struct {
	Query
	Fixes     []Fix // alternatives; the first is the default
	Rewriters []Rewriter
	Labels    []Label
}

// A Query picks nodes and gives values to metavariables.
type Query struct {
	Matcher     *Matcher
	Constraints []Named
	Utils       []Named
	Transforms  []Transform
}

// Named is a matcher under the name of a metavariable, util or parameter.
type Named struct {
	Name    Text
	Matcher *Matcher
}

// A Util is a matcher that every rule of a configuration may call by id.
type Util struct {
	ID         string
	Place      Place
	Languages  []Text
	Parameters []string
	Query
}

// A Matcher holds for a node when each of its parts does.
type Matcher struct {
	Place                          Place
	Pattern                        *Pattern
	Kind, Regex                    *Text
	NthChild                       *NthChild
	Range                          *Range
	Inside, Has, Precedes, Follows *Relation
	All, Any                       []*Matcher // nil when absent
	Not                            *Matcher
	Matches                        []Call
}

// A Pattern is code with metavariables in it.
type Pattern struct {
	Context, Selector, Strictness Text
}

// NthChild tests a node's position among its named siblings.
type NthChild struct {
	Position Text // a number or an An+B formula
	Reverse  bool
	OfRule   *Matcher
}

// A Range is an exact extent, in lines and characters from 0.
type Range struct {
	StartLine, StartColumn, EndLine, EndColumn int
}

// A Relation looks for a matching node around the one at hand.
type Relation struct {
	Matcher *Matcher
	Field   Text
	// Far searches past the nearest neighbour, up to StopBy if that is set.
	Far    bool
	StopBy *Matcher
}

// A Call names a util, with a matcher for each of its parameters.
type Call struct {
	ID        Text
	Arguments []Named
}

// A Fix replaces a match, widened by what the two relations find beside it.
type Fix struct {
	Title                  string
	Template               Text
	ExpandStart, ExpandEnd *Relation
}

// A Rewriter is a query and fix that a rewrite transform applies.
type Rewriter struct {
	ID Text
	Query
	Fixes []Fix
}

// A Label marks what a metavariable matched.
type Label struct {
	Variable Text
	Primary  bool
	Message  string
}

var (
	matcherShape = shape{"rule", []string{
		"pattern", "kind", "regex", "nthChild", "range", "inside", "has", "precedes", "follows", "all", "any", "not", "matches",
	}}
	relationShape = shape{"relation", []string{
		"pattern", "kind", "regex", "nthChild", "range", "inside", "has", "precedes", "follows", "all", "any", "not", "matches",
		"stopBy", "field",
	}}
	patternShape  = shape{"pattern", []string{"context", "selector", "strictness"}}
	nthChildShape = shape{"nthChild", []string{"position", "reverse", "ofRule"}}
	rangeShape    = shape{"range", []string{"start", "end"}}
	positionShape = shape{"position", []string{"line", "column"}}
	fixShape      = shape{"fix", []string{"template", "title", "expandStart", "expandEnd"}}
	rewriterShape = shape{"rewriter", []string{"id", "rule", "constraints", "utils", "transform", "fix"}}
	labelShape    = shape{"label", []string{"style", "message"}}
)

// looseFields is fields for the mappings in which ast-grep ignores unknown
// keys, which published rules rely on. One that looks like a slip is still a fault.
func (r *reader) looseFields(node *yaml.Node, of shape) mapping {
	if node == nil || node.Kind != yaml.MappingNode {
		return r.fields(node, of)
	}
	kept := *node
	kept.Content = make([]*yaml.Node, 0, len(node.Content))
	for key, value := range r.entries(node) {
		if !slices.Contains(of.keys, key.Value) {
			if _, distance := nearestName(key.Value, of.keys); distance > len(key.Value)/4 {
				continue
			}
		}
		kept.Content = append(kept.Content, key, value)
	}
	return r.fields(&kept, of)
}

func (r *reader) structural(fields mapping) *Structural {
	body := &Structural{
		Query:     r.query(fields),
		Fixes:     each(r, fields.get("fix"), r.fix),
		Rewriters: each(r, fields.get("rewriters"), r.rewriter),
	}
	for variable, node := range r.entries(fields.get("labels")) {
		label := r.looseFields(node, labelShape)
		primary := r.choice(label.need("style"), "label style", []string{"secondary", "primary"}) == 1
		body.Labels = append(body.Labels, Label{r.located(variable), primary, r.text(label.get("message"))})
	}
	return body
}

func (r *reader) query(fields mapping) Query {
	return Query{
		Matcher:     r.matcher(fields.need("rule")),
		Constraints: r.named(fields.get("constraints")),
		Utils:       r.named(fields.get("utils")),
		Transforms:  r.transforms(fields.get("transform")),
	}
}

// util reads a global util, which people write with the keys of a whole rule.
func (r *reader) util(node *yaml.Node) *Util {
	fields := r.fields(node, shape{"util", append([]string{"arguments"}, ruleShape.keys...)})
	return &Util{
		ID:         r.id(fields),
		Place:      r.place(node),
		Languages:  each(r, fields.need("language"), r.located),
		Parameters: r.texts(fields.get("arguments")),
		Query:      r.query(fields),
	}
}

func (r *reader) named(node *yaml.Node) (named []Named) {
	for name, value := range r.entries(node) {
		named = append(named, Named{r.located(name), r.matcher(value)})
	}
	return named
}

func (r *reader) matcher(node *yaml.Node) *Matcher {
	if node == nil {
		return nil
	}
	return r.matcherOf(r.fields(node, matcherShape))
}

func (r *reader) matcherOf(fields mapping) *Matcher {
	if !r.descend(fields.node) {
		return nil
	}
	defer r.ascend()
	return &Matcher{
		Place:    r.place(fields.node),
		Pattern:  r.pattern(fields.get("pattern")),
		Kind:     r.optional(fields.get("kind")),
		Regex:    r.optional(fields.get("regex")),
		NthChild: r.nthChild(fields.get("nthChild")),
		Range:    r.extent(fields.get("range")),
		Inside:   r.relation(fields.get("inside")),
		Has:      r.relation(fields.get("has")),
		Precedes: r.relation(fields.get("precedes")),
		Follows:  r.relation(fields.get("follows")),
		All:      r.matchers(fields.get("all")),
		Any:      r.matchers(fields.get("any")),
		Not:      r.matcher(fields.get("not")),
		Matches:  r.calls(fields.get("matches")),
	}
}

func (r *reader) matchers(node *yaml.Node) []*Matcher {
	if node == nil {
		return nil
	}
	return append([]*Matcher{}, each(r, node, r.matcher)...)
}

func (r *reader) optional(node *yaml.Node) *Text {
	if node == nil {
		return nil
	}
	return new(r.located(node))
}

func (r *reader) pattern(node *yaml.Node) *Pattern {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return &Pattern{Context: r.located(node)}
	}
	fields := r.looseFields(node, patternShape)
	return &Pattern{r.located(fields.need("context")), r.located(fields.get("selector")), r.located(fields.get("strictness"))}
}

func (r *reader) nthChild(node *yaml.Node) *NthChild {
	if node == nil {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return &NthChild{Position: r.located(node)}
	}
	fields := r.looseFields(node, nthChildShape)
	return &NthChild{r.located(fields.need("position")), r.flag(fields.get("reverse")), r.matcher(fields.get("ofRule"))}
}

func (r *reader) extent(node *yaml.Node) *Range {
	if node == nil {
		return nil
	}
	fields := r.looseFields(node, rangeShape)
	start, end := r.looseFields(fields.need("start"), positionShape), r.looseFields(fields.need("end"), positionShape)
	return &Range{
		r.number(start.need("line")), r.number(start.need("column")),
		r.number(end.need("line")), r.number(end.need("column")),
	}
}

func (r *reader) relation(node *yaml.Node) *Relation {
	if node == nil {
		return nil
	}
	fields := r.looseFields(node, relationShape)
	relation := &Relation{Matcher: r.matcherOf(fields), Field: r.located(fields.get("field"))}
	if stopBy := fields.get("stopBy"); stopBy != nil && stopBy.Kind == yaml.MappingNode {
		relation.Far, relation.StopBy = true, r.matcher(stopBy)
	} else {
		relation.Far = r.choice(stopBy, "stopBy", []string{"neighbor", "end"}) == 1
	}
	return relation
}

func (r *reader) calls(node *yaml.Node) (calls []Call) {
	if node != nil && node.Kind != yaml.MappingNode {
		return []Call{{ID: r.located(node)}}
	}
	for id, arguments := range r.entries(node) {
		calls = append(calls, Call{r.located(id), r.named(arguments)})
	}
	return calls
}

func (r *reader) fix(node *yaml.Node) Fix {
	if node.Kind != yaml.MappingNode {
		return Fix{Template: r.located(node)}
	}
	fields := r.looseFields(node, fixShape)
	return Fix{
		Title:       r.text(fields.get("title")),
		Template:    r.located(fields.need("template")),
		ExpandStart: r.relation(fields.get("expandStart")),
		ExpandEnd:   r.relation(fields.get("expandEnd")),
	}
}

func (r *reader) rewriter(node *yaml.Node) Rewriter {
	fields := r.looseFields(node, rewriterShape)
	return Rewriter{r.located(fields.need("id")), r.query(fields), each(r, fields.need("fix"), r.fix)}
}
