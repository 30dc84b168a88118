package regex

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// Each list of matches is what ast-grep 0.51.3 gives.
func TestExpressionsMeanWhatTheyDoInRust(t *testing.T) {
	texts := []string{"é", "aé", "éa x", "a b", "٣", "αβγ", "-", "]", "a\u00a0", "éx", "ab", "A"}
	for expression, want := range map[string]string{
		`^\w+$`:           "é|aé|٣|αβγ|éx|ab|A",
		`\d`:              "٣",
		`\s`:              "éa x|a b|a\u00a0",
		`\bé`:             "é|éa x|éx",
		`\Bx`:             "éx",
		`(?-u:\w)x`:       "",
		`[^\W\d]{3}`:      "αβγ",
		`[\w&&[^a-z]]`:    "é|aé|éa x|٣|αβγ|éx|A",
		`(?x) a \  b # c`: "a b",
		`[[:alpha:]]{2}`:  "ab",
		`\p{Greek}`:       "αβγ",
		`(?i)\u00c9x`:     "éx",
		`^[]-]$`:          "-|]",
		`^a++b`:           "ab",
		`^(ab|A)$`:        "ab|A",
	} {
		r, err := Compile(expression)
		if err != nil {
			t.Fatal(err)
		}
		got := slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
			ok, _ := r.Match([]byte(text))
			return !ok
		})
		if strings.Join(got, "|") != want {
			t.Errorf("%s matches %q, want %q", expression, got, want)
		}
	}
}

func TestWhatCannotMeanTheSameIsRefusedByName(t *testing.T) {
	for expression, want := range map[string]string{
		`(?<!a)b`: "look-around", `(a)\1`: "backreference", `\<a`: `word boundary \<`, `\b{start}`: `\b{start}`,
		`\p{Emoji}`: "property Emoji", `(?R)$`: `flag "R"`, `f(`: `")" is missing`,
		`a{`: `"}" is missing`, `[a`: `"]" is missing`,
	} {
		if _, err := Compile(expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", expression, err, want)
		}
	}
}

// FuzzMatch holds the shortcuts, the backtracker and the literals to Go's engine.
func FuzzMatch(f *testing.F) {
	f.Add(`(?i)^\s*(todo|fix ?me)\b|[\w--\d]{2,}$`, "  TODO: é")
	f.Add(`(?m)(a|)*\B(?<n>b+?)$`, "aabb\nab")
	f.Fuzz(func(t *testing.T, expression, text string) {
		r, err := Compile(expression)
		if err != nil || !utf8.ValidString(text) || len(expression) > 100 {
			return
		}
		got, _ := r.Match([]byte(text))
		r.ReplaceAll([]byte(text), "$1")
		for _, choices := range r.Requires() {
			if got && !slices.ContainsFunc(choices, func(l Literal) bool {
				return bytes.Contains([]byte(text), []byte(l.Text)) ||
					l.AnyCase && regexp.MustCompile("(?i)"+regexp.QuoteMeta(l.Text)).MatchString(text)
			}) {
				t.Errorf("it matches without any of %v", choices)
			}
		}
		if utf8.RuneCountInString(text) == len(text) {
			tree, _ := syntax.Parse(r.ascii().String(), syntax.Perl)
			program, _ := syntax.Compile(tree.Simplify())
			want := r.ascii().FindStringIndex(text)
			if groups := backtrack(
				program,
				[]byte(text),
			).find(
				0,
			); got != (want != nil) ||
				!slices.Equal(groups[:min(2, len(groups))], want) {
				t.Errorf("got %v and %v, want %v", got, groups, want)
			}
		}
	})
}
