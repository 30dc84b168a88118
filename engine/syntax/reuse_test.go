package syntax

import (
	"slices"
	"strings"
	"testing"
)

func TestReusedNodesFollowEditsBeforeWithinAndAfterThem(t *testing.T) {
	// The loop's head is mended by moving nodes, among them a branch worth reusing.
	const function = "function f(a) {\n  for (g([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]); a;) {\n" +
		"    h(a, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]);\n  }\n}\n"
	language := must(Named("js"))
	parser, lines := NewParser(language), strings.SplitAfter(strings.Repeat(function, 4), "\n")
	defer parser.Close()
	for step := range 4 * len(lines) {
		edited := slices.Clone(lines)
		if at := step * 7 % len(lines); step%2 == 0 {
			edited = slices.Insert(edited, at, "x(1);\n")
		} else {
			edited[at] = strings.Replace(edited[at], "a;", "a < 2;", 1)
		}
		text := []byte(strings.Join(edited, ""))
		got := must(parser.Parse(text))
		if !slices.Equal(got.nodes, must(Parse(language, text)).nodes) {
			t.Fatalf("step %d gives another tree than a fresh parse of:\n%s", step, text)
		}
		got.Recycle()
	}
	if len(parser.earlier.marks) < 4 {
		t.Errorf("only %d branches are marked for reuse", len(parser.earlier.marks))
	}
}
