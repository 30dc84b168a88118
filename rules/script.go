package rules

import "gopkg.in/yaml.v3"

// Script is the body of a rule that lets a linter or script judge files.
type Script struct{}

func (r *reader) script(node *yaml.Node) *Script {
	r.fail(node, "run rules are not supported yet")
	return &Script{}
}
