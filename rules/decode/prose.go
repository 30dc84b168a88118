package decode

import (
	"strings"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

var proseShape = Shape{"judge", []string{"text", "when", "context"}}

// prose reads the rule's words, or a mapping with options.
func (r *Reader) prose(node *yaml.Node) *rules.Prose {
	prose, text := &rules.Prose{}, node
	if node.Kind == yaml.MappingNode {
		fields := r.Fields(node, proseShape)
		text = fields.Need("text")
		if when := fields.Get("when"); when != nil {
			prose.EveryEdit = whenNames[r.Choice(when, "time", whenNames)] == "edit"
		}
		if prose.Context = r.Number(fields.Get("context")); prose.Context < 0 {
			r.Fail(fields.Get("context"), "context is a number of lines, so it cannot be negative")
		}
	}
	if prose.Text = strings.TrimSpace(r.Text(text)); prose.Text == "" {
		r.Fail(node, "there is nothing to judge by; state the rule in plain words")
	}
	return prose
}
