package rules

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
	Refers, Calls                  []Text // qualified names, or globs of them; nil when absent
	Imports                        *Imports
}

// Imports picks an import by where it leads.
type Imports struct {
	To    []Text // files of the project and outside packages, or globs of them; nil for any
	Types bool   // an import of types alone counts
	Cycle bool   // it must lead back to its own file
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
