package script

import (
	"context"
	"fmt"
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/check/script/job"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// markAndRemember marks the present findings and, in a hook, keeps them for the next edit.
func (s *scriptRun) markAndRemember() {
	if s.recalled = s.round.InHook(); s.recalled {
		for _, j := range s.oldJobs(false) {
			past, whole := s.recall(j, s.round.texts(true))
			s.past.add(past)
			s.recalled = s.recalled && whole
		}
	}
	if s.first != nil {
		s.mark(s.findings, s.first.recordOf(s.first.findings, ""))
	} else if s.mark(s.findings, s.past); s.round.InHook() {
		s.rememberAll(s.jobs, s.outcomes, s.findings, false)
	}
}

// rememberAll gives each job that worked the findings in the files that it spoke of.
func (s *scriptRun) rememberAll(jobs []job.Job, outcomes []job.Outcome, findings []finding.Finding, old bool) {
	texts := s.round.texts(old)
	for i, outcome := range outcomes {
		named := map[string]bool{}
		for _, report := range outcome.Reports {
			named[report.Path] = true
		}
		isOthers := func(found finding.Finding) bool { return !named[found.Path()] }
		if outcome.Err == nil {
			s.remember(jobs[i], texts, s.recordOf(slices.DeleteFunc(slices.Clone(findings), isOthers), outcome.Rest))
		}
	}
}

// oldJobs are for the texts before the change. For a run, they take in every file
// that has a finding now, since the file that led the tool to it may not have existed.
func (s *scriptRun) oldJobs(forRun bool) (jobs []job.Job) {
	if s.Script.Linter != "" && readsMore(s.Script) {
		isChanged := func(path string) bool { return s.round.changes[path] != source.Change{} }
		for i, j := range s.jobs { // a home that is clean and unchanged has nothing to excuse
			if len(s.outcomes[i].Reports) > 0 || slices.ContainsFunc(j.Files, isChanged) {
				jobs = append(jobs, j)
			}
		}
		return jobs
	}
	paths := slices.Clone(s.Paths)
	for _, found := range s.findings {
		if forRun && found.File != nil && s.Project.IsFor(s.Rule, found.Path(), found.File.Text) {
			paths = append(paths, found.Path())
		}
	}
	slices.Sort(paths)
	var files []string
	for _, path := range slices.Compact(paths) {
		if change, changed := s.round.changes[path]; !changed || s.Script.Pass == rules.PassNothing {
			files = append(files, path)
		} else if change.Before != nil && fspath.Within(s.Project.Top, change.Before.Path) {
			files = append(files, change.Before.Path)
		}
	}
	jobs = s.plan(files, nil)
	for i := range jobs {
		jobs[i].Diff = nil
	}
	return jobs
}

// runEarlier learns what the script says of the texts before the change: from
// memory if that will do, or else by running it on them.
func (s *scriptRun) runEarlier(ctx context.Context) {
	isNewFile := func(found finding.Finding) bool {
		change, changed := s.round.changes[found.Path()]
		return changed && change.Before == nil
	}
	anyEarlier := slices.ContainsFunc(s.round.Files, func(change source.Change) bool { return change.Before != nil })
	if !anyEarlier && !slices.ContainsFunc(s.findings, not(isNewFile)) || !s.recalled && s.cannotExcuse() {
		return
	}
	if !s.recalled || !s.mayRelyOnMemory() {
		if err := s.runOld(ctx); err != nil && !s.recalled {
			s.past, s.earlier.Gaps = record{}, []delta.Gap{{Rule: s.ID, Failed: true}}
			s.earlier.Notify(finding.CouldNotCheck(s.Rule, fmt.Errorf("on the text before the change, %w", err)))
		}
	}
	stays := map[[2]any]int{}
	for _, found := range s.spared.findings(s) {
		stays[[2]any{found.Path(), found.Mark.Print}]++
	}
	// Output that has no place cannot be told from a broken check, so it is passed
	// on. It holds up a stop only if it changed, though.
	s.earlier.Findings = slices.DeleteFunc(s.past.findings(s), func(found finding.Finding) bool {
		key := [2]any{found.Path(), found.Mark.Print}
		stays[key]--
		return stays[key] >= 0 || found.Unplaced && s.round.At != check.AtStop && s.Script.Linter == ""
	})
}

// mayRelyOnMemory reports whether the last run settles what is new. The tool or
// what git ignores may have changed since, so it cannot blame an untouched line.
func (s *scriptRun) mayRelyOnMemory() bool {
	suspects, excusesEdit := s.suspects(s.past.findings(s))
	switch {
	case s.first != nil:
		return suspects == nil || !s.first.unverified
	case excusesEdit && s.jobs[0].Linter == nil:
		return false // a script of unknown habits may have read the diff, and said nothing of the lines outside it
	}
	return suspects == nil || s.leaveToSecond()
}

func not[T any](test func(T) bool) func(T) bool { return func(item T) bool { return !test(item) } }

// suspects returns the present findings on untouched lines whose like is not among
// others, and whether any of the others is left over to excuse one on an edited line.
func (s *scriptRun) suspects(others []finding.Finding) (suspects []finding.Finding, excusesEdit bool) {
	spare := map[uint32]int{}
	for _, found := range others {
		spare[found.Mark.Print]++
	}
	var edited []uint32
	for _, found := range s.findings {
		if found.Unplaced {
			continue
		} else if s.isEdited(found) {
			edited = append(edited, found.Mark.Print)
		} else if spare[found.Mark.Print]--; spare[found.Mark.Print] < 0 {
			suspects = append(suspects, found)
		}
	}
	return suspects, slices.ContainsFunc(edited, func(mark uint32) bool { return spare[mark] > 0 })
}

// runOld runs the script on the old texts.
func (s *scriptRun) runOld(ctx context.Context) error {
	jobs, texts := s.oldJobs(true), s.round.offDisk(s.round.texts(true))
	outcomes := s.run(ctx, jobs, texts)
	all := job.Merge(outcomes)
	if all.Err != nil {
		return all.Err
	}
	old := s.findingsOf(all, texts)
	s.mark(old, s.past, s.recordOf(s.findings, ""))
	s.past, s.earlier.Gaps = s.recordOf(old, all.Rest), s.gaps(ctx, old, all)
	if slices.ContainsFunc(s.earlier.Gaps, func(gap delta.Gap) bool { return gap.Failed }) {
		return nil
	}
	if s.round.InHook() {
		s.rememberAll(jobs, outcomes, old, true)
	}
	if s.earlier.Gaps != nil {
		s.narrowGaps(ctx, jobs)
	}
	return nil
}
