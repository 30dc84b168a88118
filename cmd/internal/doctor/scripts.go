package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/check/script"
	"kelpie/engine/check/script/job"
	"kelpie/engine/finding"
	"kelpie/engine/process"
	"kelpie/rules"
)

// checkPrograms looks for what a rule starts and, if that is a trusted linter, fires its canary.
func (x *Examination) checkPrograms(ctx context.Context, rule *rules.Rule) {
	var missing error
	var jobs []job.Job
	if x.lints(rule) {
		jobs = script.Plan(ctx, x.projectOf[rule].Project, rule)
		missing = job.Missing(jobs)
	}
	for _, run := range rule.Scripts() {
		if run.Linter == "" {
			missing = process.Available(rule.Origin.Root, run)
		}
	}
	switch {
	case missing != nil:
		x.blame(rule, fmt.Errorf("%w; or run `kelpie rule exclude %s`", missing, rule.ID))
	case !x.lints(rule):
	case jobs == nil:
		x.checksNothing(rule)
	case jobs[0].Linter != nil && x.engine.Consent(rule) == nil:
		if _, err := job.Prove(ctx, jobs); errors.Is(err, job.ErrNoFiles) {
			x.checksNothing(rule)
		} else if err != nil {
			x.blame(rule, err)
		} else {
			x.say(OK, "rule %q found the fault that it was shown", rule.ID)
		}
	}
}

// lints reports whether a rule has a program read its files.
func (x *Examination) lints(rule *rules.Rule) bool {
	needs := x.engine.Needs(rule)
	return needs.Cost == check.Program && needs.Reads.Any(check.Text)
}

// checkReach names a rule of the project's own whose globs fit no file.
func (x *Examination) checkReach(rule *rules.Rule, files []string) {
	if !x.lints(rule) && rule.Files != nil && isTheProjects(rule) && !slices.ContainsFunc(files, rule.Covers) {
		x.checksNothing(rule)
	}
}

// checksNothing is a fault only for a linter that the project set up. Other rules may wait for files to come.
func (x *Examination) checksNothing(rule *rules.Rule) {
	status := Note
	if x.lints(rule) && isTheProjects(rule) {
		status = Fault
	}
	x.notice(status, finding.Notice{
		Place: rule.Origin.Place, RuleID: rule.ID,
		Message: "it checks nothing, since no file here is one of its files; see its `files` and `language`",
	})
}

func isTheProjects(rule *rules.Rule) bool {
	return rule.Origin.Scope == rules.ScopeProject || rule.Origin.Scope == rules.ScopeLocal
}
