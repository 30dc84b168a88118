package rules

import "gopkg.in/yaml.v3"

// Prose is the body of a rule that has a model read a diff.
type Prose struct{}

func (r *reader) prose(node *yaml.Node) *Prose {
	r.fail(node, "judge rules are not supported yet")
	return &Prose{}
}
