package finding

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kelpie/engine/source"
	"kelpie/rules"
)

var noCall = &rules.Rule{ID: "no-call", Severity: rules.Error, Structural: &rules.Structural{}}

func calls(text string) (found []Finding) {
	file := source.New("/p/a.py", []byte(text))
	for _, at := range regexp.MustCompile(`f\([^)]*\)`).FindAllStringIndex(text, -1) {
		found = append(found, Finding{Rule: noCall, File: file, Span: source.Span{Start: at[0], End: at[1]}})
	}
	return found
}

func newLines(before, after string) (lines []int) {
	for _, found := range Created(calls(before), calls(after)) {
		lines = append(lines, found.File.LineOf(found.Span.Start)+1)
	}
	return lines
}

func TestNew(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		want          []int
	}{
		"moved down":             {"f(1)\n", "import x\nf(1)\n", nil},
		"indented":               {"f(1,  2)\n", "if x:\n\tf(1, 2)\n", nil},
		"line ends changed":      {"f(\n1)\n", source.BOM + "f(\r\n1)\r\n", nil},
		"a later line changed":   {"f(\n1)\n", "f(\n2)\n", nil},
		"the first line changed": {"f(1)\n", "f(2)\n", []int{1}},
		"a copy above":           {"a\nb\nf(1)\nc\n", "f(1)\na\nb\nf(1)\nc\n", []int{1}},
		"a copy below":           {"f(1)\na\n", "f(1)\na\nf(1)\n", []int{3}},
		"a copy beside a move":   {"x = f(1)\n", "y = f(1)\nif a:\n  x = f(1)\n", []int{1}},
		"one swapped for other":  {"f(1)\nf(2)\n", "f(2)\nf(2)\n", []int{1}},
	} {
		if got := newLines(c.before, c.after); !slices.Equal(got, c.want) {
			t.Errorf("%s: new findings on lines %v, want %v", name, got, c.want)
		}
	}
}

func TestAnInsertedCopyIsTheOneBlamed(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		var lines []string
		for i := range 1 + random.IntN(20) {
			lines = append(lines, strings.Repeat("x", i+1)+"\n"+[]string{"f(1)\n", "f(2)\n", "y\n"}[random.IntN(3)]+"z\n")
		}
		at := random.IntN(len(lines) + 1)
		before, after := strings.Join(lines, ""), strings.Join(slices.Insert(lines, at, "f(1)\n"), "")
		if got := newLines(before, after); !slices.Equal(got, []int{3*at + 1}) {
			t.Fatalf("inserted line %d, blamed %v in\n%s", 3*at+1, got, after)
		}
	}
}
