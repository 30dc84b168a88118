// Package seeded makes a property test give the same answer on every run.
package seeded

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check runs a property on fixed inputs. -rapid.seed and -rapid.checks try others.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // it is a number
	}
	rapid.Check(t, property)
}
