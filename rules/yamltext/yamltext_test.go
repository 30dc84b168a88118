package yamltext

import (
	"testing"

	"pgregory.net/rapid"

	"kelpie/rules/seeded"
)

func TestABlockMayStartWithATab(t *testing.T) {
	for text, want := range map[string]string{
		"code: |\n  \tx\n  y\n":                     "\tx\ny\n",
		"code: |- # why\r\n\r\n    \tx\r\n":         "\n\tx",
		"code:\n- |\n  \tx\n":                       "\tx\n",
		"code:\n  - key: |+\n      \tx\n\n":         "\tx\n\n",
		"a: |\n \tx\ncode: |\n  b: |\n    \ty\n":    "b: |\n  \ty\n",
		"a: |\n \tx\ncode: |2\n  \tb: |\n    \ty\n": "\tb: |\n  \ty\n",
	} {
		roots, err := Parse([]byte(text))
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		last := Lookup(roots[0], "code")
		for last.Content != nil {
			last = last.Content[len(last.Content)-1]
		}
		if last.Value != want {
			t.Errorf("%q: read %q, want %q", text, last.Value, want)
		}
	}
}

func TestExactTextReadsBackAsItWas(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := Exact(rapid.StringOf(rapid.SampledFrom([]rune(" \t\n\n\r#:-|'1aé\u0085\u2028"))).Draw(t, "text"))
		written := Encode(map[Exact][]Exact{text: {text}})
		roots, err := Parse(written)
		if err != nil {
			t.Fatalf("%q: %v", written, err)
		}
		if list := Lookup(roots[0], string(text)); list == nil || list.Content[0].Value != string(text) {
			t.Fatalf("%q was written as %q", text, written)
		}
	})
}

func TestAnEscapedSlashIsReadOnlyInDoubleQuotes(t *testing.T) {
	roots, err := Parse([]byte(`["a\/b", "a\\/b", 'a\/b', a\/b]`))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{`a/b`, `a\/b`, `a\/b`, `a\/b`} {
		if got := roots[0].Content[i].Value; got != want {
			t.Errorf("item %d is %q, want %q", i, got, want)
		}
	}
}
