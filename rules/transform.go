package rules

// A Transform derives a metavariable's text from another's.
type Transform struct {
	Name   Text
	Source Text // with its dollar signs

	// Exactly one of these is set.
	Substring *Substring
	Replace   *Replace
	Convert   *Convert
	Rewrite   *Rewrite
}

// Substring keeps the characters from Start up to End. A negative position
// counts from the end.
type Substring struct{ Start, End int }

// Replace swaps each match of a regex for By, which may name its groups.
type Replace struct {
	Regex Text
	By    string
}

// Convert changes letter case, and how words are joined.
type Convert struct {
	To LetterCase
	// Words end at each of Separators and, if AtCaseChange is set, where the case changes.
	Separators   string
	AtCaseChange bool
}

// A LetterCase is a way to write a name.
type LetterCase int

// The cases, in the order of caseNames.
const (
	LowerCase LetterCase = iota
	UpperCase
	Capitalize
	CamelCase
	SnakeCase
	KebabCase
	PascalCase
)

// Rewrite applies rewriters to the nodes in a metavariable. With JoinBy, only
// their results are kept.
type Rewrite struct {
	Rewriters []Text
	JoinBy    *Text
}
