package names

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// A line of an archive's file can end with a comment that says what is true of
// it: "refers" and the usual name of each longest chain, or "imports" and each
// file or module. A lone dash stands for none.
var expectation = regexp.MustCompile(`(?:#|//) (refers|imports) (.*)$`)

// unpack writes an archive's files into a new folder.
func unpack(t *testing.T, archive *txtar.Archive) string {
	t.Helper()
	root := t.TempDir()
	for _, file := range archive.Files {
		write(t, filepath.Join(root, file.Name), string(file.Data))
	}
	return root
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, r *Resolver, path string, text []byte, spans ...source.Span) *File {
	t.Helper()
	tree, err := syntax.Parse(syntax.ForFile(path, nil), text, spans...)
	if err != nil {
		t.Fatal(err)
	}
	return Open(r, path, tree, spans)
}

// told lists what is said of the nodes that start in a span.
func told(f *File, verb string, span source.Span) (said []string) {
	for n := range syntax.Node(f.Len()) {
		if start := f.start(n); start < span.Start || start >= span.End {
			continue
		}
		if names := f.Refers(n); verb == "refers" && names != nil && f.Refers(f.Longer(n)) == nil {
			said = append(said, strings.Join(names, "|"))
		}
		for _, to := range f.Imports(n) {
			name := to.File
			if name == "" && len(to.Names) > 0 {
				name = to.Names[0]
			}
			name += map[bool]string{true: "(type)"}[to.TypeOnly] + map[bool]string{true: "(later)"}[to.Deferred]
			if verb == "imports" && !slices.Contains(said, name) {
				said = append(said, name)
			}
		}
	}
	return said
}

func eachSource(t *testing.T, visit func(t *testing.T, root string, file *source.File)) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		root := unpack(t, archive)
		for _, file := range archive.Files {
			if language := syntax.ForFile(file.Name, nil); language != nil && Knows(language) {
				t.Run(filepath.Base(name)+"/"+file.Name, func(t *testing.T) {
					visit(t, root, source.New(filepath.Join(root, file.Name), file.Data))
				})
			}
		}
	}
}

func TestArchives(t *testing.T) {
	eachSource(t, func(t *testing.T, root string, file *source.File) {
		f := open(t, NewResolver(root), file.Path, file.Text)
		for number := range file.LineCount() {
			line := file.Line(number)
			if want := expectation.FindStringSubmatch(string(file.Slice(line))); want != nil {
				got := strings.ReplaceAll(strings.Join(told(f, want[1], line), " "), filepath.ToSlash(root)+"/", "")
				if got != strings.TrimPrefix(want[2], "-") {
					t.Errorf("line %d: %s\ngot %s", number+1, file.Slice(line), got)
				}
			}
		}
		if problems := f.Problems(); problems != nil {
			t.Errorf("problems: %v", problems)
		}
	})
}

func TestAnItemAloneMeansTheSame(t *testing.T) {
	eachSource(t, func(t *testing.T, root string, file *source.File) {
		r := NewResolver(root)
		whole := open(t, r, file.Path, file.Text)
		if outline := whole.Language.Outline(file.Text); outline != nil && ReadsParts(whole.Language) {
			for _, item := range outline.Items {
				got, want := told(open(t, r, file.Path, file.Text, item), "refers", item), told(whole, "refers", item)
				if !slices.Equal(got, want) {
					t.Errorf("%s\nalone: %v\nin its file: %v", file.Slice(item), got, want)
				}
			}
		}
	})
}

// The filters that spare a parse must let every use through.
func TestEachUseIsSpelled(t *testing.T) {
	eachSource(t, func(t *testing.T, root string, file *source.File) {
		f, root := open(t, NewResolver(root), file.Path, file.Text), filepath.ToSlash(root)+"/"
		for n := range syntax.Node(f.Len()) {
			for _, name := range f.Refers(n) {
				p := NewPatterns(f.Language, strings.TrimPrefix(name, root))[0]
				spelled := p.Renamed(f.Text) || holdsWord(f.Bytes(n), p.Last())
				if !p.MayBeUsed(file.Path, f.Text) || !spelled || !f.Uses(n, root, []*Pattern{p}) {
					t.Errorf("%s is not found as %s", f.Bytes(n), name)
				}
			}
		}
	})
}

func TestRebinds(t *testing.T) {
	const rest = "\ndef g():\n    return r.get(open)\n"
	for _, c := range []struct {
		old, now string
		want     bool
	}{
		{"import httpx as r", "import requests as r", true},
		{"x = 1", "import requests as r", true},
		{"def open(): pass", "def shut(): pass", true},
		{"x = 1", "from os import *", true},
		{"def f(): pass", "def f():\n    global r\n    import requests as r", true},
		{"import os", "import os, sys", false},
		{"def f(): pass", "def h(r): open = 1", false},
		{"r = 1", "r = 2", false},
	} {
		version := func(item string) *File {
			return open(t, NewResolver("/"), "/a.py", []byte(item+rest), source.Span{End: len(item) + 1})
		}
		old, now := version(c.old), version(c.now)
		if got := now.Bindings().Rebind(old.Bindings(), now.Text, now.parsed[0]); got != c.want {
			t.Errorf("from %q to %q: got %v", c.old, c.now, got)
		}
	}
}

func TestPremisesFollowTheDisk(t *testing.T) {
	root := unpack(t, txtar.Parse([]byte("-- tsconfig.json --\n{}\n-- lib/db.ts --\n")))
	r, path := NewResolver(root), filepath.Join(root, "a.ts")
	for _, step := range []struct {
		file, text string
		holds      bool
	}{
		{"tsconfig.json", `{"compilerOptions": {"paths": {"@/*": ["src/*", "lib/*"]}}}`, false},
		{"other.ts", "", true},
		{"src/db/index.ts", "", false},
		{"src/db/index.ts", "export {}", true},
		{"tsconfig.json", `{"compilerOptions": `, false},
	} {
		f := open(t, r, path, []byte(`import "@/db"`))
		f.Imports(1)
		write(t, filepath.Join(root, step.file), step.text)
		if r = r.Refreshed(); r.Holds(path, f.Premises()) != step.holds {
			t.Errorf("after writing %s, want %v", step.file, step.holds)
		}
	}
}

func FuzzNames(f *testing.F) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	extensions := []string{".py", ".go", ".js", ".ts", ".tsx", ".rs", ".java"}
	for _, name := range archives {
		archive, _ := txtar.ParseFile(name)
		for _, file := range archive.Files {
			if index := slices.Index(extensions, filepath.Ext(file.Name)); index >= 0 {
				f.Add(uint8(index), file.Data)
				f.Add(uint8(index), file.Data[len(file.Data)/3:])
			}
		}
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, language uint8, text []byte) {
		path := filepath.Join(root, "a"+extensions[int(language)%len(extensions)])
		tree, err := syntax.Parse(syntax.ForFile(path, nil), text)
		if err != nil {
			return
		}
		file := Open(NewResolver(root), path, tree, nil)
		told(file, "refers", source.Span{End: len(text)})
		for n := range syntax.Node(tree.Len()) {
			if callee := file.Callee(n); callee != syntax.None && (callee < n || callee >= tree.After(n)) {
				t.Errorf("the callee of %q is outside it", tree.Bytes(n))
			}
		}
	})
}
