package syntax

import (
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

// checkDirect holds the direct parser to the runtime, and reports whether it gave a tree.
func checkDirect(t rapid.TB, language *Language, text []byte, spans ...source.Span) bool {
	parser, tables := Parser{language: language, session: openSession()}, language.grammar().tables
	direct := parser.directly(tables, text, spans)
	if parser.hasCrashed() {
		return false
	}
	defer parser.Close()
	if direct == nil {
		return false
	}
	if want := parser.byRuntime(tables, text, nil, spans); want != nil && (want.broken || !slices.Equal(direct.nodes, want.nodes)) {
		t.Fatalf("%s parses %q in %v otherwise (-runtime +direct):\n%s", language.Name, text, spans, cmp.Diff(outline(want), outline(direct)))
	}
	return true
}

func TestTheDirectParserGivesTheRuntimesTrees(t *testing.T) {
	eachSample(t, func(t *testing.T, language *Language, text []byte) {
		if !checkDirect(t, language, text) && !must(Parse(language, text)).broken {
			t.Error("it gives up on the sample")
		}
		checkDirect(t, language, []byte(source.BOM+strings.ReplaceAll(string(text), "\n", "\r\n")))
		seeded.Check(t, func(t *rapid.T) { checkDirect(t, language, edited(t, text)) })
	})
}

// Each of these has two parses, most of them of one precedence.
func TestTheDirectParserBreaksTiesAsTheRuntimeDoes(t *testing.T) {
	for name, texts := range map[string][]string{
		"py":  {"f(*a)", "f(*g())", "f(a, *g(b))", "f(*a.b, c)", "f(a, *b.c[:2])", "[*a[:1] + b]", "a, b = b, a"},
		"ts":  {"++a < b;", "const f = <T>(a: T) => a;", "!f<T>(a);", "new A.B<C>(d ? 1 : 0);"},
		"tsx": {"!a.b<C>(d);"},
		"go":  {"package p\nfunc f(a, b, c, d, e, f, g, h, i int)\nvar _ = a.B[*C](d)\n", "var _ = a[b.C]()"},
	} {
		for _, text := range texts {
			if !checkDirect(t, must(Named(name)), []byte(text)) {
				t.Errorf("it gives up on %q", text)
			}
		}
	}
}

// FuzzDirectParser parses a text with a gap cut out of it. The folder that
// KELPIE_FUZZ_SEEDS names, if any, gives more texts to start from.
func FuzzDirectParser(f *testing.F) {
	all, paths := Languages(), must(filepath.Glob("testdata/sample.*"))
	if folder := os.Getenv("KELPIE_FUZZ_SEEDS"); folder != "" {
		paths = append(paths, must(filepath.Glob(filepath.Join(folder, "*")))...)
	}
	for i, path := range paths {
		if language := slices.Index(all, ForFile(path, nil)); language >= 0 {
			f.Add(uint8(language), must(os.ReadFile(path)), uint16(i), uint8(0))
		}
	}
	f.Fuzz(func(t *testing.T, language uint8, text []byte, at uint16, gap uint8) {
		var spans []source.Span
		if start := int(at); gap > 0 && start+int(gap) < len(text) && utf8.Valid(text) {
			spans = []source.Span{{End: start}, {Start: start + int(gap), End: len(text)}}
			if start == 0 {
				spans = spans[1:]
			}
		}
		checkDirect(t, all[int(language)%len(all)], text, spans...)
	})
}
