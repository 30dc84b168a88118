package rules

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// A Tool picks out tool calls. It holds when each part that is set does.
type Tool struct {
	// Names are kinds of call (shell, edit, write, delete, read, search, fetch,
	// agent, mcp, other), an agent's own names for its tools, or mcp__server__tool.
	Names Globs
	// Paths and Except come from newPathGlob.
	Paths, Except Globs
	// Outside holds for a path that leads out of the project, Inside for the rest.
	Outside, Inside bool
	// Command holds for the programs of a shell line, and for no other call.
	Command *Command
	// FirstMatch puts the rule in an ordered list.
	FirstMatch Rank
}

// A Rank is a place in a list of rules of which only the first that matches a
// program or a path counts. An allow in such a list lifts no rule outside it.
type Rank struct {
	List  string // empty for a rule that stands alone
	Index int
}

// newPathGlob reads a glob over the paths that a tool touches, as .gitignore
// would: a bare name matches at any depth, and a folder takes in all that it
// holds. A pattern that starts with / or ~/ is not relative to the project.
func newPathGlob(pattern string) (Glob, error) {
	if trimmed := strings.TrimRight(pattern, "/"); trimmed != "" {
		pattern = trimmed
	}
	if !strings.Contains(pattern, "/") && pattern != "~" {
		pattern = "**/" + pattern
	}
	glob, err := newGlob(pattern)
	// Letter case is no way round a rule where the file system ignores it.
	glob.WithinName, glob.FoldCase = true, true
	return glob, err
}

var toolShape = shape{"tool", []string{"name", "paths", "except", "outside", "command"}}

// tool reads a name, a list of names, or a mapping.
func (r *reader) tool(node *yaml.Node) *Tool {
	if node.Kind != yaml.MappingNode {
		if len(r.list(node)) == 0 {
			r.fail(node, "the list is empty; name a tool, such as fetch")
		}
		return &Tool{Names: r.words(node)}
	}
	fields := r.fields(node, toolShape)
	r.needConditions(fields)
	return &Tool{
		Names:   r.words(fields.get("name")),
		Paths:   each(r, fields.get("paths"), r.pathGlob),
		Except:  each(r, fields.get("except"), r.pathGlob),
		Outside: r.flag(fields.get("outside")),
		Inside:  fields.get("outside") != nil && !r.flag(fields.get("outside")),
		Command: r.innerCommand(fields.get("command")),
	}
}

func (r *reader) pathGlob(node *yaml.Node) Glob {
	glob, err := newPathGlob(r.text(node))
	r.check(node, err)
	return glob
}
