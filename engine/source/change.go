package source

import "cmp"

// A Change is one file before and after. Before is nil for a new file and After
// for a deleted one; their paths differ if the file moved.
type Change struct {
	Before, After *File
	// ByAgent also asks that each new suppression have an id and a reason.
	ByAgent bool
}

// Path is where the file is now, or last was.
func (c Change) Path() string { return cmp.Or(c.After, c.Before).Path }

// A Step is one of the changes that a file went through, by a conversation or by somebody else.
type Step struct {
	Change
	Own bool
}
