package syntax

import (
	"bytes"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"kelpie/engine/source"
	"kelpie/rules/seeded"
)

// describe lists the nodes of a tree that belong to the units in parts, which are nil for all.
func describe(outline *Outline, tree *Tree, parts []source.Span) (nodes []string) {
	parsed := Tree{Parts: parts}
	for n := Root; int(n) < tree.Len(); n++ {
		start := outline.Span(outline.Owner(tree, n)).Start
		if n == Root || parsed.Holds(source.Span{Start: start, End: start + 1}) {
			parent := max(tree.Parent(n), Root)
			nodes = append(
				nodes,
				fmt.Sprint(tree.name(n), tree.Span(n), tree.nodes[n].field, tree.name(parent), tree.Span(parent)),
			)
		}
	}
	return nodes
}

// checkOutline holds the outline of sound text to its tree.
func checkOutline(t rapid.TB, language *Language, text []byte) {
	outline, whole := language.Outline(text), must(Parse(language, text))
	if outline == nil || whole.Faults() > 0 || !utf8.Valid(text) || bytes.Contains(text, []byte{0}) {
		return
	}
	if language.Name == "Go" {
		if _, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution); err != nil {
			return
		}
	}
	for n := Root + 1; int(n) < whole.Len(); n++ {
		at, parent := whole.Span(n), whole.Parent(n)
		if whole.ending(n) == "identifier" && !bytes.Equal(whole.Bytes(n), outline.Code[at.Start:at.End]) {
			t.Fatalf("%q: the name at %d is blanked", text, at.Start)
		}
		own, outer := outline.Owner(whole, n), outline.Owner(whole, parent)
		if own != outer && (outline.Parent(own) != outer ||
			language.RoleOf(whole.Kind(n))&Statement == 0 || language.RoleOf(whole.Kind(parent))&Body == 0) {
			t.Fatalf(
				"%q: the %s at %d is in another unit than its %s",
				text,
				whole.name(n),
				at.Start,
				whole.name(parent),
			)
		}
	}
	for _, every := range []Unit{2, 3, 7} {
		part := outline.Parse(func(u Unit) bool { return u%every == 0 })
		if part == nil {
			continue
		}
		if diff := cmp.Diff(describe(outline, whole, part.Parts), describe(outline, part, nil)); diff != "" {
			t.Fatalf("%q: the parts %v parse differently alone (-whole +alone):\n%s", text, part.Parts, diff)
		}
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

func TestUnitsParseAloneAsTheyDoInPlace(t *testing.T) {
	eachSample(t, func(t *testing.T, language *Language, text []byte) {
		if !language.Outlined() {
			return
		}
		if outline := language.Outline(text); outline == nil || outline.Len() < 3 {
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
		{"go", "package p\n¶var s = `\nfunc f() {}\n`\n¶var a = f()\n¶func g() {\nvar b int\n}\n/*\ntype T int\n*/\n"},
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

// FuzzOutline starts from the samples, and from the files in the folder that KELPIE_FUZZ_SEEDS names, if any.
func FuzzOutline(f *testing.F) {
	names := []string{"py", "go", "js", "ts", "tsx", "java", "rs"}
	for i, name := range names {
		paths := must(filepath.Glob("testdata/sample." + name))
		if folder := os.Getenv("KELPIE_FUZZ_SEEDS"); folder != "" {
			paths = append(paths, must(filepath.Glob(filepath.Join(folder, "*."+name)))...)
		}
		for _, path := range paths {
			f.Add(uint8(i), must(os.ReadFile(path)))
		}
	}
	f.Fuzz(func(t *testing.T, language uint8, text []byte) {
		checkOutline(t, must(Named(names[int(language)%len(names)])), text)
	})
}
