package syntax

import "testing"

func TestCodeThatIsNewerThanItsGrammarParses(t *testing.T) {
	for _, c := range []struct{ file, code string }{
		{"a.go", "package a\n\nvar a, b, c, d, e = new(f(x)), new(1), new(\"a\"), new([]int), new(struct{})\n"},
		{"a.go", "package a\n\nfunc f() {\n\tg(new(T{\n\t\tA: 1,\n\t}), new(map[string]int))\n}\n"},
		{"a.ts",
			"interface F {\n  <A>(a: A): A\n  /** Two. */\n  <A>(a: A, b: B): C<A>\n  <\n    A,\n  >(a: A): A\n}\n"},
		{"a.ts", "interface F<in out A, out B = never,\n  in C> {}\n"},
		{"a.tsx", "type F = {\r\n\t(): A\r\n\t<A>(a: A): A\r\n}\r\n"},
	} {
		language := ForFile(c.file, nil)
		parser := NewParser(language)
		defer parser.Close()
		for _, parse := range []func([]byte) (*Tree, error){
			parser.Parse, parser.Parse, func(text []byte) (*Tree, error) { return Parse(language, text) },
		} {
			if tree, err := parse([]byte(c.code)); err != nil || tree.Broken() || string(tree.Text) != c.code {
				t.Errorf("%s\ndoes not parse as it is written: %v", c.code, err)
			}
		}
	}
}
