package match

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// A shortcut compares what rules find in the parts of a text that are parsed with what they find in all of it.
type shortcut struct {
	*testing.T
	language *syntax.Language
	sets     []*Set // of one rule each, since one rule's needs can hide another's fault
}

// found lists the findings that start in a span.
func (s shortcut) found(set *Set, tree *syntax.Tree, selection Selection, in source.Span, shift int) (all []string) {
	for _, f := range set.Locate(source.New("a", tree.Text), tree, selection).Findings {
		if in.Start <= f.Span.Start && f.Span.Start < in.End {
			all = append(all, fmt.Sprint(f.Span.Start+shift, f.Span.End+shift))
		}
	}
	return all
}

// sound returns nil for text that does not parse, for which no shortcut is taken.
func (s shortcut) sound(text []byte, spans ...source.Span) *syntax.Tree {
	if tree, err := syntax.Parse(s.language, text, spans...); err == nil && !tree.Broken() {
		return tree
	}
	return nil
}

// scan holds the narrowing to the whole parse, for the fixed rules and for some of the text's own names.
func (s shortcut) scan(whole *syntax.Tree, pick int) {
	var names []string
	for n := range syntax.Node(whole.Len()) {
		if name := string(whole.Bytes(n)); s.language.KindName(whole.Kind(n)) == "identifier" && isPlainName(name) {
			names = append(names, name)
		}
	}
	sets := slices.Clone(s.sets)
	for i := 0; i < 3 && len(names) > 0; i++ {
		body := fmt.Sprintf("rule: {kind: identifier, pattern: %q}", names[(pick+i*len(names)/3)%len(names)])
		if set, problems := tryCompile(s.language.Name, body, nil); len(problems) == 0 {
			sets = append(sets, set)
		}
	}
	text, all := whole.Text, source.Span{End: len(whole.Text)}
	for _, set := range sets {
		var got []string
		if selection, spans := set.Narrow(text, set.Select(source.New("", text), nil)); !selection.Empty() {
			part := s.sound(text, spans...)
			if part == nil {
				continue
			}
			got = s.found(set, part, selection, all, 0)
		}
		if want := s.found(set, whole, Selection{rules: set.rules}, all, 0); !slices.Equal(got, want) {
			s.Fatalf("in %q the rule %s finds %v, and in the whole parse %v", text, set.rules[0].Message, got, want)
		}
	}
}

func isPlainName(name string) bool { return strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") == "" }

// hook holds the changed items to having the whole parse's findings, and the others to having those they had.
func (s shortcut) hook(before, after *syntax.Tree) {
	old, now, ok := s.language.Changed(before.Text, after.Text)
	if !ok {
		return
	}
	oldPart, newPart := s.sound(before.Text, old), s.sound(after.Text, now)
	if oldPart == nil || newPart == nil {
		return
	}
	for _, set := range s.sets {
		every := Selection{rules: set.rules}
		if !every.Confined() {
			continue
		}
		in := func(tree *syntax.Tree, start, end, shift int) []string {
			return s.found(set, tree, every, source.Span{Start: start, End: end}, shift)
		}
		for _, pair := range [][2][]string{
			{in(oldPart, 0, len(before.Text), 0), in(before, old.Start, old.End, 0)},
			{in(newPart, 0, len(after.Text), 0), in(after, now.Start, now.End, 0)},
			{in(before, 0, old.Start, 0), in(after, 0, now.Start, 0)},
			{in(before, old.End, len(before.Text), now.End-old.End), in(after, now.End, len(after.Text), 0)},
		} {
			if !slices.Equal(pair[0], pair[1]) {
				s.Fatalf("from %q to %q the rule %s finds %v, and in the whole parse %v",
					before.Text, after.Text, set.rules[0].Message, pair[0], pair[1])
			}
		}
	}
}

// fuzzShortcuts takes its rules and first texts from testdata/shortcuts. The folder
// that KELPIE_FUZZ_SEEDS names, if any, gives more texts: each of its files with the language's extension.
func fuzzShortcuts(f *testing.F, name string) {
	s := shortcut{language: must(syntax.Named(name))}
	rules, texts, _ := strings.Cut(string(must(os.ReadFile("testdata/shortcuts/"+name+".txt"))), "\n\n")
	for rule := range strings.Lines(rules) {
		s.sets = append(s.sets, compile(f, name, fmt.Sprintf("message: %q\nrule: %s", rule, rule)))
	}
	for i, text := range strings.Split(texts, "¶\n") {
		if s.sound([]byte(text)) == nil {
			f.Fatalf("%q does not parse", text)
		}
		f.Add(text, uint16(i), uint8(0), "")
		f.Add(text, uint16(strings.Index(text, "eval")), uint8(4), "other")
		f.Add(source.BOM+strings.ReplaceAll(text, "\n", "\r\n"), uint16(len(text)), uint8(1), "x")
	}
	if folder := os.Getenv("KELPIE_FUZZ_SEEDS"); folder != "" {
		for i, path := range must(filepath.Glob(filepath.Join(folder, "*."+name))) {
			f.Add(string(must(os.ReadFile(path))), uint16(i*97), uint8(0), " ")
		}
	}
	f.Fuzz(func(t *testing.T, text string, at uint16, removed uint8, inserted string) {
		start := int(at) % (len(text) + 1)
		edited := text[:start] + inserted + text[min(start+int(removed), len(text)):]
		if !utf8.ValidString(text) || !utf8.ValidString(edited) || strings.Contains(text+inserted, "\x00") {
			return // no such file is checked
		}
		s := shortcut{t, s.language, s.sets}
		before, after := s.sound([]byte(text)), s.sound([]byte(edited))
		if after != nil {
			s.scan(after, int(at))
		}
		if before != nil && after != nil {
			s.hook(before, after)
		}
	})
}

func FuzzShortcutsInPython(f *testing.F)     { fuzzShortcuts(f, "py") }
func FuzzShortcutsInGo(f *testing.F)         { fuzzShortcuts(f, "go") }
func FuzzShortcutsInJavaScript(f *testing.F) { fuzzShortcuts(f, "js") }
func FuzzShortcutsInTypeScript(f *testing.F) { fuzzShortcuts(f, "ts") }
func FuzzShortcutsInTsx(f *testing.F)        { fuzzShortcuts(f, "tsx") }
