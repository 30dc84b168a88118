package syntax

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"
	sitter "github.com/smacker/go-tree-sitter"
	"pgregory.net/rapid"

	"kelpie/engine/source"
	"kelpie/rules/seeded"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func outline(tree *Tree) string {
	var out strings.Builder
	if tree != nil {
		_ = tree.Print(&out, true, nil)
	}
	return out.String()
}

// eachSample runs a test for each file in testdata.
func eachSample(t *testing.T, test func(t *testing.T, language *Language, text []byte)) {
	for _, path := range must(filepath.Glob("testdata/sample.*")) {
		if filepath.Ext(path) != ".yml" || yamlGrammar != nil {
			t.Run(filepath.Ext(path), func(t *testing.T) { test(t, ForFile(path, nil), must(os.ReadFile(path))) })
		}
	}
}

// edited replaces a few bytes, or some lines, with others from the same text.
func edited(t *rapid.T, text []byte) []byte {
	pieces := bytes.SplitAfter(text, []byte(rapid.SampledFrom([]string{"\n", "\n", " ", ""}).Draw(t, "unit")))
	span := func() (start, end int) {
		start = rapid.IntRange(0, len(pieces)).Draw(t, "start")
		return start, min(len(pieces), start+rapid.IntRange(0, 2).Draw(t, "length"))
	}
	start, end := span()
	from, to := span()
	return bytes.Join(slices.Concat(pieces[:start], pieces[from:to], pieces[end:]), nil)
}

func TestLanguagesGoByNameAliasExtensionAndShebang(t *testing.T) {
	for name, want := range map[string]string{"PYTHON": "Python", "c++": "Cpp", "GoLang": "Go"} {
		if got := must(Named(name)).Name; got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	if _, err := Named(
		"yml",
	); (err == nil) != (yamlGrammar != nil) ||
		err != nil && !strings.Contains(err.Error(), "not in this build") {
		t.Errorf("yml gave %v", err)
	}
	for name, want := range map[string]string{"Dart": "no grammar for Dart", "pyton": `did you mean "Python"?`} {
		if _, err := Named(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", name, err, want)
		}
	}
	for _, c := range [][3]string{
		{"a/b.PY", "", "Python"}, {"Dockerfile.dev", "", "Dockerfile"}, {"x.d.mts", "", "TypeScript"},
		{"run", "#!/usr/bin/env -S A=1 python3.12 -u\r\n", "Python"}, {"run", source.BOM + "#! /bin/sh", "Bash"},
		{"run.txt", "#!/bin/sh", ""}, {".env", "", ""}, {"run", "#!/usr/bin/perl", ""}, {"run", "", ""},
	} {
		if got := ForFile(c[0], []byte(c[1])); (got == nil) != (c[2] == "") || got != nil && got.Name != c[2] {
			t.Errorf("%s with %q is not %q", c[0], c[1], c[2])
		}
	}
}

func TestEveryLanguageParsesItsOwnComment(t *testing.T) {
	for _, language := range Languages() {
		if language.Comment.Open == "" || language.Name == "Markdown" {
			continue
		}
		comment := strings.TrimSpace(language.Comment.Open + " note " + language.Comment.Close)
		tree := must(Parse(language, []byte(comment+"\n")))
		if found := slices.Collect(
			tree.Comments(),
		); len(found) != 1 ||
			string(bytes.TrimSpace(tree.Bytes(found[0]))) != comment {
			t.Errorf("%s:\n%s", language.Name, outline(tree))
		}
	}
}

func TestPrintShowsFieldsKindsPlacesAndText(t *testing.T) {
	var out strings.Builder
	if err := must(Parse(must(Named("py")), []byte("é + 1"))).Print(&out, false, nil); err != nil {
		t.Fatal(err)
	}
	want := `module 1:1-1:6
  expression_statement 1:1-1:6
    binary_operator 1:1-1:6
      left: identifier 1:1-1:2 "é"
      operator: "+" 1:3-1:4
      right: integer 1:5-1:6 "1"
`
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestTreeEqualsTheRuntimesOwnWalk(t *testing.T) {
	eachSample(t, func(t *testing.T, language *Language, text []byte) {
		plain := &Language{loaded: readGrammar(language.grammar().tables)} // with no bridge
		plain.once.Do(func() {})
		for _, text := range [][]byte{text, text[:len(text)*2/3]} {
			var got, want []string
			tree := must(Parse(plain, text))
			for _, n := range tree.nodes {
				got = append(
					got,
					fmt.Sprint(
						plain.loaded.fields[n.field],
						":",
						plain.KindName(n.kind),
						n.start,
						n.end,
						n.flags&isMissing != 0,
					),
				)
			}
			cursor := sitter.NewTreeCursor(
				must(sitter.ParseCtx(t.Context(), text, sitter.NewLanguage(unsafe.Pointer(plain.loaded.tables)))),
			)
			for more := true; more; {
				n := cursor.CurrentNode()
				want = append(
					want,
					fmt.Sprint(cursor.CurrentFieldName(), ":", n.Type(), n.StartByte(), n.EndByte(), n.IsMissing()),
				)
				for more = cursor.GoToFirstChild() || cursor.GoToNextSibling(); !more && cursor.GoToParent(); {
					more = cursor.GoToNextSibling()
				}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		}
	})
}

func TestAnIncrementalParseEqualsAFreshOne(t *testing.T) {
	eachSample(t, func(t *testing.T, language *Language, text []byte) {
		seeded.Check(t, func(t *rapid.T) {
			parser, sound := NewParser(language), bytes.Repeat(text, 3)
			defer parser.Close()
			for next := range 6 {
				version := sound
				if next > 0 {
					version = edited(t, sound)
				}
				want, refusal := Parse(language, version)
				got, err := parser.Parse(version)
				if err != nil && refusal != nil {
					continue
				}
				if err != nil || refusal != nil || !slices.Equal(got.nodes, want.nodes) {
					t.Fatalf("%q: %v, %v\n%s", version, err, refusal, cmp.Diff(outline(want), outline(got)))
				}
				if !want.broken {
					sound = version
				}
			}
		})
	})
}

func TestMendsLeaveAWellFormedTree(t *testing.T) {
	for name, pieces := range map[string][]string{
		"go": {"a", "[a]", "[", "]", ".b", "*", "(", ")", "(a, b)", "()", ",", "/**/", "\n"},
		"kt": {"a", "(a)", "{", "}", "{ a }", ".b", "import a", "package a", "/**/", "\n", ";"},
	} {
		seeded.Check(t, func(t *rapid.T) {
			text := "var x = a" + strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), "")
			tree := must(Parse(must(Named(name)), []byte(text)))
			open := []Node{Root}
			for n := Root + 1; int(n) < tree.Len(); n++ {
				open = slices.DeleteFunc(open, func(outer Node) bool { return tree.After(outer) <= n })
				own, parent := tree.nodes[n], tree.nodes[open[len(open)-1]]
				if own.parent != open[len(open)-1] || own.kind == 0 || own.after <= n || own.after > parent.after ||
					own.start < parent.start ||
					own.end > parent.end {
					t.Fatalf("%q: node %d is %+v, within %+v", text, n, own, parent)
				}
				open = append(open, n)
			}
		})
	}
}

func TestDeepNestingGivesATreeOrAnError(t *testing.T) {
	const depth = 100_000
	brackets := strings.Repeat("[", depth) + strings.Repeat("]", depth)
	for _, c := range []struct {
		language, text string
		refused        bool
	}{
		{"json", brackets, false}, {"py", brackets, false}, {"js", brackets[:depth+1], false},
		{"kt", "a" + strings.Repeat(".f(1){}", depth), false},
		{"go", "var a = b" + strings.Repeat(".f[T]()", depth), false},
		{"md", strings.Repeat("> ", depth), true},
		{"yaml", "a:\n" + strings.Repeat(" ", 200) + "b: 1\n" + strings.Repeat(" ", 200) + "c: 2\n", true},
	} {
		if c.language == "yaml" && yamlGrammar == nil {
			continue
		}
		tree, err := Parse(must(Named(c.language)), []byte(c.text))
		if (err != nil) != c.refused || err == nil && tree.Len() < depth {
			t.Errorf("%s: %v", c.language, err)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for _, path := range []string{"testdata/sample.py", "testdata/sample.js",
		"testdata/sample.ts", "testdata/sample.rs"} {
		language, text := ForFile(path, nil), bytes.Repeat(must(os.ReadFile(path)), 200)
		b.Run(language.Name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				must(Parse(language, text)).Recycle()
			}
		})
		b.Run(language.Name+"/edit", func(b *testing.B) {
			parser := NewParser(language)
			defer parser.Close()
			for i := 0; b.Loop(); i++ {
				must(parser.Parse(slices.Concat(text[:len(text)/2], []byte("a;\n")[:i%2*3], text[len(text)/2:])))
			}
		})
	}
}
