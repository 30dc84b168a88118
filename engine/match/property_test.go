package match

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules/seeded"
)

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "") }

// expression draws JavaScript, some of it broken, from a small vocabulary, so that rules often match.
func expression(t *rapid.T, depth int) string {
	if depth == 0 {
		return pick(t, "a", "log", "dialog", "1", "'TODO'", "`\\nlog`", "é", "1log", "/* ſ */ a")
	}
	form := pick(t, "%s", "log(%s)", "%s.log(%s, %s)", "[%s, %s, %s]", "%s == %s", "await %s", "() => { %s; %s }",
		"f(%s", "!%s", "[ /* c */ ,]")
	var parts []any
	for range strings.Count(form, "%s") {
		parts = append(parts, expression(t, rapid.IntRange(0, depth-1).Draw(t, "")))
	}
	return fmt.Sprintf(form, parts...)
}

func randomMatcher(t *rapid.T, depth int) map[string]any {
	keys := []string{"kind", "pattern", "pattern", "regex", "nthChild", "has", "inside", "follows", "precedes", "not",
		"any", "all"}
	if depth == 0 {
		keys = keys[:4]
	}
	switch key := pick(t, keys...); key {
	case "kind":
		return map[string]any{key: pick(t, "identifier", "array", "call_expression", "await_expression",
			"arrow_function", "program", "comment", "lexical_declaration")}
	case "pattern":
		context := pick(t, "$A", "$$B", "log", "log($A)", "$A.log($$$C)", "[$$$C, a, $$$]", "$A == $B", "await $A",
			"f($$$,)", "!$A", "[]")
		return map[string]any{key: map[string]any{"context": context, "strictness": pick(t, strictnessNames...)}}
	case "regex":
		return map[string]any{key: pick(t, "^log$", `\blog`, "(?i)todo|s ", "a|==", "(dia)?log", "é+", "^.{3}$")}
	case "nthChild":
		return map[string]any{key: map[string]any{"position": pick(t, "1", "2n"), "reverse": pick(t, true, false),
			"ofRule": randomMatcher(t, depth-1)}}
	case "not":
		return map[string]any{key: randomMatcher(t, depth-1)}
	case "any", "all":
		return map[string]any{key: []any{randomMatcher(t, depth-1), randomMatcher(t, depth-1)}}
	default:
		relation := map[string]any{"all": []any{randomMatcher(t, depth-1)},
			"stopBy": pick[any](t, "neighbor", "end", "end", randomMatcher(t, 0))}
		if key == "has" || key == "inside" {
			relation["field"] = pick[any](t, nil, nil, "function", "arguments")
		}
		return map[string]any{key: relation}
	}
}

// randomRules draws many rules at once, because most match nothing.
func randomRules(t *rapid.T) *Set {
	text := "rule: {kind: number}"
	for i := range 40 {
		body := randomMatcher(t, 2)
		rule := map[string]any{"id": fmt.Sprint(i), "language": "js", "rule": map[string]any{
			"kind": "identifier, call_expression, array, binary_expression, await_expression, " +
				"unary_expression, arguments, string" + pick(t, "", ", comment, lexical_declaration"),
			"all": []any{body, randomMatcher(t, 1)}[:pick(t, 1, 1, 2)],
		}}
		if strings.Contains(fmt.Sprint(body), "$A") && pick(t, true, false) {
			rule["constraints"] = map[string]any{"A": randomMatcher(t, 1)}
		}
		text += "\n---\n" + string(must(json.Marshal(rule)))
	}
	set, problems := tryCompile("js", text, nil)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return set
}

func TestTheLiteralFilterChangesNoResult(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		set := randomRules(t)
		for range 5 {
			code := expression(t, 2)
			want := render(checkWith(set, Selection{rules: set.rules}, "js", code).Findings, true)
			if got := render(check(set, "js", code).Findings, true); !slices.Equal(got, want) {
				t.Fatalf("%s\nfiltered %q\nunfiltered %q", code, got, want)
			}
		}
	})
}

func TestTrigramsNeverRuleOutALiteralThatIsThere(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.SliceOf(rapid.Byte()).Draw(t, "text")
		start := rapid.IntRange(0, len(text)).Draw(t, "start")
		if !trigramsOf(text).mayHold(text[start:]) {
			t.Fatal("ruled out")
		}
	})
}

func TestTablesOfAnswersChangeNoResult(t *testing.T) {
	usual := memoAfter
	defer func() { memoAfter = usual }()
	seeded.Check(t, func(t *rapid.T) {
		set, code := randomRules(t), expression(t, 4)+";"+expression(t, 4)
		memoAfter = 1 << 20
		want := render(check(set, "js", code).Findings, true)
		memoAfter = 0
		if got := render(check(set, "js", code).Findings, true); !slices.Equal(got, want) {
			t.Fatalf("%s\nwith tables %q\nwithout %q", code, got, want)
		}
	})
}

// Each of these would take billions of steps if every node were searched from afresh.
func TestLongAndDeepCodeTakesLinearWork(t *testing.T) {
	const size = 100_000
	long, deep := "["+strings.Repeat("1,", size)+"a]", strings.Repeat("[", size)+"1"+strings.Repeat("]", size)
	for _, c := range []struct {
		rule, code string
		want       int
	}{
		{"{kind: number, precedes: {kind: identifier, stopBy: end}}", long, size},
		{"{kind: number, follows: {pattern: $A, kind: identifier, stopBy: end}}", long, 0},
		{"{kind: number, inside: {has: {kind: string}}}", long, 0},
		{"{kind: number, nthChild: {position: 2n, reverse: true, ofRule: {kind: number}}}", long, size / 2},
		{"{pattern: '[$$$, 1, $$$, 1, $$$, 1, $$$, 1, $$$, 2, $$$]'}", long + "2", 0},
		{"{kind: array, has: {kind: number, stopBy: end}}", deep, size},
		{"{kind: array, inside: {kind: object, stopBy: {kind: program}}}", deep, 0},
		{"{kind: array, has: {inside: {kind: object, stopBy: end}, stopBy: end}}", deep, 0},
		{"{pattern: $A == $A}", deep + "==" + deep, 1},
	} {
		result := check(compile(t, "js", "rule: "+c.rule), "js", c.code)
		if len(result.Findings) != c.want || len(result.Notices) > 0 {
			t.Errorf("%s gave %d findings and %v, want %d", c.rule, len(result.Findings), result.Notices, c.want)
		}
	}
}

func TestARuleThatCannotFinishGivesANoticeAndSparesTheOthers(t *testing.T) {
	for rule, code := range map[string]string{
		"rule: {matches: u}\nutils: {u: {kind: array, has: {inside: {matches: u}}}}": "[1]",
		"rule: {kind: array, regex: '\\]\\d'}": strings.Repeat("[", 50_000) + "1" +
			strings.Repeat("]", 50_000),
		"rule: {pattern: f($A)}\ntransform: {T: 'rewrite($A, rewriters=[w])'}\n" +
			"rewriters: [{id: w, rule: {pattern: $N}, transform: {U: 'rewrite($N, rewriters=[w])'}, fix: $U}]": "f(1)",
	} {
		result := check(compile(t, "js", rule+"\n---\n{id: sound, language: js, rule: {kind: number}}"), "js", code)
		if len(result.Findings) != 1 || len(result.Notices) != 1 || result.Notices[0].RuleID != "r" {
			t.Errorf("%s\ngave %d findings and %v", rule, len(result.Findings), result.Notices)
		}
	}
}

// fuzzRule puts fuzzed text into a rule, which must compile or be refused, and then run.
func fuzzRule(f *testing.F, rule string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, language := range []string{"js", "py"} {
			const code = "f(fooBar, [1, 2], 'é')\nif (a): b"
			set, _ := tryCompile(language, fmt.Sprintf(rule, must(json.Marshal(text))), nil)
			unfiltered := checkWith(set, Selection{rules: set.rules}, language, code)
			if len(check(set, language, code).Findings) != len(unfiltered.Findings) {
				t.Error("the literal filter changed the result")
			}
		}
	})
}

func FuzzPattern(f *testing.F) {
	fuzzRule(f, "rule: {pattern: %s}", "f($A, $$$B)", "try: $$$", "[$$A, $_]")
}

func FuzzSelector(f *testing.F) {
	fuzzRule(f, "rule: {kind: %s}",
		"string ~ :is(identifier, comment):not(:has(> string)):nth-child(2n+1 of identifier)")
}

func FuzzTransform(f *testing.F) {
	fuzzRule(f, "rule: {pattern: 'f($A, $$$)'}\nfix: $T\ntransform: {T: %s}",
		"replace($A, replace='(o)\\b', by=$1)", "convert($A, toCase=snakeCase, separatedBy=[dot])",
		"substring($A, endChar=-9)")
}

const (
	benchmarkRules = `rule: {pattern: print($$$A)}
---
{id: b, language: py, message: $F is long,
  rule: {kind: function_definition, has: {field: name, pattern: $F, regex: '^\w{20,}$'}}}
---
{id: c, language: py,
  rule: {kind: return_statement, inside: {kind: finally_clause, stopBy: {kind: function_definition}}}}
---
{id: d, language: py, rule: {pattern: $A == None}, fix: $A is None}`
	benchmarkCode = "def loadUtils(path, default=None):\n    try:\n        print(path)\n" +
		"        return read(path) if default == None else default\n    finally:\n        close(path)\n"
)

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		compile(b, "py", benchmarkRules)
	}
}

func BenchmarkFind(b *testing.B) {
	set, file := compile(b, "py", benchmarkRules), source.New("", []byte(strings.Repeat(benchmarkCode, 500)))
	tree := must(syntax.Parse(must(syntax.Named("py")), file.Text))
	b.SetBytes(int64(len(file.Text)))
	for b.Loop() {
		set.Find(file, tree, set.Select(file, nil))
	}
}
