package decode

import (
	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/glob"
)

var toolShape = Shape{"tool", []string{"name", "paths", "except", "outside", "ignored", "command"}}

// tool reads a name, a list of names, or a mapping.
func (r *Reader) tool(node *yaml.Node) *rules.Tool {
	if node.Kind != yaml.MappingNode {
		if len(r.List(node)) == 0 {
			r.Fail(node, "the list is empty; name a tool, such as fetch")
		}
		return &rules.Tool{Names: r.words(node)}
	}
	fields := r.Fields(node, toolShape)
	r.NeedConditions(fields)
	return &rules.Tool{
		Names:     r.words(fields.Get("name")),
		Paths:     Each(r, fields.Get("paths"), r.pathGlob),
		Except:    Each(r, fields.Get("except"), r.pathGlob),
		Outside:   r.Flag(fields.Get("outside")),
		Inside:    fields.Get("outside") != nil && !r.Flag(fields.Get("outside")),
		Ignored:   r.Flag(fields.Get("ignored")),
		Unignored: fields.Get("ignored") != nil && !r.Flag(fields.Get("ignored")),
		Command:   r.innerCommand(fields.Get("command")),
	}
}

func (r *Reader) pathGlob(node *yaml.Node) glob.Glob {
	glob, err := glob.NewPath(r.Text(node))
	r.Check(node, err)
	return glob
}
