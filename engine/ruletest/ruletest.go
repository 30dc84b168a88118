// Package ruletest runs rule tests, in ast-grep's format, for every kind of
// rule that the engine can try on a case.
package ruletest

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/rules"
	"kelpie/rules/yamltext"
)

// Options say which tests run and what becomes of snapshots.
type Options struct {
	Wanted          func(rule *rules.Rule) bool // nil for every rule
	SkipSnapshots   bool
	UpdateSnapshots bool
}

// An Outcome is how one rule fared.
type Outcome struct {
	Rule     *rules.Rule
	Cases    int
	Updated  int // snapshots
	Failures []Failure
}

// A Failure is a case on which a rule did the wrong thing.
type Failure struct {
	Case   rules.Case
	Reason string
}

// RunTree verifies the rules and runs the tests for a folder, and for each
// configuration below it. Inherited tests run once, where they were written.
func RunTree(ctx context.Context, e *engine.Engine, dir string, options Options) ([]Outcome, []finding.Notice) {
	var projects []*engine.Project
	var faults finding.Result
	var survey sync.WaitGroup
	survey.Go(func() {
		projects = e.Nested(ctx, dir)
		for _, project := range projects {
			faults.Notify(project.Verify()...)
		}
	})
	outcomes, notices := RunAll(ctx, e, e.Project(dir), options)
	survey.Wait()
	faults.Notify(notices...)
	seen := map[string]bool{}
	for i, project := range projects {
		folders := slices.DeleteFunc(
			slices.Clone(project.Tests),
			func(folder rules.TestFolder) bool { return seen[folder.Path] },
		)
		for _, folder := range folders {
			seen[folder.Path] = true
		}
		if i > 0 {
			more, notices := runFolders(ctx, e, project, folders, options)
			outcomes = append(outcomes, more...)
			faults.Notify(notices...)
		}
	}
	return outcomes, faults.Notices
}

// RunAll runs a project's test folders.
func RunAll(
	ctx context.Context,
	e *engine.Engine,
	project *engine.Project,
	options Options,
) ([]Outcome, []finding.Notice) {
	return runFolders(ctx, e, project, project.Tests, options)
}

func runFolders(ctx context.Context, e *engine.Engine, project *engine.Project, folders []rules.TestFolder,
	options Options,
) ([]Outcome, []finding.Notice) {
	var tests []rules.Test
	var problems finding.Result
	for _, folder := range folders {
		found, faults := project.ReadTests(folder)
		tests = append(tests, found...)
		problems.Notify(faults...)
	}
	outcomes, notices := Run(ctx, e, project, tests, options)
	problems.Notify(notices...)
	return outcomes, problems.Notices
}

// Run runs tests against a project's rules, those that are switched off too.
func Run(
	ctx context.Context,
	e *engine.Engine,
	project *engine.Project,
	tests []rules.Test,
	options Options,
) ([]Outcome, []finding.Notice) {
	var outcomes []Outcome
	var faults finding.Result
	var order []*rules.Rule
	byRule := map[*rules.Rule][]rules.Test{}
	for _, test := range tests {
		rule := ruleFor(project, test.ID.Value)
		switch {
		case rule == nil &&
			!slices.ContainsFunc(project.Problems, func(p rules.Problem) bool { return p.RuleID == test.ID.Value }):
			faults.Notify(
				finding.Notice{
					Place:   test.ID.Place,
					Message: "not tested: " + unknownRule(project, test.ID.Value).Error(),
				},
			)
		case rule != nil && (options.Wanted == nil || options.Wanted(rule)):
			if byRule[rule] == nil {
				order = append(order, rule)
			}
			byRule[rule] = append(byRule[rule], test)
		}
	}
	trials := make([]trial, len(order))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, rule := range order {
		trials[i] = trial{ctx: ctx, engine: e, project: project, options: options, Rule: rule}
		group.Go(func() error {
			trials[i].tests(byRule[rule])
			return nil
		})
	}
	_ = group.Wait() // a trial keeps its own faults
	for i := range trials {
		if trials[i].finished {
			outcomes = append(outcomes, trials[i].Outcome)
		}
		// Excluding a rule is the way out when it cannot run here.
		if trials[i].finished || !isExcluded(project, order[i]) {
			faults.Add(trials[i].faults)
		}
	}
	return outcomes, faults.Notices
}

func isExcluded(project *engine.Project, rule *rules.Rule) bool {
	return slices.ContainsFunc(
		project.Inactive,
		func(off rules.Inactive) bool { return off.Rule == rule && off.ExcludedIn != "" },
	)
}

func ruleFor(project *engine.Project, id string) *rules.Rule {
	if rule := project.Rule(id); rule != nil {
		return rule
	}
	for _, inactive := range slices.Backward(project.Inactive) {
		if inactive.Rule.ID == id {
			return inactive.Rule
		}
	}
	return nil
}

func unknownRule(project *engine.Project, id string) error {
	ids := make([]string, len(project.Rules))
	for i, rule := range project.Rules {
		ids[i] = rule.ID
	}
	return rules.Unknown("rule", id, ids)
}

// A trial is the run of one rule's tests.
type trial struct {
	Outcome
	ctx      context.Context
	engine   *engine.Engine
	project  *engine.Project
	options  Options
	faults   finding.Result
	finished bool // every case could be tried
}

func (t *trial) tests(tests []rules.Test) {
	try := t.engine.Trial(t.project, t.Rule)
	actual := snapshots{}
	var shot []rules.Case
	for _, test := range tests {
		for i, example := range slices.Concat(test.Valid, test.Invalid) {
			result := try(t.ctx, example)
			if t.faults.Notify(result.Notices...); len(result.Notices) > 0 {
				return
			}
			t.Cases++
			switch valid, fired := i < len(test.Valid), len(result.Findings) > 0; {
			case valid && fired:
				t.fail(example, "the case is listed as valid, but the rule fires"+on(&result.Findings[0]))
			case !valid && !fired:
				t.fail(example, "the case is listed as invalid, but the rule does not fire")
			case fired && t.Rule.Kind() == rules.KindStructural:
				actual[yamltext.Exact(example.Value)], shot = snapshotOf(&result.Findings[0]), append(shot, example)
			}
		}
	}
	if len(shot) > 0 && !t.options.SkipSnapshots && tests[0].Snapshots != "" {
		t.compare(SnapshotFile(tests[0].Snapshots, t.Rule.ID), shot, actual)
	}
	t.finished = true
}

func (t *trial) fail(example rules.Case, reason string) {
	t.Failures = append(t.Failures, Failure{example, reason})
}

func on(found *finding.Finding) string {
	if len(found.Text()) == 0 {
		return ""
	}
	return fmt.Sprintf(
		" on `%s`, in line %d of the case",
		finding.Clip(string(found.Text()), 200),
		found.File.LineOf(found.Span.Start)+1,
	)
}
