package rules

import "gopkg.in/yaml.v3"

// Tool is the body of a rule that judges a tool call.
type Tool struct{}

func (r *reader) tool(node *yaml.Node) *Tool {
	r.fail(node, "tool rules are not supported yet")
	return &Tool{}
}
