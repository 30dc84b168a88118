package task

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kelpie/engine/check"
	"kelpie/engine/command"
	"kelpie/engine/finding"
	"kelpie/rules"
)

// A Checker runs task rules.
type Checker struct{ env *check.Env }

// New returns the checker.
func New(env *check.Env) *Checker { return &Checker{env} }

// Needs leaves receipts to agents: a reviewer runs the check itself.
func (*Checker) Needs(rule *rules.Rule) check.Needs {
	if rule.Task.Plan != "" {
		return check.Needs{Reads: check.Plan, Cost: check.InProcess, Moments: check.AtStop}
	}
	needs := check.Needs{Reads: check.Paths, Cost: check.InProcess, Moments: check.InCheck}
	if rule.Task.Run != nil {
		needs = check.Needs{Reads: check.Paths, Cost: check.Program, Consent: true}
	}
	if !rule.Task.CommandsOnly {
		needs.Moments |= check.AtStop
	}
	if rule.Task.Before != nil {
		needs.Moments |= check.BeforeCall
	}
	return needs
}

// Covers reports whether changing a file would invoke a rule.
func (*Checker) Covers(project *check.Project, path string, wanted check.Filter) bool {
	return slices.ContainsFunc(project.Of(rules.KindTask), func(rule *rules.Rule) bool {
		return wanted(rule) && project.Counts(rule, path) && Triggers(rule, []Change{{Path: path}}) != nil
	})
}

// Verify tries the commands that wait for a rule on their own text.
func (*Checker) Verify(project *check.Project) (notices []finding.Notice) {
	for _, rule := range project.Of(rules.KindTask) {
		notices = append(notices, command.Faults(rule, &rules.Command{Any: rule.Task.Before}, project.Utils)...)
	}
	return notices
}

// Example reads a case as the paths that changed, one a line. A path that
// begins with "deleted " was deleted.
func (*Checker) Example(_ *check.Project, rule *rules.Rule, example rules.Case) check.Subject {
	if rule.Task.Plan != "" {
		return planExample(example)
	}
	var changes []Change
	for line := range strings.Lines(example.Value) {
		if name, deleted := strings.CutPrefix(strings.TrimSpace(line), "deleted "); name != "" {
			changes = append(changes, Change{Path: filepath.Join(rule.Origin.Root, name), Deleted: deleted})
		}
	}
	return check.Subject{Paths: func() []Change { return changes }}
}

// Check judges the rules that the changed paths invoke or, before a call, those that guard one of its programs.
func (c *Checker) Check(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	if subject.Line != nil {
		return c.guard(ctx, subject, on)
	}
	if result.Result = c.checkPlan(subject.Plan, on); subject.Paths == nil || subject.Call != nil {
		return result
	}
	changes, looked := subject.Paths(), map[string]bool{"": true}
	for _, invoked := range c.invoked(changes, on.For(c)) {
		if invoked.Rule.Task.Run != nil {
			result.Result.Add(c.evidence(ctx, subject, invoked, changes, on.Dir))
			continue
		}
		unmet := c.unaccompanied(invoked.Rule, changes)
		// The person may have made the missing change since the last look.
		if repo := invoked.Project.Repo; unmet != nil && subject.Conversation != nil && !looked[repo] {
			subject.Conversation.Look(ctx, repo)
			changes, looked[repo] = subject.Paths(), true
			unmet = c.unaccompanied(invoked.Rule, changes)
		}
		result.Findings = append(result.Findings, slices.DeleteFunc(unmet, func(found finding.Finding) bool {
			return !subject.Has(c.env.ProjectOf(found.Path()), found.Path())
		})...)
	}
	return result
}

// invoked returns the wanted rules that some of the changes make apply.
func (c *Checker) invoked(changes []Change, wanted check.Filter) (invoked []Check) {
	seen := map[*rules.Rule]bool{}
	for _, change := range changes {
		project := c.env.ProjectOf(change.Path)
		for _, rule := range project.Of(rules.KindTask) {
			if !seen[rule] && wanted(rule) && project.Counts(rule, change.Path) &&
				Triggers(rule, []Change{change}) != nil {
				invoked, seen[rule] = append(invoked, Check{Rule: rule, Project: project.Set}), true
			}
		}
	}
	return invoked
}

// unaccompanied judges one rule, which only the files that it is in force for can
// invoke. A nested configuration may replace it, and a nested repository lacks it.
func (c *Checker) unaccompanied(rule *rules.Rule, changes []Change) []finding.Finding {
	changes = slices.Clone(changes)
	for i, change := range changes {
		project := c.env.ProjectOf(change.Path)
		changes[i].Aside = change.Aside || !slices.Contains(project.Rules, rule) || !project.Counts(rule, change.Path)
	}
	return Unaccompanied(rule, changes)
}

// timed bounds git's time, if an agent is waiting.
func timed(ctx context.Context, subject check.Subject, repo string) (context.Context, func()) {
	if subject.Conversation == nil || repo == "" {
		return ctx, func() {}
	}
	return subject.Conversation.Timed(ctx, repo)
}

// evidence asks for a check's receipt, unless the agent has no way to earn one and
// its own changes are not the cause.
func (c *Checker) evidence(
	ctx context.Context, subject check.Subject, of Check, changes []Change, dir string,
) (result finding.Result) {
	if subject.Imaginary {
		return finding.Result{Findings: []finding.Finding{of.Finding(NeverRun, of.Rule.Origin.Root)}}
	}
	ctx, done := timed(ctx, subject, of.Project.Repo)
	defer done()
	standing, err := of.Standing(ctx)
	if err != nil {
		result.Notify(finding.CouldNotCheck(of.Rule, err))
	} else if standing == Passed {
		return result
	} else if err := c.env.Consent(of.Rule); err != nil {
		result.Notify(finding.Untrusted(of.Rule, err))
		result.Findings = of.Tampered(changes)
	} else if err := of.Available(); err != nil {
		result.Notify(finding.CouldNotCheck(of.Rule, err))
	} else {
		result.Findings = append(result.Findings, of.Finding(standing, dir))
	}
	return result
}

// Checks returns the rules that name a command, of a project and of those nested in
// it: all of them, or those with the given ids. An id that the project itself has
// means that rule alone.
func Checks(project *check.Project, nested func() []*check.Project, ids []string) (chosen []Check, _ error) {
	all := sync.OnceValue(func() []Check { return checksOf(nested()...) })
	for _, id := range ids {
		isOther := func(c Check) bool { return c.Rule.ID != id }
		named := slices.DeleteFunc(checksOf(project), isOther)
		if len(named) == 0 {
			named = slices.DeleteFunc(slices.Clone(all()), isOther)
		}
		if len(named) == 0 {
			var known []string
			for _, c := range all() {
				known = append(known, c.Rule.ID)
			}
			return nil, rules.Unknown("check", id, known)
		}
		chosen = append(chosen, named...)
	}
	if len(ids) == 0 {
		chosen = all()
	}
	if chosen == nil {
		return nil, errors.New("no task rule here names a check; give one `task: {run: COMMAND}`")
	}
	return chosen, nil
}

func checksOf(projects ...*check.Project) (checks []Check) {
	for _, project := range projects {
		for _, rule := range project.Of(rules.KindTask) {
			if rule.Task.Run != nil && !slices.ContainsFunc(checks, func(c Check) bool { return c.Rule == rule }) {
				checks = append(checks, Check{Rule: rule, Project: project.Set})
			}
		}
	}
	return checks
}

// RunTrusted is Run for a check that must have the person's consent.
func (c Check) RunTrusted(ctx context.Context, env *check.Env, echo io.Writer) (passed bool, err error) {
	if err = env.Consent(c.Rule); err == nil {
		passed, err = c.Run(ctx, echo)
	}
	if err != nil {
		return false, fmt.Errorf("check %q: %w", c.Rule.ID, err)
	}
	return passed, nil
}
