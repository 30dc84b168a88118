package author

import (
	"slices"
	"strings"
	"testing"
)

func TestCursorFindsItsKeys(t *testing.T) {
	for before, want := range map[string]string{
		"rule:\n  any:\n  - has:\n      ":             "rule any has",
		"rule:\n  any:\n    - kind: a\n    - ":        "rule any",
		"rule:\n  kind: a\n\n# rule:\n":               "",
		"rule: {pattern: 'f({a: 1', has: {\n  kind: ": "rule has kind",
		"rule: {all: [{kind: a}, {not: ":              "rule all not",
		"rule:\n  pattern: f(a[0], {b: 1\n  ":         "rule",
		"note: >\n  a: {\nfix:\n  ":                   "fix",
		"rule: {\n---\n":                              "",
	} {
		if got := locate(before).keys(); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q: got %q, want %q", before, got, want)
		}
	}
}

func FuzzCursor(f *testing.F) {
	f.Add("rule:\n  any:\n    - {kind: \"a\\\"\", has: [b]}\n  note: |\n    text # no\n")
	f.Fuzz(func(t *testing.T, before string) {
		for _, key := range locate(before).keys() {
			if !strings.Contains(strings.ReplaceAll(before, `\"`, "  "), key) && !strings.Contains(before, key) {
				t.Errorf("the key %q is not in the text", key)
			}
		}
	})
}
