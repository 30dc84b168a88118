package rules

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// Prose is the body of a rule that has a model read a diff.
type Prose struct {
	Text      string // the rule, in plain words
	EveryEdit bool   // judged after each edit as well as at stop
	Context   int    // unchanged lines to show round a change, beyond the usual
}

var proseShape = shape{"judge", []string{"text", "when", "context"}}

// prose reads the rule's words, or a mapping with options.
func (r *reader) prose(node *yaml.Node) *Prose {
	prose, text := &Prose{}, node
	if node.Kind == yaml.MappingNode {
		fields := r.fields(node, proseShape)
		text = fields.need("text")
		if when := fields.get("when"); when != nil {
			prose.EveryEdit = whenNames[r.choice(when, "time", whenNames)] == "edit"
		}
		if prose.Context = r.number(fields.get("context")); prose.Context < 0 {
			r.fail(fields.get("context"), "context is a number of lines, so it cannot be negative")
		}
	}
	if prose.Text = strings.TrimSpace(r.text(text)); prose.Text == "" {
		r.fail(node, "there is nothing to judge by; state the rule in plain words")
	}
	return prose
}
