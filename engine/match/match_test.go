package match

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/load"
)

// An example is an entry of a file in testdata.
type example struct {
	Name, Language, Code string
	Rule                 map[string]yaml.Node
	Utils                []yaml.Node
	Labels               bool
	Want                 []string
}

func TestExamples(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.yml")
	for _, file := range files {
		var examples []example
		if err := yaml.Unmarshal(must(os.ReadFile(file)), &examples); err != nil {
			t.Fatal(err)
		}
		for _, e := range examples {
			t.Run(filepath.Base(file)+"/"+e.Name, func(t *testing.T) {
				if _, err := syntax.Named(e.Language); err != nil && e.Language == "yaml" {
					t.Skip(err)
				}
				var utils []string
				for _, util := range e.Utils {
					utils = append(utils, string(must(yaml.Marshal(&util))))
				}
				body := make(map[string]*yaml.Node)
				for key := range maps.Keys(e.Rule) {
					body[key] = new(e.Rule[key])
				}
				set := compile(t, e.Language, string(must(yaml.Marshal(body))), utils...)
				if diff := cmp.Diff(e.Want, render(check(set, e.Language, e.Code).Findings, e.Labels)); diff != "" {
					t.Errorf("findings differ (-want +got):\n%s", diff)
				}
			})
		}
	}
}

func TestABrokenRuleIsNamedWithItsPlaceAndMend(t *testing.T) {
	for _, c := range []struct{ rule, want string }{
		{"rule: {kind: call_expresion}",
			`3:14: rule "r": unknown JavaScript kind "call_expresion"; did you mean "call_expression"?`},
		{"rule: {kind: array, has: {field: fuction, kind: number}}",
			`3:34: rule "r": unknown JavaScript field "fuction"; did you mean "function"?`},
		{"rule: {kind: array, follows: {field: body, kind: number}}", "only has and inside take a field"},
		{"rule: {kind: 'array > *'}", `expected a kind at "*"`},
		{"rule: {kind: 'array:first-child'}", "expected :is(), :not()"},
		{"rule: {pattern: 'a; b'}", "is not one piece of JavaScript; write whole code as its context"},
		{"rule: {pattern: ' '}", "holds no code"},
		{"rule: {pattern: $$$A}", "is a list with nothing round it"},
		{"rule: {pattern: 'f('}", "could match any kind of node; add a kind"},
		{"rule: {regex: a}", "could match any kind of node; add a kind"},
		{"rule: {pattern: {context: a, selector: array}}", "holds no array for its selector"},
		{"rule: {pattern: {context: a, strictness: relax}}", `unknown strictness "relax"`},
		{"rule: {kind: array, has: {stopBy: end}}", "the rule tests nothing"},
		{"rule: {kind: array, has: {kind: number, stopby: end}}", `did you mean "stopBy"?`},
		{"rule: {kind: array, nthChild: odd}", `"odd" is not a position`},
		{"rule: {kind: array, regex: '(?=a)'}", "look-around is not supported"},
		{"rule: {matches: a}\nutils: {a: {matches: b}, b: {not: {matches: a}}}", "calls itself on the same node"},
		{"rule: {matches: lst}\nutils: {list: {kind: array}}", `unknown util "lst"; did you mean "list"?`},
		{"rule: {matches: {list: {x: {kind: array}}}}\nutils: {list: {kind: array}}", `unknown argument "x"`},
		{"rule: {pattern: f($A)}\nfix: $B", `4:6: rule "r": unknown metavariable "B"; did you mean "A"?`},
		{"rule: {pattern: f($A)}\nconstraints: {$A: {regex: a}}", `unknown metavariable "$A"; did you mean "A"?`},
		{"rule: {pattern: f($A)}\ntransform: {T: 'substring($T, startChar=1)'}", "$T is made from itself"},
		{"rule: {pattern: f($A)}\ntransform: {T: 'substring(A, startChar=1)'}", "write $A"},
		{"rule: {pattern: f($A)}\ntransform: {T: 'replace($A, replace=a)'}", `replace has no "by"`},
		{"rule: {pattern: f($A)}\ntransform: {T: 'rewrite($A, rewriters=[x])'}", `unknown rewriter "x"`},
	} {
		set, problems := tryCompile("js", c.rule+"\n---\n{id: sound, language: js, rule: {kind: number}}", nil)
		if len(problems) != 1 || !strings.Contains(problems[0].Error(), c.want) {
			t.Errorf("%s\ngave %v, want %s", c.rule, problems, c.want)
		}
		if found := check(set, "js", "1").Findings; len(found) != 1 {
			t.Errorf("%s\ntook the next rule with it", c.rule)
		}
	}
}

func TestABrokenUtilFailsEachOfItsCallers(t *testing.T) {
	utils := loadUtils(t, "id: broken\nlanguage: js\nrule: {kind: aray}").Utils
	_, problems := tryCompile("js", "rule: {matches: broken}\n---\n{id: s, language: js, rule: {matches: broken}}",
		utils)
	if len(problems) != 2 || problems[1].RuleID != "s" || filepath.Base(problems[1].Place.File) != "utils.yml" {
		t.Errorf("got %v, want a problem in utils.yml for each rule", problems)
	}
}

func TestAnArgumentCanBePassedOn(t *testing.T) {
	set := compile(t, "js", "rule: {matches: {outer: {y: {pattern: f($A)}}}}",
		"{id: inner, language: js, arguments: [x], rule: {kind: array, has: {matches: x}}}",
		"{id: outer, language: js, arguments: [y], "+
			"rule: {kind: arguments, has: {matches: {inner: {x: {matches: y}}}}}}")
	got := render(check(set, "js", "g([f(1)]); g([1])").Findings, false)
	if !slices.Equal(got, []string{"([f(1)]) | A=1"}) {
		t.Errorf("got %q", got)
	}
}

func TestAPromptIsTheSameWhereverItsMatchStands(t *testing.T) {
	set := compile(t, "js", "rule: {pattern: f($A)}\nmessage: Drop $A.\nnote: See $HOME/notes.")
	if got := check(set, "js", "    f(x)").Findings[0].Prompt; got != "Drop x.\nSee $HOME/notes." {
		t.Errorf("got %q", got)
	}
}

func TestAFixHasTheLineEndsOfItsFile(t *testing.T) {
	set := compile(t, "js", "rule: {pattern: f($A)}\nfix: \"g(\\n  $A)\"")
	if got := check(set, "js", source.BOM+"f([\r\n1])\r\n").Findings[0].Fixes[0].Text; got != "g(\r\n  [\r\n  1])" {
		t.Errorf("got %q", got)
	}
}

func TestAFileWithoutARulesLiteralsIsNotSelected(t *testing.T) {
	for rule, code := range map[string]string{
		"rule: {pattern: console.log($A)}":                             "console.logs(1); dialog(2)",
		"rule: {pattern: $A == $B}":                                    "a < b",
		"rule: {pattern: eval($A)}":                                    "eval = f(1)",
		"rule: {kind: debugger_statement}":                             "debug()",
		"rule: {pattern: await $A}":                                    "wait(a)",
		"rule: {kind: comment, regex: '(?i)todo|fix ?me'}":             "// fix it",
		"rule: {pattern: $F(), inside: {pattern: test($$$)}}":          "f()",
		"rule: {pattern: $F()}\nconstraints: {F: {regex: ^(run|go)$}}": "f()",
		"rule: {matches: u}\nutils: {u: {any: [{pattern: eval($A)}]}}": "f()",
	} {
		if !compile(t, "js", rule).Select(source.New("", []byte(code)), nil).Empty() {
			t.Errorf("%s\nwas selected for %s", rule, code)
		}
	}
}

func TestEachKeywordBelongsToAKindAndIsAToken(t *testing.T) {
	for _, group := range keywords {
		name := group.languages[strings.LastIndexByte(group.languages, ' ')+1:] // the last has every kind
		language := must(syntax.Named(name))
		var tokens []string
		for kind := range language.KindCount() {
			token := language.KindName(syntax.Kind(kind))
			tokens = append(tokens, token, strings.TrimSuffix(token, "!"))
		}
		for item := range strings.FieldsSeq(group.kinds) {
			kind, _, _ := strings.Cut(item, ":")
			words := strings.FieldsFunc(keyword(name, kind), func(c rune) bool { return c == '|' || c == '&' })
			isOdd := func(word string) bool { return !slices.Contains(tokens, strings.ReplaceAll(word, ":_", ":")) }
			if _, err := language.Kind(kind); err != nil ||
				kind != "comment" && kind != "string" && slices.ContainsFunc(words, isOdd) {
				t.Errorf("%s %s: %v", name, item, err)
			}
		}
	}
}

func TestEmbeddedCodeIsFoundAtItsPlaceInTheHost(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "sgconfig.yml", "ruleDirs: []\nlanguageInjections:\n"+
		"- {hostLanguage: js, rule: {pattern: 'css`$CONTENT`'}, injected: css}\n"+
		"- {hostLanguage: js, rule: {pattern: 'code.$LANG`$CONTENT`'}, injected: [python, ruby]}")
	injections := load.New("").Load(folder).Settings.Injections
	for _, c := range []struct{ host, code, want string }{
		{"html", `<script>a</script><script lang="ts">b</script><script lang=x>c</script><style>d{}</style>`,
			"JavaScript a, TypeScript b, Css d{}"},
		{"js", "css`a{}`; code.py`b`; code.x`c`", "Css a{}, Python b"},
	} {
		host, file := must(syntax.Named(c.host)), source.New("", []byte(c.code))
		embedding, _ := CompileEmbedding(host, injections, nil)
		var got []string
		for _, region := range must(embedding.Regions(file, must(syntax.Parse(host, file.Text)))) {
			tree := must(syntax.Parse(region.Language, file.Text, region.Span))
			got = append(got, fmt.Sprintf("%s %s", region.Language.Name, tree.Bytes(syntax.Root)))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s gave %q, want %s", c.code, got, c.want)
		}
	}
}

func TestMain(m *testing.M) {
	// No test may read the person's own rules.
	_ = os.Setenv("XDG_CONFIG_HOME", filepath.Join(os.TempDir(), "kelpie-no-such-folder"))
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, folder, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// load reads global utils the way that a project does.
func loadUtils(t testing.TB, utils ...string) *rules.Set {
	t.Helper()
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "utils"), 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, folder, "sgconfig.yml", "{ruleDirs: [], utilDirs: [utils]}")
	write(t, folder, "utils/utils.yml", strings.Join(utils, "\n---\n"))
	return load.New("").Load(folder)
}

// tryCompile takes a rule without its id and language.
func tryCompile(language, body string, utils []*rules.Util) (*Set, []rules.Problem) {
	parsed, unread := decode.Rules([]byte("id: r\nlanguage: "+language+"\n"+body), rules.Origin{File: "rule.yml"})
	set, broken := Compile(must(syntax.Named(language)), parsed, utils)
	return set, append(unread, broken...)
}

func compile(t testing.TB, language, body string, utils ...string) *Set {
	t.Helper()
	var loaded []*rules.Util
	if len(utils) > 0 {
		loaded = loadUtils(t, utils...).Utils
	}
	set, problems := tryCompile(language, body, loaded)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return set
}

func check(set *Set, language, code string) finding.Result {
	return checkWith(set, set.Select(source.New("", []byte(code)), nil), language, code)
}

func checkWith(set *Set, selection Selection, language, code string) finding.Result {
	file := source.New("file", []byte(code))
	return set.Find(file, must(syntax.Parse(must(syntax.Named(language)), file.Text)), selection)
}

// render gives each finding's text, metavariables, message, fix and, if asked, labels.
func render(findings []finding.Finding, labels bool) (lines []string) {
	for _, f := range findings {
		var parts []string
		for _, variable := range f.Variables {
			var texts []string
			for _, span := range variable.Spans {
				texts = append(texts, string(f.File.Slice(span)))
			}
			value := variable.Text + strings.Join(texts, " ")
			if variable.Many {
				value = "[" + value + "]"
			}
			parts = append(parts, variable.Name+"="+value)
		}
		slices.Sort(parts)
		if parts = slices.Insert(parts, 0, string(f.Text())); f.Message != "" {
			parts = append(parts, "says "+f.Message)
		}
		if len(f.Fixes) > 0 {
			parts = append(parts, fmt.Sprintf("%s => %s", f.File.Slice(f.Fixes[0].Span), f.Fixes[0].Text))
		}
		for _, label := range f.Labels {
			if style := map[bool]string{true: "primary", false: "secondary"}[label.Primary]; labels {
				parts = append(parts, fmt.Sprintf("%s %s", style, f.File.Slice(label.Span)))
			}
		}
		lines = append(lines, strings.Join(parts, " | "))
	}
	return lines
}
