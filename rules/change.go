package rules

// A Change makes a rule about what happens to the things that it finds. If the
// rule finds nothing else, those are its files.
type Change struct {
	Is Fate
	// ApartFrom names the fields of a node that may change freely, such as its body.
	ApartFrom []Text
	// MaxLines, in place of Is, is the most lines that may be added and removed in all.
	MaxLines int
	// AtStop keeps the rule from judging work that is half done.
	AtStop bool
}

// A Fate is a set of the things that a change can do to a file, a line or a node.
type Fate uint8

// The fates. The last four can go together.
const (
	Added Fate = 1 << iota
	Removed
	Altered
	Moved
	Renamed
	// Extended goes with Altered, where the new text has a word that the old one lacks.
	Extended
)

// FateNames are in the order of the constants.
var FateNames = []string{"added", "removed", "altered", "moved", "renamed", "extended"}

// Any reports whether the sets overlap.
func (f Fate) Any(of Fate) bool { return f&of != 0 }

// Names spells the set.
func (f Fate) Names() (names []string) {
	for i, name := range FateNames {
		if f.Any(1 << i) {
			names = append(names, name)
		}
	}
	return names
}
