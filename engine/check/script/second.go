package script

import (
	"bytes"
	"slices"
	"unicode"

	"kelpie/engine/check/script/job"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/source"
)

// A finding that is new in one change is compared a second time, with the start of
// the conversation or the other parent of a merge. Both end in the same texts, so
// the second takes over the first's runs, and looks at other files only as places
// that a finding may have come from.

// follow plans a second comparison.
func (s *scriptRun) follow(first *scriptRun) {
	s.first, s.doubted, s.tree, s.base = first, first.unexcused(), first.tree, first.base
	sources := slices.DeleteFunc(s.Paths, func(path string) bool {
		return s.round.About(path) || !s.lostTheLike(s.round.changes[path])
	})
	s.Paths, s.jobs = slices.Concat(first.Paths, sources), slices.Clone(first.jobs)
	for _, j := range s.jobsFor(sources) {
		if !slices.ContainsFunc(first.jobs, func(done job.Job) bool { return done.Covers(j) }) {
			s.jobs = append(s.jobs, j)
		}
	}
}

// unexcused returns the present findings that have fewer likes in the earlier texts.
func (s *scriptRun) unexcused() []finding.Finding {
	surplus := map[uint32]int{}
	for _, found := range s.findings {
		surplus[found.Mark.Print]++
	}
	for _, found := range s.earlier.Findings {
		surplus[found.Mark.Print]--
	}
	return slices.DeleteFunc(slices.Clone(s.findings), func(found finding.Finding) bool {
		return surplus[found.Mark.Print] <= 0 && !found.Unplaced
	})
}

// lostTheLike reports whether a change took out lines that a doubted finding may be
// the moved or edited self of. It errs towards yes, which only costs a run.
func (s *scriptRun) lostTheLike(change source.Change) bool {
	if change.Before == nil {
		return false
	}
	var after []byte
	if change.After != nil && change.After.Path == change.Before.Path {
		after = change.After.Text
	}
	lost := map[string]bool{}
	for _, edit := range source.ChangedLines(change.Before.Text, after) {
		for _, word := range wordsOf(change.Before.Text[edit.Start:edit.End]) {
			lost[string(word)] = true
		}
	}
	return len(lost) > 0 && slices.ContainsFunc(s.doubted, func(found finding.Finding) bool {
		if found.Unplaced {
			return true
		}
		words := wordsOf(found.File.Slice(found.Mark.Code))
		all := len(words)
		shared := len(slices.DeleteFunc(words, func(word []byte) bool { return !lost[string(word)] }))
		return 2*shared >= all || shared > 0 && found.Path() == change.Path()
	})
}

func wordsOf(text []byte) [][]byte { return bytes.FieldsFunc(text, endsWord) }

func endsWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// cannotExcuse reports whether a second comparison needs no earlier findings: every
// doubted one is in code that the change wrote, and nothing like that code has gone.
func (s *scriptRun) cannotExcuse() bool {
	return len(s.doubted) > 0 && !slices.ContainsFunc(s.doubted, not(s.isEdited)) &&
		!slices.ContainsFunc(s.Paths, func(path string) bool { return s.lostTheLike(s.round.changes[path]) })
}

// isEdited reports whether the change touched a finding's lines.
func (s *scriptRun) isEdited(found finding.Finding) bool {
	change, changed := s.round.changes[found.Path()]
	if !changed || found.Unplaced || change.Before == nil {
		return changed && !found.Unplaced
	}
	if s.untouched[found.Path()] == nil {
		s.untouched[found.Path()] = delta.Untouched(source.Change{Before: change.Before, After: found.File})
	}
	return !s.untouched[found.Path()](found.Span)
}

// leaveToSecond reports whether a second comparison will follow that has to run on its
// earlier texts anyway. That run then does for both.
func (s *scriptRun) leaveToSecond() bool {
	if s.round.Also == nil || s.Script.Rewrites {
		return false
	}
	if others := s.round.Also(); len(others) == 1 && others[0].Steps == nil {
		texts := textsOf(others[0].ByPath(), true)
		s.unverified = slices.ContainsFunc(s.oldJobs(false), func(j job.Job) bool {
			_, whole := s.recall(j, texts)
			return !whole
		})
	}
	return s.unverified
}
