package task

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/plan"
	"kelpie/rules"
)

var errUnreadPlan = errors.New("the agent changed its to-do list in a way that kelpie cannot follow")

// checkPlan judges an agent's plan by the rules of the folder that it stands in.
func (c *Checker) checkPlan(current *plan.Plan, on check.Occasion) (result finding.Result) {
	if current == nil {
		return result
	}
	project := c.env.Project(on.Dir)
	report := func(rule *rules.Rule, steps []string, fact string) {
		for _, step := range steps {
			result.Findings = append(result.Findings, finding.Finding{
				Rule: rule, Prompt: cmp.Or(rule.Prompt, rule.Note),
				Message: strings.TrimSpace(fmt.Sprintf("%s %q %s.", rule.Message, step, fact)),
			})
		}
	}
	for _, rule := range project.Of(rules.KindTask) {
		if rule.Task.Plan == "" || !on.For(c)(rule) || project.Disabled(on.Dir) {
			continue
		}
		if current.Unread {
			result.Notify(finding.CouldNotCheck(rule, errUnreadPlan))
		}
		if rule.Task.Plan == rules.PlanKept {
			report(rule, current.Dropped, "was dropped undone")
			continue
		}
		report(rule, current.With(plan.Open), "is still open")
		// Of these the agent has said already that it cannot go on, so holding it would gain nothing.
		advice := *rule
		advice.Severity = min(rule.Severity, rules.Warning)
		report(&advice, current.With(plan.Blocked), "is blocked")
	}
	return result
}

// planExample reads a case as the list after each call, with a blank line between two.
func planExample(example rules.Case) check.Subject {
	var current plan.Plan
	for list := range strings.SplitSeq(strings.TrimSpace(example.Value), "\n\n") {
		current.Apply(plan.ParseChecklist(list))
	}
	return check.Subject{Plan: &current}
}
