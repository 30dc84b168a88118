package rules

// Prose is the body of a rule that has a model read a diff.
type Prose struct {
	Text      string // the rule, in plain words
	EveryEdit bool   // judged after each edit as well as at stop
	Context   int    // unchanged lines to show round a change, beyond the usual
}
