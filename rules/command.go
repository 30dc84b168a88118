package rules

import "gopkg.in/yaml.v3"

// Command is the body of a rule that judges the programs of a shell line.
type Command struct{}

func (r *reader) command(node *yaml.Node) *Command {
	r.fail(node, "command rules are not supported yet")
	return &Command{}
}
