package script

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"kelpie/engine/check/script/job"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// gaps says where the script could not see in the old texts.
func (s *scriptRun) gaps(ctx context.Context, old []finding.Finding, outcome job.Outcome) (gaps []delta.Gap) {
	suspects, _ := s.suspects(old)
	if suspects == nil {
		return nil
	} else if outcome.Blocked && !job.Merge(s.outcomes).Blocked {
		return []delta.Gap{{Rule: s.ID}}
	}
	remaining, objected := map[uint32]bool{}, map[string]bool{}
	works := s.recalled || s.first != nil && s.first.recalled
	for _, found := range s.findings {
		remaining[found.Mark.Print] = true
	}
	for _, found := range old {
		objected[found.Path()] = objected[found.Path()] || !remaining[found.Mark.Print]
		works = works || remaining[found.Mark.Print]
	}
	for _, path := range s.Paths {
		// The tool must have objected to the file too, since a grammar can be wrong.
		change := s.round.changes[path]
		if change.Before == nil || change.After == nil || !objected[change.Before.Path] && !objected[""] ||
			!s.isBroken(change.Before) || s.isBroken(change.After) {
			continue
		}
		// For a tool that reads more than the files it is given, one such error hides all.
		if gaps = append(gaps, delta.Gap{Rule: s.ID, Path: change.Before.Path}); !s.jobs[0].TakesFiles() {
			return []delta.Gap{{Rule: s.ID}}
		}
	}
	// With no sign that the script works in a copy that lacks some files, it is tried there on the present texts.
	if gaps == nil && outcome.Partial && !works && !s.unsaved {
		texts := s.round.texts(false)
		control := s.findingsOf(job.Merge(s.run(ctx, s.jobs, texts)), texts)
		s.mark(control, s.recordOf(s.findings, ""))
		if unseen, _ := s.suspects(control); len(unseen) >= len(suspects) {
			return []delta.Gap{{Rule: s.ID, Failed: true}}
		}
	}
	return gaps
}

func (s *scriptRun) isBroken(file *source.File) bool { return s.damagesOf(file) != nil }

func (s *scriptRun) damagesOf(file *source.File) []syntax.Damage {
	tree := s.Project.Parse(file)
	if tree == nil {
		return nil
	}
	defer tree.Recycle()
	return tree.Damages()
}

// narrowGaps is for a change that mended syntax and did more besides. The script saw nothing
// in the old texts, so it is run on them with the mending alone. What the rest caused is then new.
func (s *scriptRun) narrowGaps(ctx context.Context, jobs []job.Job) {
	texts, unmended := s.round.texts(true), map[string]func(source.Span) bool{}
	var gaps []delta.Gap
	for _, path := range s.Paths {
		change := s.round.changes[path]
		if change.Before == nil || change.After == nil || s.isBroken(change.After) {
			continue
		}
		damages := s.damagesOf(change.Before)
		if damages == nil {
			continue
		}
		mended := withMending(change, damages)
		if s.isBroken(mended) {
			return
		}
		texts[mended.Path] = mended.Text
		unmended[mended.Path] = delta.Untouched(source.Change{Before: change.Before, After: mended})
		for _, damage := range damages {
			gaps = append(gaps, delta.Gap{Rule: s.ID, Path: mended.Path, Span: damage.Item})
		}
	}
	if gaps == nil || maps.EqualFunc(texts, s.round.texts(false), bytes.Equal) {
		return
	}
	outcome := job.Merge(s.run(ctx, jobs, s.round.offDisk(maps.Clone(texts))))
	if outcome.Err != nil || outcome.Blocked {
		return
	}
	old := slices.DeleteFunc(s.findingsOf(outcome, texts), func(found finding.Finding) bool {
		return unmended[found.Path()] != nil && !found.Unplaced && !unmended[found.Path()](found.Span)
	})
	s.mark(old)
	s.past, s.pastTexts, s.earlier.Gaps = s.recordOf(old, outcome.Rest), texts, gaps
}

// withMending returns a file's old text with only the edits to its damaged items.
func withMending(change source.Change, damages []syntax.Damage) *source.File {
	edits := slices.DeleteFunc(source.ChangedLines(change.Before.Text, change.After.Text), func(edit udiff.Edit) bool {
		return !slices.ContainsFunc(damages, func(damage syntax.Damage) bool {
			return edit.Start <= damage.Item.End && damage.Item.Start <= edit.End
		})
	})
	text, _ := udiff.ApplyBytes(change.Before.Text, edits) // they were made for this text
	return source.New(change.Before.Path, text)
}
