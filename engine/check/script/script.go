// Package script is the kind of rule that has a program check files.
//
// Nothing runs without consent, and no file of the user's is ever swapped for an
// older one: to learn what was there before a change, a script runs in a copy of
// the project. A failure costs only its own rule, and is a notice.
package script

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Checker runs script rules.
type Checker struct {
	env     *check.Env
	outputs sync.Map // by memo.Key; see runOnDisk
}

// New returns the checker.
func New(env *check.Env) *Checker { return &Checker{env: env} }

// Needs follows the rule's options.
func (*Checker) Needs(rule *rules.Rule) check.Needs {
	needs := check.Needs{
		Reads: check.Text, Cost: check.Program, Moments: check.OnFiles, Consent: true, Writes: rule.Script.Rewrites,
	}
	if rule.Script.AtStop {
		needs.Moments &^= check.AfterEdit
	}
	if rule.Script.AgentsOnly {
		needs.Moments &^= check.InCheck | check.InEditor
	}
	return needs
}

// Covers goes by the rule's files and languages.
func (*Checker) Covers(project *check.Project, path string, wanted check.Filter) bool {
	return project.AnyIsFor(rules.KindScript, path, wanted)
}

// Verify finds nothing, since only a run shows whether a script works.
func (*Checker) Verify(*check.Project) []finding.Notice { return nil }

// Example shows the script a case as a new file, which is only ever written in a copy of the project.
func (*Checker) Example(project *check.Project, rule *rules.Rule, example rules.Case) check.Subject {
	return project.Example(rule, example)
}

// A round is one run of the script rules on a subject.
type round struct {
	*Checker
	check.Subject
	check.Occasion
	// changes are by the path that a file has now, or last had. A scan has none,
	// and reads a file only if something is said of it.
	changes map[string]source.Change
}

// Check runs the scripts side by side, after those that rewrite files.
func (c *Checker) Check(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	if !on.Pays(check.Program) {
		return result
	}
	r := &round{Checker: c, Subject: subject, Occasion: on}
	runs := r.plan(&result)
	if runs == nil {
		return result
	}
	result.Rewritten, result.Took = r.runAll(ctx, runs), map[*rules.Rule]time.Duration{}
	for _, run := range runs {
		run.now.findings = slices.DeleteFunc(run.now.findings, run.beside())
		if result.Took[run.Rule] = run.took; run.err != nil {
			result.Notify(finding.CouldNotCheck(run.Rule, run.err))
		}
		if subject.Compare {
			run.remember()
		}
		result.Findings, result.Finish = append(result.Findings, run.now.findings...), append(result.Finish, run.finish)
	}
	result.Earlier = append(result.Earlier, func(wanted check.Filter) (earlier check.Result) {
		runs = slices.DeleteFunc(runs, func(run *scriptRun) bool { return !wanted(run.Rule) })
		inParallel(runs, func(run *scriptRun) { run.earlier = run.runEarlier(ctx) })
		for _, run := range runs {
			earlier.Add(run.earlier)
			result.Took[run.Rule] = run.took
		}
		return earlier
	})
	return result
}

// plan returns the runs that have files and consent.
func (r *round) plan(result *check.Result) (runs []*scriptRun) {
	var slots chan struct{}
	for _, assigned := range r.Assign(r.env, rules.KindScript, r.For(r.Checker)) {
		if slots == nil {
			slots, r.changes = make(chan struct{}, assigned.Project.Settings.Limits.ScriptJobs), r.ByPath()
		}
		assigned.Paths = slices.DeleteFunc(assigned.Paths, func(path string) bool {
			// A script that reads more than the files it is given falls to one shard whole.
			if assigned.Script.Pass > rules.PassEach || assigned.Script.ScansAlone {
				path = assigned.ID
			}
			return !r.Has(assigned.Project, path)
		})
		run := r.newRun(assigned, slots)
		if len(run.job.Files) == 0 || slices.Contains(strings.Split(os.Getenv(runningRules), "\n"), assigned.ID) {
			continue
		} else if err := r.env.Consent(assigned.Rule); err != nil {
			result.Notify(finding.Untrusted(assigned.Rule, err))
		} else {
			runs = append(runs, run)
		}
	}
	return runs
}

// beside picks out findings in files that the round or the rule leaves out,
// which a tool that reads the whole project reports too. What it says of other
// files, such as its own settings, is kept.
func (s *scriptRun) beside() func(finding.Finding) bool {
	asked := map[string]bool{"": true}
	for _, path := range s.Paths {
		asked[path] = true
	}
	return func(found finding.Finding) bool {
		path := found.Path()
		if asked[path] || s.round.Imaginary {
			return !asked[path]
		}
		project := s.round.env.ProjectOf(path)
		return project.Skips(path) || s.Ignores.Match(fspath.Relative(s.Origin.Root, path)) ||
			!s.round.Compare && project.IsFor(s.Rule, path, found.File.Text)
	}
}
