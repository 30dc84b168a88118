package rules

import "strings"

// Categories is a set of the things that a file can be, other than a product's own hand-written code.
type Categories uint8

// The categories.
const (
	Generated Categories = 1 << iota
	Vendored
	Tests
	Examples
	Scripts
)

// CategoryNames are in the order of the constants.
var CategoryNames = []string{"generated", "vendored", "tests", "examples", "scripts"}

// Names lists the set's members.
func (c Categories) Names() (names []string) {
	for i, name := range CategoryNames {
		if c&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func (c Categories) String() string { return strings.Join(c.Names(), ", ") }
