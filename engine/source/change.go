package source

import "cmp"

// A Change is one file before and after. Before is nil for a new file and After
// for a deleted one; their paths differ if the file moved.
type Change struct {
	Before, After *File
	// Ignored says that an ignore file lists it, so that it concerns only the person's safeguards.
	Ignored bool
}

// Last is the file as it is now, or last was.
func (c Change) Last() *File { return cmp.Or(c.After, c.Before) }

// Path is where the file is now, or last was.
func (c Change) Path() string { return c.Last().Path }

// A Step is one of the changes that a file went through, by a conversation or by somebody else.
type Step struct {
	Change
	Own bool
}
