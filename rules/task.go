package rules

import "gopkg.in/yaml.v3"

// Task is the body of a rule that judges a whole conversation.
type Task struct{}

func (r *reader) task(node *yaml.Node) *Task {
	r.fail(node, "task rules are not supported yet")
	return &Task{}
}
