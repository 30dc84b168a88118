package change

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func longestCommon(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, line := range a {
		diagonal := 0
		for j := range b {
			best := max(row[j], row[j+1])
			if line == b[j] {
				best = diagonal + 1
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	return row[len(b)]
}

func TestDistanceIsWhatTheLongestCommonLinesLeave(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := func() []string {
		all := make([]string, random.IntN(40))
		for i := range all {
			all[i] = string(rune('a'+random.IntN(8))) + "\n"
		}
		return all
	}
	for range 2000 {
		a, b := lines(), lines()
		want := len(a) + len(b) - 2*longestCommon(a, b)
		if got := distance([]byte(strings.Join(a, "")), []byte(strings.Join(b, ""))); got != want {
			t.Fatalf("%q to %q: got %d, want %d", a, b, got, want)
		}
	}
}
