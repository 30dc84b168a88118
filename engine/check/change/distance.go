package change

import (
	"bytes"
	"slices"
)

// maxDistance bounds the search, whose time is its square. A greater distance is given as a lower bound.
const maxDistance = 10_000

// distance counts the fewest lines that must be removed and added to turn one text into another.
// The diff library's edits need not be the fewest, and a limit must not be passed by its slack.
func distance(before, after []byte) int {
	ids, sides := map[string]int{}, []uint8(nil)
	number := func(text []byte, side uint8) (lines []int) {
		for line := range bytes.Lines(text) {
			id, known := ids[string(line)]
			if !known {
				id = len(sides)
				ids[string(line)], sides = id, append(sides, 0)
			}
			sides[id] |= side
			lines = append(lines, id)
		}
		return lines
	}
	old, now := number(before, 1), number(after, 2)
	all, onOneSide := len(old)+len(now), func(id int) bool { return sides[id] != 1|2 }
	old, now = slices.DeleteFunc(old, onOneSide), slices.DeleteFunc(now, onOneSide)
	return all - len(old) - len(now) + shortestScript(old, now)
}

// shortestScript is the greedy search of Myers's O(ND) difference algorithm.
func shortestScript(old, now []int) int {
	limit := min(len(old)+len(now), maxDistance)
	furthest := make([]int, 2*limit+3) // how far into old each diagonal has got
	for edits := range limit {
		for diagonal := -edits; diagonal <= edits; diagonal += 2 {
			at := limit + 1 + diagonal
			x := furthest[at+1]
			if diagonal == edits && edits > 0 || diagonal > -edits && furthest[at-1] >= x {
				x = furthest[at-1] + 1
			}
			for x < len(old) && x-diagonal < len(now) && old[x] == now[x-diagonal] {
				x++
			}
			if furthest[at] = x; x >= len(old) && x-diagonal >= len(now) {
				return edits
			}
		}
	}
	return limit
}
