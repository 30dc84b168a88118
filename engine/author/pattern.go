package author

import (
	"slices"
	"strings"

	"kelpie/engine/syntax"
	"kelpie/rules"
)

// CallReading returns a second pattern for code that Go's grammar reads as a
// conversion on its own but as a call inside a function, such as time.Sleep($D).
// Without it, that pattern finds nothing in real files. Other code gives nil.
func CallReading(languages []string, code string) *rules.Pattern {
	golang, _ := syntax.Named("go")
	isGo := func(name string) bool { named, _ := syntax.Named(name); return named == golang }
	if !slices.ContainsFunc(languages, isGo) {
		return nil
	}
	const before, after, call = "func _() { ", " }", "call_expression"
	text := strings.ReplaceAll(strings.TrimSpace(code), "$", string(golang.Sigil))
	isA := func(kind, before, after string) bool {
		tree, err := syntax.Parse(golang, []byte(before+text+after))
		for node := syntax.Root; err == nil && int(node) < tree.Len(); node++ {
			if golang.KindName(tree.Kind(node)) == kind && string(tree.Bytes(node)) == text {
				return true
			}
		}
		return false
	}
	if isA(call, "", "") || !isA(call, before, after) {
		return nil
	}
	return &rules.Pattern{
		Context: rules.Text{Value: before + strings.TrimSpace(code) + after}, Selector: rules.Text{Value: call},
	}
}
