package fix

import (
	"slices"

	"kelpie/engine/finding"
	"kelpie/engine/source"
)

// maxRounds is the deepest nesting of fixes that is finished at once.
const maxRounds = 16

// ChooseNested plans the fixes of one text, and then those that had to wait because they lay inside another.
// recheck returns the findings of a fixed text. The plan's edits are against the first text.
func ChooseNested(findings []finding.Finding, recheck func(*source.File) []finding.Finding) Plan {
	first := Choose(findings)
	if len(first.Fixes) == 0 {
		return first
	}
	original := findings[0].File
	text, plan, rounds := Apply(original, first.Fixes), first, 1
	for ; rounds < maxRounds; rounds++ {
		waiting := waitingRules(findings, plan)
		if len(waiting) == 0 {
			break
		}
		// A rule that has more left than had to wait fires on its own fix, and would never finish.
		findings = recheck(text)
		left := fixableByRule(findings)
		findings = slices.DeleteFunc(findings, func(found finding.Finding) bool {
			return left[found.Rule.ID] > waiting[found.Rule.ID]
		})
		if plan = Choose(findings); len(plan.Fixes) == 0 {
			break
		}
		text = Apply(text, plan.Fixes)
	}
	if rounds > 1 {
		first.Fixes = nil
		for _, edit := range source.ChangedLines(original.Text, text.Text) {
			span := source.Span{Start: edit.Start, End: edit.End}
			first.Fixes = append(first.Fixes, finding.Fix{Span: span, Text: edit.New})
		}
	}
	return first
}

func fixableByRule(findings []finding.Finding) map[string]int {
	counts := map[string]int{}
	for _, found := range findings {
		if len(found.Fixes) > 0 {
			counts[found.Rule.ID]++
		}
	}
	return counts
}

// waitingRules counts the findings whose fixes a plan leaves out, for each rule that has one which does no harm.
func waitingRules(findings []finding.Finding, plan Plan) map[string]int {
	counts, harmful := fixableByRule(findings), map[string]int{}
	for _, found := range plan.fixed {
		counts[found.Rule.ID]--
	}
	for _, withheld := range plan.Withheld {
		harmful[withheld.Finding.Rule.ID]++
	}
	for id, count := range counts {
		if count <= harmful[id] {
			delete(counts, id)
		}
	}
	return counts
}
