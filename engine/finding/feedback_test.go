package finding

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"kelpie/engine/source"
	"kelpie/rules"
)

func TestFeedbackGivesAFloodAndTheRuleBehindIt(t *testing.T) {
	findings := calls(strings.Repeat("f(1)\n", 901))
	for i := range findings {
		findings[i].Message, findings[i].Prompt = "No calls.", "Inline it."
	}
	findings[900].Rule, findings[900].Prompt = &rules.Rule{ID: "last", Severity: rules.Hint}, "Think again."
	text := Feedback("lead", findings, "/p")
	for _, once := range []string{"error no-call: No calls.", "Do: Inline it.", "and 860 more like this", "hint last",
		"Think again.", "a.py:901:1: f(1)"} {
		if strings.Count(text, once) != 1 {
			t.Errorf("want %q once in:\n%s", once, text)
		}
	}
}

func TestFeedbackStaysWithinItsLimitAndCountsTheRest(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	long := func() string {
		return strings.Repeat("é\x1b\n", random.IntN(1<<random.IntN(13))) + strconv.Itoa(random.IntN(3))
	}
	for range 100 {
		findings := calls(strings.Repeat("f("+strings.Repeat("1", random.IntN(400))+");", 1+random.IntN(300)))
		ruleCount := 1 + random.IntN(1<<random.IntN(8))
		for i := range findings {
			findings[i].Rule = &rules.Rule{ID: fmt.Sprint("rule", random.IntN(ruleCount)), Severity: rules.Error}
			findings[i].Message, findings[i].Prompt = long(), long()
			findings[i].Fixes = []Fix{{Span: findings[i].Span, Text: long()}}
		}
		text := Feedback("lead", findings, "/p")
		told := strings.Count(text, "a.py:1:")
		for _, count := range regexp.MustCompile(`(?:and|Left out:) (\d+) `).FindAllStringSubmatch(text, -1) {
			left, _ := strconv.Atoi(count[1])
			told += left
		}
		if len(text) > MaxFeedback || told != len(findings) || !strings.Contains(text, "a.py:1:") ||
			!utf8.ValidString(text) || strings.Contains(text, "\x1b") {
			t.Fatalf("%d bytes tell of %d of %d findings:\n%s", len(text), told, len(findings), text)
		}
	}
}

var noCall = &rules.Rule{ID: "no-call", Severity: rules.Error, Structural: &rules.Structural{}}

func calls(text string) (found []Finding) {
	file := source.New("/p/a.py", []byte(text))
	for _, at := range regexp.MustCompile(`f\([^)]*\)`).FindAllStringIndex(text, -1) {
		found = append(found, Finding{Rule: noCall, File: file, Span: source.Span{Start: at[0], End: at[1]}})
	}
	return found
}
