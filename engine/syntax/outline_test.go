package syntax

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kelpie/engine/source"
	"kelpie/rules/seeded"
)

// below lists the nodes under the root that lie within spans.
func below(tree *Tree, spans ...source.Span) (nodes []string) {
	for n := Root + 1; int(n) < tree.Len(); n++ {
		at := tree.Span(n)
		if slices.ContainsFunc(spans, func(s source.Span) bool { return s.Start <= at.Start && at.Start < s.End }) {
			nodes = append(nodes, fmt.Sprint(tree.Kind(n), at, tree.After(n)-n, tree.nodes[n].field))
		}
	}
	return nodes
}

// checkOutline holds the outline of sound text to its tree.
func checkOutline(t rapid.TB, language *Language, text []byte) {
	outline, whole := language.Outline(text), must(Parse(language, text))
	if outline == nil || whole.broken {
		return
	}
	for n := Root + 1; int(n) < whole.Len(); n++ {
		at, kind := whole.Span(n), language.KindName(whole.Kind(n))
		if strings.HasSuffix(kind, "identifier") && !bytes.Equal(whole.Bytes(n), outline.Code[at.Start:at.End]) {
			t.Fatalf("%q: the name at %d is blanked", text, at.Start)
		}
		if whole.Parent(n) == Root && !language.MayBeTopLevel(whole.Kind(n)) {
			t.Fatalf("%q: %s is at the top level", text, kind)
		}
	}
	var halves [2][]source.Span
	for i, item := range outline.Items {
		halves[i%2] = append(halves[i%2], item)
	}
	for _, spans := range halves {
		if part := must(Parse(language, text, outline.WithoutFiller(spans)...)); spans != nil && !part.broken && !slices.Equal(below(part, spans...), below(whole, spans...)) {
			t.Fatalf("%q: the items %v parse differently alone", text, spans)
		}
	}
}

func TestAMethodParsesTheSameWithoutTheOneBefore(t *testing.T) {
	language := must(Named("py"))
	text := []byte("class C:\n  @a\n  def f(): pass\n  @b\n  @c\n  def g():\n    def h(): pass\n  # note\n  def i(): pass\n  x = 1,\nclass D:\n  b\n  def j(): pass\n")
	members := language.Outline(text).Members
	if want := []int{bytes.Index(text, []byte("  @b")), bytes.Index(text, []byte("  def i"))}; !slices.Equal(members, want) {
		t.Fatalf("got %v, want %v", members, want)
	}
	rest := source.Span{Start: members[1], End: len(text)}
	if !slices.Equal(below(must(Parse(language, text, source.Span{End: members[0]}, rest)), rest), below(must(Parse(language, text)), rest)) {
		t.Error("it parses differently")
	}
}

func TestSpreadTablesGiveTheSameTrees(t *testing.T) {
	eachSample(t, func(t *testing.T, language *Language, text []byte) {
		var trees [2]*Tree
		for i := range trees {
			fresh := &Language{Name: language.Name, bundled: language.bundled, module: language.module}
			fresh.grammar().tablesFor(i << 30)
			trees[i] = must(Parse(fresh, text))
		}
		if !slices.Equal(trees[0].nodes, trees[1].nodes) {
			t.Error("the trees differ")
		}
	})
}

func TestItemsParseAloneAsTheyDoInPlace(t *testing.T) {
	eachSample(t, func(t *testing.T, language *Language, text []byte) {
		if !language.Outlined() {
			return
		}
		if outline := language.Outline(text); outline == nil || len(outline.Items) < 2 {
			t.Fatal("the sample has no outline")
		}
		checkOutline(t, language, []byte(source.BOM+strings.ReplaceAll(string(text), "\n", "\r\n")))
		seeded.Check(t, func(t *rapid.T) { checkOutline(t, language, edited(t, edited(t, text))) })
	})
}

func TestAnItemNeverStartsInsideAStatement(t *testing.T) {
	// A ¶ marks each start but the first. Text without one has a single item.
	for _, c := range [][2]string{
		{"py", "@a\n@b\ndef f(): pass\n¶if a: b\nelse: c\n# note\n¶x = (\ny)\n¶z = \\\nw\n¶s = '''\nimport a\n'''\n"},
		{"go", "package p\nvar s = `\nfunc f() {}\n`\nvar a = f()\n¶func g() {\nvar b int\n}\n/*\ntype T int\n*/\n"},
		{"ts", "a = `${{}}\nconst b = 1;\n`;\n¶const r = /[/`]/;\n¶export default\nclass C {}\n@D({})\nclass E {}\n"},
	} {
		text := []byte(strings.ReplaceAll(c[1], "¶", ""))
		var items []string
		for _, item := range must(Named(c[0])).Outline(text).Items {
			items = append(items, string(text[item.Start:item.End]))
		}
		if got := strings.Join(items, "¶"); got != c[1] {
			t.Errorf("got %q\nwant %q", got, c[1])
		}
	}
	for _, text := range []string{"f(", "a]", "'a\n", `f"{a["b]}"`} {
		if must(Named("py")).Outline([]byte(text)) != nil {
			t.Errorf("%q has an outline", text)
		}
	}
}

func FuzzOutline(f *testing.F) {
	names := []string{"py", "go", "js", "ts"}
	for i, name := range names {
		f.Add(uint8(i), must(os.ReadFile("testdata/sample."+name)))
	}
	f.Fuzz(func(t *testing.T, language uint8, text []byte) {
		checkOutline(t, must(Named(names[int(language)%len(names)])), text)
	})
}
