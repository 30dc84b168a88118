package rules

// A Listing is where the names that a rule finds must be found too. Both sides call a name NameMark.
type Listing struct {
	// Rule has only the parts that find: its files and languages, and its nodes, text or paths.
	Rule *Rule
	// SameFile looks for each name in the file that has it.
	SameFile bool
}
