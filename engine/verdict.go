package engine

import (
	"context"
	"fmt"
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/rules"
)

func isOld(found finding.Finding) bool { return found.Verdict.Old() }

// judge gathers what package delta needs for its verdict, and sorts the findings by it.
func (e *Engine) judge(
	ctx context.Context, subject check.Subject, on check.Occasion, kinds []check.Earlier, result *Result,
) {
	if subject.Compare {
		e.compare(ctx, subject, on, kinds, result)
	}
	result.Notify(e.accountsFor(ctx, subject, result.Findings).accept(result.Findings)...)
	if subject.Also != nil && slices.ContainsFunc(result.Findings, e.mayBeInherited) {
		for _, other := range subject.Also() {
			changes := subject.ByPath()
			other.About = func(path string) bool { return changes[path] != source.Change{} }
			e.compareAgain(ctx, other, on, result)
		}
	}
	if subject.Steps != nil {
		e.attributeDiffs(ctx, subject.Steps, on, result)
		var slow []*finding.Finding
		for i, found := range result.Findings {
			if found.Verdict == finding.New && e.readsFiles(found.Rule) && e.Needs(found.Rule).Cost != check.InProcess {
				slow = append(slow, &result.Findings[i])
			}
		}
		delta.Attribute(slow, subject.Steps)
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool {
		if found.Verdict.Old() {
			result.Old = append(result.Old, found)
		} else if found.Verdict == finding.Undecided {
			result.Undecided = append(result.Undecided, found)
		}
		return found.Verdict != finding.New
	})
	if on.At != check.AfterEdit { // the person hears at the stop
		result.Notify(undecided(result.Undecided)...)
	}
}

func (e *Engine) isQuickOnText(rule *rules.Rule) bool {
	needs := e.Needs(rule)
	return needs.Reads.Any(check.Text) && needs.Cost == check.InProcess
}

// firedIn picks the rules that must run again to tell whether some findings are new. It is nil for none.
func (e *Engine) firedIn(findings []finding.Finding, counts func(finding.Finding) bool) check.Filter {
	fired := map[string]bool{}
	for _, found := range findings {
		if counts(found) {
			fired[found.Rule.ID] = true
		}
	}
	if len(fired) == 0 {
		return nil
	}
	return func(rule *rules.Rule) bool { // only all the rules can tell what was unused
		return fired[rule.ID] || fired[suppress.UnusedRule.ID] && e.isQuickOnText(rule)
	}
}

// compare pairs the findings with those in the earlier texts, and those that others made since.
func (e *Engine) compare(
	ctx context.Context, subject check.Subject, on check.Occasion, kinds []check.Earlier, result *Result,
) {
	fired := e.firedIn(result.Findings, func(found finding.Finding) bool {
		return e.Needs(found.Rule).Reads.Any(check.Text)
	})
	if fired == nil {
		return
	}
	var earlier check.Result
	for _, run := range kinds {
		earlier.Add(run(fired))
	}
	on = on.Narrowed(fired)
	e.silence(&earlier, subject, on, func(change source.Change) *source.File { return change.Before })
	result.Notify(earlier.Notices...)
	past := delta.Past{Findings: earlier.Findings, Gaps: earlier.Gaps}
	for _, step := range subject.Steps {
		alone := check.Subject{Files: []source.Change{step.Change}, Compare: true}
		if made := e.Run(ctx, alone, on.Narrowed(e.isQuickOnText)).Findings; step.Own {
			past.Own = append(past.Own, made...)
		} else {
			past.Others = append(past.Others, made...)
		}
	}
	delta.Pair(past, result.Findings, subject.Files)
}

// mayBeInherited leaves out the rules that must not run twice, for their price or for what they write.
func (e *Engine) mayBeInherited(found finding.Finding) bool {
	needs := e.Needs(found.Rule)
	return !found.Verdict.Old() && e.readsFiles(found.Rule) && needs.Cost != check.Model && !needs.Writes
}

// compareAgain calls old what is not new in another change that ends in the same texts.
func (e *Engine) compareAgain(ctx context.Context, other check.Subject, on check.Occasion, result *Result) {
	fired := e.firedIn(result.Findings, e.mayBeInherited)
	if fired == nil {
		return
	}
	again := e.Run(ctx, other, on.Narrowed(fired))
	type place struct {
		rule, path string
		span       source.Span
	}
	placeOf := func(found finding.Finding) place { return place{found.Rule.ID, found.Path(), found.Span} }
	verdicts := map[place]finding.Finding{}
	for _, found := range slices.Concat(again.Old, again.Undecided, again.Findings) {
		verdicts[placeOf(found)] = found
	}
	for i, found := range result.Findings {
		there, seen := verdicts[placeOf(found)]
		unchecked := slices.ContainsFunc(again.Notices, func(notice finding.Notice) bool {
			return notice.RuleID == found.Rule.ID || notice.Place.File == found.Path()
		})
		switch {
		case !e.mayBeInherited(found):
		case there.Verdict.Old():
			result.Findings[i].Verdict, result.Findings[i].Was = there.Verdict, there.Was
		case !seen && !unchecked && ctx.Err() == nil: // it lies in what that change left alone
			result.Findings[i].Verdict = finding.Inherited
		}
	}
}

// undecided gives a notice for each rule that has such findings.
func undecided(findings []finding.Finding) (notices []finding.Notice) {
	counts := map[string]int{}
	for _, found := range findings {
		counts[found.Rule.ID]++
	}
	for _, found := range findings {
		if counts[found.Rule.ID] == 0 {
			continue
		}
		notice := finding.Notice{Cause: rules.Undecided, Place: rules.Place{File: found.Path()}, RuleID: found.Rule.ID}
		if found.File != nil && !found.Unplaced {
			notice.Place.Line = found.File.LineOf(found.Span.Start) + 1
		}
		if notice.Message = "cannot tell whether the finding here is new"; counts[found.Rule.ID] > 1 {
			notice.Message += fmt.Sprintf(", nor for %d more", counts[found.Rule.ID]-1)
		}
		notice.Message += "; `kelpie check` shows what was found"
		notices, counts[found.Rule.ID] = append(notices, notice), 0
	}
	return notices
}
