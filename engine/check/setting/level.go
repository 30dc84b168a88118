package setting

import (
	"slices"
	"strconv"
	"strings"
)

// levels are the words with which tools set how strict they are, from least to most.
// A setting that is absent stands between the first two rows, and 1 and 2 are ESLint's.
var levels = []struct {
	level float64
	words string
}{
	{-1, "0 off false no none allow ignore disabled never"},
	{0.5, "hint info information"},
	{1, "warn warning basic"},
	{1.5, "standard recommended"},
	{2, "on true yes error deny strict always"},
	{3, "forbid all"},
}

// levelOf puts a value on that scale, or reads it as a number.
func levelOf(value string) (level float64, isNumber, ok bool) {
	value = strings.ToLower(strings.TrimSuffix(value, "%"))
	number, err := strconv.ParseFloat(value, 64)
	for _, row := range levels {
		if slices.Contains(strings.Fields(row.words), value) {
			return row.level, err == nil, true
		}
	}
	return number, true, err == nil
}
