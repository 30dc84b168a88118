package match

import (
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"math/rand/v2"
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

// found describes all of each finding: its bindings, labels and fixes too.
func found(set *Set, tree *syntax.Tree, selection Selection) (all []string) {
	if tree == nil {
		return nil
	}
	for _, f := range set.Find(fileOf(tree), tree, selection).Findings {
		all = append(all, fmt.Sprint(f.Span, f.Variables, f.Labels, f.Fixes))
	}
	return all
}

func fileOf(tree *syntax.Tree) *source.File {
	return source.New("/a"+tree.Language.Extension(), tree.Text)
}

// sound returns nil for text that is not of the language, in which a skipped error may make a difference.
func (s shortcut) sound(text string) *syntax.Tree {
	tree, err := syntax.Parse(s.language, []byte(text))
	if err != nil || tree.Faults() > 0 || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return nil
	}
	if s.language.Name == "Go" {
		if _, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution); err != nil {
			return nil
		}
	}
	return tree
}

// scan holds the literal filter and the narrowing to the whole parse.
func (s shortcut) scan(whole *syntax.Tree) {
	outline := s.language.Outline(whole.Text)
	for _, set := range s.sets {
		tree, selection := whole, set.Select(fileOf(whole), nil)
		if outline != nil {
			if selection, tree = set.Narrow(selection, Narrowing{Outline: outline}); tree == nil && !selection.Empty() {
				continue
			}
		}
		got, want := found(set, tree, selection), found(set, whole, Selection{rules: set.rules})
		if outline != nil && slices.Equal(got, want) {
			got, want = s.inShares(set, outline, want), slices.Sorted(slices.Values(want))
		}
		if !slices.Equal(got, want) {
			s.Fatalf(
				"in %q\nthe rule %s\nfinds %v\nand in the whole parse %v",
				whole.Text,
				set.rules[0].Message,
				got,
				want,
			)
		}
	}
}

// inShares finds in one half of a text and then in the other.
func (s shortcut) inShares(set *Set, outline *syntax.Outline, otherwise []string) (all []string) {
	every := Selection{rules: set.rules, path: "/a" + s.language.Extension()}
	for share, tree := range set.Shares(every, Narrowing{Outline: outline}, len(outline.Text)/2+1) {
		if all = append(all, found(set, tree, share)...); tree == nil {
			all = otherwise
			break
		}
	}
	if len(outline.Text) == 0 {
		all = otherwise
	}
	return slices.Sorted(slices.Values(all))
}

// hook holds what a change bears on to having the whole parse's findings, and the rest to having those it had.
func (s shortcut) hook(before, after *syntax.Tree) {
	old, now := s.language.Compare(before.Text, after.Text, true)
	if now == nil {
		return
	}
	for _, set := range s.sets {
		every := Selection{rules: set.rules, path: fileOf(after).Path}
		if every.ByMeaning() { // package names has the tests of when a change rebinds
			continue
		}
		var rest [2][]string
		for i, whole := range []*syntax.Tree{before, after} {
			change := []*syntax.Change{old, now}[i]
			selection, tree := set.Narrow(every, Narrowing{Outline: change.Outline, Change: change})
			got, want := found(set, tree, selection), found(set, whole, selection)
			if tree != nil && !slices.Equal(got, want) {
				s.Fatalf("in %q at %v\nthe rule %s\nfinds %v\nand in the whole parse %v",
					whole.Text, change.Units, set.rules[0].Message, got, want)
			}
			for _, f := range set.Locate(fileOf(whole), whole, every).Findings {
				if !selection.wants(set.rules[0], whole, syntax.Node(f.Node)) {
					start := f.Span.Start
					if start >= change.Units.End {
						start -= len(whole.Text)
					}
					rest[i] = append(rest[i], fmt.Sprint(start, string(f.Text())))
				}
			}
		}
		if !slices.Equal(rest[0], rest[1]) {
			s.Fatalf("from %q\nto %q\nthe rule %s\nhas %q outside the change, and then %q",
				before.Text, after.Text, set.rules[0].Message, rest[0], rest[1])
		}
	}
}

// An author makes up rules that are likely to match in a tree.
type author struct {
	*rand.Rand
	tree *syntax.Tree
}

type object = map[string]any

func choose[T any](a author, choices ...T) T { return choices[a.IntN(len(choices))] }

// node picks a named node, more often a statement or its like than a token.
func (a author) node(first, end syntax.Node) syntax.Node {
	n := first + syntax.Node(a.IntN(int(end-first)))
	for climbs := a.IntN(3); n != first && a.tree.Parent(n) >= first && (climbs > 0 || !a.tree.IsNamed(n)); climbs-- {
		n = a.tree.Parent(n)
	}
	return n
}

func (a author) kind(n syntax.Node) string { return a.tree.Language.KindName(a.tree.Kind(n)) }

// pattern spells a node, with holes for some of its parts.
func (a author) pattern(n syntax.Node) any {
	text, span := a.tree.Text, a.tree.Span(n)
	var code strings.Builder
	for part := n + 1; part < a.tree.After(n); part++ {
		if at := a.tree.Span(part); a.tree.IsNamed(part) && (a.IntN(3) == 0 || at.End-at.Start > 60) {
			code.WriteString(string(text[span.Start:at.Start]) + choose(a, "$A", "$A", "$B", "$_", "$$$C", "$$$"))
			span.Start, part = at.End, a.tree.After(part)-1
		}
	}
	code.Write(text[span.Start:span.End])
	return choose[any](a, code.String(), code.String(), "$A",
		object{"context": code.String(), "selector": a.kind(n), "strictness": choose(a, strictnessNames...)})
}

func (a author) matcher(n syntax.Node, depth int) object {
	t, other := a.tree, a.node(syntax.Root, syntax.Node(a.tree.Len()))
	switch choice := a.IntN(min(3+depth*9, 12)); choice {
	case 0:
		return object{"kind": a.kind(n)}
	case 1:
		return object{"pattern": a.pattern(n)}
	case 2:
		word := t.Bytes(a.node(n, t.After(n)))
		quoted := strings.Map(func(c rune) rune {
			if c > 'z' || !isWordByte(byte(c)) && !strings.ContainsRune(" :=!,", c) {
				return '.'
			}
			return c
		}, string(word[:min(len(word), 12)]))
		return object{"kind": a.kind(n), "regex": fmt.Sprintf(choose(a, "%s", "^%s$", "(?i)%s", "%s$"), quoted)}
	case 3:
		position := object{"position": choose(a, "1", "2", "2n"), "reverse": a.IntN(2) == 0}
		position["ofRule"] = choose[any](a, nil, a.matcher(n, depth-1))
		return object{"nthChild": position}
	case 4:
		return object{"not": a.matcher(choose(a, n, other), depth-1)}
	case 5, 6:
		return object{choose(a, "any", "all", "all"): []any{a.matcher(n, depth-1), a.matcher(n, depth-1)}}
	}
	key := choose(a, "has", "inside", "precedes", "follows")
	step := map[string]func(syntax.Node) syntax.Node{
		"inside": t.Parent, "precedes": t.Next, "follows": t.Previous,
		"has": func(n syntax.Node) syntax.Node { return n + syntax.Node(a.IntN(int(t.After(n)-n))) },
	}[key]
	for steps := choose(a, 1, 1, 2, 4); steps > 0 && step(n) != syntax.None; steps-- {
		n = step(n)
	}
	relation := object{"all": []any{a.matcher(n, depth-1)}}
	relation["stopBy"] = choose[any](a, "neighbor", "neighbor", "end", "end", a.matcher(other, 0))
	if (key == "has" || key == "inside") && a.IntN(4) == 0 {
		relation["field"] = choose(a, choose(a, t.Language.Fields()...), "body", "name", "alternative")
	}
	return object{key: relation}
}

// rules leaves out those that do not compile.
func (a author) rules(count int) (sets []*Set) {
	for range count {
		n := a.node(syntax.Root, syntax.Node(a.tree.Len()))
		body := a.matcher(n, 1+a.IntN(3))
		rule := object{"rule": object{"kind": a.kind(n), "all": []any{body}}}
		if strings.Contains(fmt.Sprint(body), "$A") && a.IntN(2) == 0 {
			rule["constraints"] = object{"A": a.matcher(a.node(n, a.tree.After(n)), 1)}
		}
		if a.IntN(4) == 0 {
			rule["fix"] = object{"template": "", choose(a, "expandStart", "expandEnd"): a.matcher(n, 0)}
		}
		var text strings.Builder
		for key, value := range rule {
			fmt.Fprintf(&text, "%s: %s\n", key, must(json.Marshal(value)))
		}
		set, problems := tryCompile(a.tree.Language.Name, text.String(), nil)
		if len(problems) == 0 {
			set.rules[0].Message, sets = text.String(), append(sets, set)
		}
	}
	return sets
}

// shuffled copies some lines of a text over others.
func shuffled(text string, random *rand.Rand) string {
	lines := strings.SplitAfter(text, "\n")
	to, from := random.IntN(len(lines)), random.IntN(len(lines))
	copied := lines[from:min(from+random.IntN(3), len(lines))]
	return strings.Join(slices.Concat(lines[:to], copied, lines[min(to+random.IntN(2), len(lines)):]), "")
}

// fuzzShortcuts takes some rules and its first texts from testdata/shortcuts, and makes up more rules. The folder
// that KELPIE_FUZZ_SEEDS names, if any, gives more texts: each of its files with the language's extension.
func fuzzShortcuts(f *testing.F, name string) {
	s := shortcut{language: must(syntax.Named(name))}
	rules, texts, _ := strings.Cut(string(must(os.ReadFile("testdata/shortcuts/"+name+".txt"))), "\n\n")
	for rule := range strings.Lines(rules) {
		rule = strings.ReplaceAll(rule, " ¶ ", "\n")
		s.sets = append(s.sets, compile(f, name, "rule: "+rule))
		s.sets[len(s.sets)-1].rules[0].Message = rule
	}
	for _, text := range strings.Split(texts, "¶\n") {
		if s.sound(text) == nil {
			f.Fatalf("%q does not parse", text)
		}
		for seed := range uint16(8) {
			f.Add(text, seed, uint8(0), "")
		}
		f.Add(text, uint16(strings.Index(text, "eval")), uint8(4), "other")
		f.Add(text, uint16(0), uint8(255), "")
		f.Add(source.BOM+strings.ReplaceAll(text, "\n", "\r\n"), uint16(len(text)), uint8(1), "x")
	}
	if folder := os.Getenv("KELPIE_FUZZ_SEEDS"); folder != "" {
		for i, path := range must(filepath.Glob(filepath.Join(folder, "*."+name))) {
			f.Add(string(must(os.ReadFile(path))), uint16(i*97), uint8(0), "")
		}
	}
	f.Fuzz(func(t *testing.T, text string, at uint16, removed uint8, inserted string) {
		s, start := shortcut{t, s.language, s.sets}, int(at)%(len(text)+1)
		before := s.sound(text)
		if before == nil {
			return
		}
		random := rand.New(rand.NewPCG(uint64(at), uint64(len(text))))
		s.sets = slices.Concat(s.sets, author{random, before}.rules(12))
		s.scan(before)
		after := s.sound(text[:start] + inserted + text[min(start+int(removed), len(text)):])
		for tries := 0; tries < 5 && (after == nil || string(after.Text) == text); tries++ {
			after = s.sound(shuffled(text, random))
		}
		if after != nil {
			s.hook(before, after)
		}
	})
}

func FuzzShortcutsInPython(f *testing.F)     { fuzzShortcuts(f, "py") }
func FuzzShortcutsInGo(f *testing.F)         { fuzzShortcuts(f, "go") }
func FuzzShortcutsInJavaScript(f *testing.F) { fuzzShortcuts(f, "js") }
func FuzzShortcutsInTypeScript(f *testing.F) { fuzzShortcuts(f, "ts") }
func FuzzShortcutsInTsx(f *testing.F)        { fuzzShortcuts(f, "tsx") }
func FuzzShortcutsInJava(f *testing.F)       { fuzzShortcuts(f, "java") }
func FuzzShortcutsInRust(f *testing.F)       { fuzzShortcuts(f, "rs") }

func TestOnlyWhatARuleNeedsIsParsed(t *testing.T) {
	const code = "import a\nclass C:\n  x = 1\n  def f(p):\n    one()\n    two()\n    end\n" +
		"  def g():\n    y = 2\n    if y: log(b)\n    three()\n    end\n"
	for rule, want := range map[string]string{
		"{pattern: log($A)}": "class def if end",
		"{pattern: log($A), inside: {kind: class_definition, stopBy: end}}": "class def if end",
		"{kind: if_statement, follows: {has: {kind: assignment}}}":          "class def y if end",
		"{kind: if_statement, nthChild: 2}":                                 "class def y if three end",
		"{kind: parameters, has: {kind: identifier}}":                       "class def end def end",
		"{kind: function_definition, has: {pattern: two(), stopBy: end}}":   "class def two end def end",

		"{pattern: log($A), inside: {kind: module, has: {pattern: import a}, stopBy: end}}": "import class def if end",
		"{kind: identifier, regex: ^on$}": "",
	} {
		set := compile(t, "py", "rule: "+rule)
		var words []string
		_, tree := set.Narrow(Selection{rules: set.rules}, Narrowing{Outline: set.language.Outline([]byte(code))})
		for i := 0; tree != nil && i < len(tree.Parts); i++ {
			for line := range strings.Lines(code[tree.Parts[i].Start:tree.Parts[i].End]) {
				words = append(words, strings.Fields(strings.ReplaceAll(line, "(", " "))[0])
			}
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%s has these lines parsed: %s", rule, got)
		}
	}
}
