package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kelpie/rules/seeded"
)

func describe(p Plan) string {
	return fmt.Sprintf("open %v done %v dropped %v", p.With(Open), p.With(Done), p.Dropped)
}

func TestWholeListsAreFollowedByTheirWords(t *testing.T) {
	for lists, want := range map[string]string{
		"[ ] a,[ ] b;[x] a,[ ] b":                        "open [b] done [a] dropped []",
		"[ ] a,[ ] b;[x] a":                              "open [] done [a] dropped [b]",
		"[x] a;[ ] b":                                    "open [b] done [] dropped []",
		"[ ] a;":                                         "open [] done [] dropped [a]",
		"[blocked] a;":                                   "open [] done [] dropped [a]",
		"[ ] a;[cancelled] a;[cancelled] a":              "open [] done [] dropped [a]",
		"[ ] a,[ ] b;[ ] a;[ ] a,[ ] B":                  "open [a B] done [] dropped []",
		"[ ] Write the tests;[x] Write tests for it":     "open [] done [Write tests for it] dropped []",
		"[ ] Write the tests;[ ] Write the docs":         "open [Write the docs] done [] dropped [Write the tests]",
		"[ ] Fix lint,[ ] Fix lint here;[x] Fix lint":    "open [] done [Fix lint] dropped [Fix lint here]",
		"[ ] 编写测试;[x] 编写单元测试":                            "open [] done [编写单元测试] dropped []",
		"1. [in_progress] a,2. [nearly done] b,2 things": "open [a b 2 things] done [] dropped []",
	} {
		var p Plan
		for list := range strings.SplitSeq(lists, ";") {
			p.Apply(ParseChecklist(strings.ReplaceAll(list, ",", "\r\n")))
		}
		if got := describe(p); got != want {
			t.Errorf("%s: got %s, want %s", lists, got, want)
		}
	}
}

func TestSingleStepsAreFollowedByTheirIDs(t *testing.T) {
	var p Plan
	for _, test := range []struct {
		change Step
		want   string
	}{
		{Step{ID: "1", Text: "a"}, "open [a] done [] dropped []"},
		{Step{ID: "2", Text: "b"}, "open [a b] done [] dropped []"},
		{Step{ID: "9", Status: Open}, "open [a b] done [] dropped []"},
		{Step{ID: "1", Text: "c"}, "open [c b] done [] dropped []"},
		{Step{ID: "2", Status: Dropped}, "open [c] done [] dropped [b]"},
		{Step{Status: Done}, "open [] done [c] dropped [b]"},
	} {
		if p.Apply(Update{Steps: []Step{test.change}}); describe(p) != test.want {
			t.Errorf("after %v: got %s, want %s", test.change, describe(p), test.want)
		}
	}
	p.EndTurn()
	if p.Apply(Update{Steps: []Step{{ID: "3", Text: "d"}}}); describe(p) != "open [d] done [] dropped []" {
		t.Errorf("the next piece of work began with %s", describe(p))
	}
	if p.Apply(Update{Unread: true}); p.Steps != nil || !p.Unread {
		t.Errorf("a plan that could not be followed is still %s", describe(p))
	}
}

func TestNoStepVanishesUnlessTheAgentMarkedItDone(t *testing.T) {
	texts := rapid.SampledFrom([]string{"route", "tests", "docs", "lint"})
	statuses := rapid.SampledFrom([]Status{Open, Blocked, Done, Dropped})
	seeded.Check(t, func(t *rapid.T) {
		var p Plan
		owed, marked := map[string]bool{}, map[string]bool{}
		for range rapid.IntRange(1, 8).Draw(t, "calls") {
			update := Update{Whole: rapid.Bool().Draw(t, "whole")}
			for _, text := range rapid.SliceOfNDistinct(texts, 0, 4, rapid.ID).Draw(t, "steps") {
				step := Step{ID: text, Text: text, Status: statuses.Draw(t, "status")}
				if update.Steps = append(update.Steps, step); step.Status != Dropped {
					owed[text], marked[text] = step.Status != Done, step.Status == Done
				}
			}
			p.Apply(update)
		}
		shown := slices.Concat(p.With(Open), p.With(Blocked), p.Dropped)
		for text, undone := range owed {
			if slices.Contains(shown, text) != undone || slices.Contains(p.With(Done), text) && !marked[text] {
				t.Fatalf("%s: %s", text, describe(p))
			}
		}
	})
}
