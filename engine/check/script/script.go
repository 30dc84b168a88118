// Package script is the kind of rule that has a program check files.
//
// Nothing runs without consent, and no file of the user's is ever swapped for an
// older one. What was there before a change is remembered from the last run where
// it can be, so that an edit costs one run. A failure costs only its own rule, and
// is a notice.
package script

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"kelpie/engine/check"
	"kelpie/engine/check/script/job"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/linter"
)

// A Checker runs script rules.
type Checker struct {
	env    *check.Env
	firsts sync.Map // by rule, the *scriptRun of the last comparison that a second one may follow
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
	trees   map[string]*tree // by their tops
	slots   chan struct{}
}

// Check runs the scripts side by side, after those that rewrite files.
func (c *Checker) Check(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	if !on.Pays(check.Program) {
		return result
	}
	r := &round{Checker: c, Subject: subject, Occasion: on}
	runs := r.plan(ctx, &result)
	if runs == nil {
		return result
	}
	r.runAll(ctx, runs, &result)
	result.Took = map[*rules.Rule]time.Duration{}
	if r.Compare {
		inParallel(runs, (*scriptRun).markAndRemember)
	}
	for _, run := range runs {
		if r.Also != nil && r.About == nil {
			c.firsts.Store(run.Rule, run)
		}
		if result.Took[run.Rule] = run.took; run.err != nil {
			result.Notify(finding.CouldNotCheck(run.Rule, run.err))
		}
		result.Findings, result.Finish = append(result.Findings, run.findings...), append(result.Finish, run.finish)
	}
	result.Earlier = append(result.Earlier, func(wanted check.Filter) (earlier check.Result) {
		runs = slices.DeleteFunc(runs, func(run *scriptRun) bool { return !wanted(run.Rule) })
		inParallel(runs, func(run *scriptRun) { run.runEarlier(ctx) })
		for _, run := range runs {
			earlier.Add(run.earlier)
			result.Took[run.Rule] = run.took
		}
		return earlier
	})
	if r.At == check.AtStop {
		store.ScriptRuns.Prune(nil)
	}
	return result
}

// plan returns the runs that have files and consent.
func (r *round) plan(ctx context.Context, result *check.Result) (runs []*scriptRun) {
	for _, assigned := range r.Assign(r.env, rules.KindScript, r.For(r.Checker)) {
		if r.slots == nil {
			r.slots = make(chan struct{}, assigned.Project.Settings.Limits.ScriptJobs)
			r.changes, r.trees = r.ByPath(), map[string]*tree{}
		}
		assigned.Paths = slices.DeleteFunc(assigned.Paths, func(path string) bool {
			if readsMore(assigned.Script) { // so it falls to one shard whole
				path = assigned.ID
			}
			return !r.Has(assigned.Project, path)
		})
		if slices.Contains(strings.Split(os.Getenv(runningRules), "\n"), assigned.ID) {
			continue
		} else if run := r.newRun(ctx, assigned); run.jobs == nil {
			continue
		} else if err := r.env.Consent(assigned.Rule); err != nil {
			result.Notify(finding.Untrusted(assigned.Rule, err))
		} else {
			runs = append(runs, run)
		}
	}
	return runs
}

// readsMore reports whether a script looks beyond the files that it is run for.
func readsMore(script *rules.Script) bool {
	return script.Pass > rules.PassEach || script.ScansAlone ||
		script.Linter != "" && linter.Named(script.Linter).Unit != linter.File
}

// Plan returns the jobs in which a rule would check all its files, for trying it out.
func Plan(ctx context.Context, project *check.Project, rule *rules.Rule) []job.Job {
	r := &round{Checker: &Checker{}, Occasion: check.Occasion{At: check.InCheck}, trees: map[string]*tree{}}
	r.slots = make(chan struct{}, project.Settings.Limits.ScriptJobs)
	assigned := &check.Assignment{Rule: rule, Project: project}
	for _, path := range r.treeOf(ctx, project).Files() {
		if project.IsFor(rule, path, nil) {
			assigned.Paths = append(assigned.Paths, path)
		}
	}
	return r.newRun(ctx, assigned).jobs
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
		return project.For(s.Rule).Skips(path) || s.Ignores.Match(fspath.Relative(s.Origin.Root, path)) ||
			project.Omits(s.Rule, path, found.File.Text) ||
			!s.round.Compare && project.IsFor(s.Rule, path, found.File.Text)
	}
}
