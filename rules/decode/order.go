package decode

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

var (
	orderShape = Shape{"order", []string{"after", "do", "before"}}
	stepShape  = Shape{"step", []string{"read", "edit", "command", "readOutput"}}
	// stepVerbs are in the order of stepShape's keys.
	stepVerbs = []rules.Verb{rules.Reads, rules.Edits, rules.Runs, rules.ReadsOutput}
)

func (r *Reader) order(node *yaml.Node) *rules.Order {
	fields := r.Fields(node, orderShape)
	r.NeedConditions(fields)
	order := &rules.Order{After: r.steps(r.List(fields.Get("after"))), Do: r.steps(r.List(fields.Need("do")))}
	moments := r.List(fields.Get("before"))
	calls := slices.DeleteFunc(slices.Clone(moments), isStop)
	order.Before, order.AtStop = r.steps(calls), len(moments) == 0 || len(calls) < len(moments)
	if order.Do.Named() && !order.After.Named() && (order.After != nil || order.AtStop || !order.Before.Named()) {
		r.Fail(fields.Get("do"), `nothing gives %s a value; capture it under "after", or else under "before"`,
			rules.NameMark)
	}
	return order
}

func isStop(node *yaml.Node) bool { return strings.EqualFold(node.Value, "stop") }

// steps reads commands in their short form, and mappings of a verb to what it is done to.
func (r *Reader) steps(nodes []*yaml.Node) (steps rules.Steps) {
	for _, node := range nodes {
		switch {
		case isStop(node):
			r.Fail(node, `a stop can only wait; put it under "before"`)
		case node.Kind != yaml.MappingNode:
			steps = append(steps, r.step(rules.Runs, node))
		default:
			fields := r.Fields(node, stepShape)
			r.NeedConditions(fields)
			for i, key := range stepShape.Keys {
				for _, item := range r.List(fields.Get(key)) {
					steps = append(steps, r.step(stepVerbs[i], item))
				}
			}
		}
	}
	return steps
}

func (r *Reader) step(verb rules.Verb, node *yaml.Node) rules.Step {
	step := rules.Step{Verb: verb, Written: node.Value}
	if verb == rules.Reads || verb == rules.Edits {
		for _, pattern := range r.pathPatterns(node) {
			if pattern.Variable != "" && "$"+pattern.Variable != rules.NameMark {
				r.Fail(node, "found $%s; a step can capture only %s", pattern.Variable, rules.NameMark)
			}
			step.Paths, step.Written = append(step.Paths, pattern), pattern.Pattern
		}
		return step
	}
	if step.Command = r.innerCommand(node); mentions(node, rules.NameMark) {
		r.Fail(node, "%s stands for a part of a path, and cannot be in a command", rules.NameMark)
	}
	if step.Written = "`" + node.Value + "`"; node.Kind != yaml.ScalarNode {
		step.Written = "the command that the rule names"
	}
	return step
}
