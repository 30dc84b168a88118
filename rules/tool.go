package rules

// A Tool picks out tool calls. It holds when each part that is set does.
type Tool struct {
	// Names are kinds of call (shell, edit, write, delete, read, search, fetch,
	// agent, mcp, other), an agent's own names for its tools, or mcp__server__tool.
	Names Globs
	// Paths and Except come from glob.NewPath.
	Paths, Except Globs
	// Outside holds for a path that leads out of the project, Inside for the rest.
	Outside, Inside bool
	// Ignored holds for a path that git ignores, Unignored for the rest.
	Ignored, Unignored bool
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
