package rules

// SnapshotFolder is where ast-grep keeps a test folder's snapshots.
const SnapshotFolder = "__snapshots__"

// A Test lists what one rule must and must not fire on.
type Test struct {
	ID             Text
	Valid, Invalid []Case
	Snapshots      string // the folder that holds its snapshots
}

// A Case is an input for a rule: code, a shell line, or whatever else its kind judges.
type Case struct {
	Text
	File string // the name that the code has, for a rule that goes by names
	// Before is the file's text before a change, or nil if it is new. Deleted says that it has none after.
	Before  *string
	Deleted bool
	With    map[string]string // the texts of other files, by path
}
