// Package toolcall describes what an agent is about to do, or has done, in
// words that are the same for every agent.
package toolcall

import "kelpie/engine/plan"

// A Tool is a kind of call. Tool rules name these.
type Tool string

// The tools.
const (
	Shell  Tool = "shell"
	Edit   Tool = "edit" // makes, changes or moves files
	Delete Tool = "delete"
	Read   Tool = "read"
	Search Tool = "search"
	Fetch  Tool = "fetch"
	Agent  Tool = "agent" // starts a subagent
	MCP    Tool = "mcp"
	Other  Tool = "other"
)

// A Dialect is the language of a shell line.
type Dialect string

// The dialects. The zero value is the common one.
const (
	Bash       Dialect = "" // also sh and zsh
	PowerShell Dialect = "powershell"
)

// A Call is one use of a tool. Its paths are absolute.
type Call struct {
	ID   string // links the hooks before and after, where the agent gives one
	Tool Tool
	// Name is the agent's own name for the tool; for MCP, mcp__server__tool.
	Name    string
	Dir     string  // where a command runs
	Command string  // the shell line, which is only ever text to kelpie
	Dialect Dialect // of Command
	Reads   []string
	Writes  []Write
	Plan    *plan.Update // what a call of the agent's to-do tool did, once it has run
	// EndReported is set if a hook follows the call even when it fails, so that one with no such hook never ran.
	EndReported bool
}

// A Write is what a call does to one file.
type Write struct {
	Path    string
	From    string // the old path, if the call moves the file
	Deleted bool
	// Apply gives the text that the call would leave, from the file's present
	// text, which is nil for a new file. It is nil, or returns false, when the
	// payload does not say or the edit does not fit.
	Apply func(present []byte) (proposed []byte, ok bool)
	// Before is the text that the call replaced, if HasBefore: some agents
	// report it after the call. It is nil for a file that the call made.
	Before    []byte
	HasBefore bool
}
