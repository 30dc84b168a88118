package script

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"kelpie/engine/check"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/memo"
	runner "kelpie/engine/script"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// runEarlier returns what the script says of the texts before the change: from
// memory if that will do, or else from a copy of the project that has them.
func (s *scriptRun) runEarlier(ctx context.Context) (earlier check.Result) {
	isNewFile := func(found finding.Finding) bool {
		change, changed := s.round.changes[found.Path()]
		return changed && change.Before == nil
	}
	anyEarlier := slices.ContainsFunc(s.round.Files, func(change source.Change) bool { return change.Before != nil })
	if !anyEarlier && !slices.ContainsFunc(s.now.findings, not(isNewFile)) {
		return earlier
	}
	past, recalled := s.past, s.recalled
	// Other files or the tool may have changed since, so memory cannot blame an untouched line.
	if !recalled || s.suspects(past.findings(s)) != nil {
		old, err := s.runOld(ctx)
		if err == nil {
			if past = recordOf(old); s.round.InHook() {
				memo.Put(s.memoKey(true), past)
			}
			if earlier.Gaps = s.gaps(ctx, old.findings); earlier.Gaps != nil {
				past.Rest = nil // it was about something else
			}
		} else if !recalled {
			earlier.Gaps = []delta.Gap{{Rule: s.ID, Failed: true}}
			earlier.Notify(finding.CouldNotCheck(s.Rule, fmt.Errorf("on the text before the change, %w", err)))
		}
	}
	// Output that has no place cannot be told from a broken check, so it is passed
	// on. It holds up a stop only if it changed, though.
	s.past, earlier.Findings = past, slices.DeleteFunc(past.findings(s), func(found finding.Finding) bool {
		return found.Unplaced && s.round.At != check.AtStop
	})
	return earlier
}

func not[T any](test func(T) bool) func(T) bool { return func(item T) bool { return !test(item) } }

// suspects returns the present findings on untouched lines whose like is not among others.
func (s *scriptRun) suspects(others []finding.Finding) (suspects []finding.Finding) {
	spare, untouched := map[uint32]int{}, map[string]func(source.Span) bool{}
	for _, found := range others {
		spare[found.Mark.Print]++
	}
	for _, found := range s.now.findings {
		change, changed := s.round.changes[found.Path()]
		if spare[found.Mark.Print]--; spare[found.Mark.Print] >= 0 || found.Unplaced || changed && change.Before == nil {
			continue
		}
		if changed && untouched[found.Path()] == nil {
			untouched[found.Path()] = delta.Untouched(source.Change{Before: change.Before, After: found.File})
		}
		if !changed || untouched[found.Path()](found.Span) {
			suspects = append(suspects, found)
		}
	}
	return suspects
}

// gaps says where the script could not see in the old texts.
func (s *scriptRun) gaps(ctx context.Context, old []finding.Finding) (gaps []delta.Gap) {
	suspects := s.suspects(old)
	if suspects == nil {
		return nil
	}
	remaining, objected := map[uint32]bool{}, map[string]bool{}
	for _, found := range s.now.findings {
		remaining[found.Mark.Print] = true
	}
	for _, found := range old {
		objected[found.Path()] = objected[found.Path()] || !remaining[found.Mark.Print]
	}
	for _, path := range s.Paths {
		// The tool must have objected to the file too, since a grammar can be wrong.
		change := s.round.changes[path]
		if change.Before == nil || change.After == nil || !objected[change.Before.Path] && !objected[""] ||
			!s.isBroken(change.Before) || s.isBroken(change.After) {
			continue
		}
		// For a tool that reads more than the files it is given, one such error hides all.
		if gaps = append(gaps, delta.Gap{Rule: s.ID, Path: change.Before.Path}); s.Script.Pass > rules.PassEach {
			return []delta.Gap{{Rule: s.ID}}
		}
	}
	if gaps == nil && !s.unsaved { // a copy lacks git and ignored files, so the tool may see nothing there
		control, _ := s.runInCopy(ctx, s.job, s.round.texts(false))
		if s.round.env.Mark(control.findings); len(s.suspects(control.findings)) >= len(suspects) {
			return []delta.Gap{{Rule: s.ID, Failed: true}}
		}
	}
	return gaps
}

func (s *scriptRun) isBroken(file *source.File) bool {
	tree := s.Project.Parse(file)
	if tree == nil {
		return false
	}
	defer tree.Recycle()
	return tree.Broken()
}

// runOld runs the script on the old texts. It takes in every file that has a
// finding now, since the file that led the tool to it may not have existed.
func (s *scriptRun) runOld(ctx context.Context) (output, error) {
	paths := slices.Clone(s.Paths)
	for _, found := range s.now.findings {
		if found.File != nil && s.Project.IsFor(s.Rule, found.Path(), found.File.Text) {
			paths = append(paths, found.Path())
		}
	}
	slices.Sort(paths)
	job := s.job
	job.Files, job.Diff = nil, nil
	for _, path := range slices.Compact(paths) {
		if change, changed := s.round.changes[path]; !changed {
			job.Files = append(job.Files, path)
		} else if change.Before != nil && fspath.Within(job.Top, change.Before.Path) {
			job.Files = append(job.Files, change.Before.Path)
		}
	}
	old, err := s.runInCopy(ctx, job, s.round.texts(true))
	s.round.env.Mark(old.findings)
	return old, err
}

// finish hands on what the script printed beside its findings, under a warning if
// that counts old ones too. With no new finding to go with, only lines of a new
// shape are news, and they are only advice: they may be a package manager's chatter.
func (s *scriptRun) finish(result *finding.Result) {
	if s.now.rest == "" {
		return
	}
	isOwn := func(found finding.Finding) bool { return found.Rule == s.Rule }
	rest, older := s.now.rest, len(s.now.findings)
	for _, found := range result.Findings {
		if isOwn(found) {
			older--
		}
	}
	if first := slices.IndexFunc(result.Findings, isOwn); first >= 0 {
		if older > 0 {
			rest = "(This takes in " + finding.Plural(older, "older finding") + ", not shown.)\n" + rest
		}
		result.Findings[first].Output = finding.Clip(rest, maxMessage)
		return
	}
	isKnown := func(line string) bool { return slices.Contains(s.past.Rest, shapeOf(line)) }
	rest = strings.Join(slices.DeleteFunc(strings.Split(rest, "\n"), isKnown), "\n")
	if rest != "" && s.round.Compare && s.past.Rest != nil {
		advice := *s.Rule
		advice.Severity = min(advice.Severity, rules.Info)
		result.Findings = append(result.Findings, scriptFinding(&advice, nil, runner.Report{Message: rest}))
	}
}

// shapeOf is the same for "Found 1 error." and "Found 12 errors.".
func shapeOf(line string) uint32 {
	return uint32(xxh3.HashString(strings.Map(func(r rune) rune {
		if r == 's' || unicode.IsDigit(r) {
			return -1
		}
		return r
	}, line)))
}

// A record is what a script said when the changed files had some texts, as hashes and offsets.
type record struct {
	Files map[string][][8]uint32 `json:"files"`
	Rest  []uint32               `json:"rest"`
}

func recordOf(of output) record {
	past := record{Files: map[string][][8]uint32{}}
	for _, found := range of.findings {
		m := found.Mark
		past.Files[found.Path()] = append(past.Files[found.Path()], [8]uint32{
			m.Print, m.Line, m.Within, m.Scope, m.Gist, uint32(m.Code.Start), uint32(m.Code.End), uint32(found.Span.Start),
		})
	}
	for line := range strings.SplitSeq(of.rest, "\n") {
		past.Rest = append(past.Rest, shapeOf(line))
	}
	return past
}

// findings gives the record's findings the old texts of the changed files.
func (past record) findings(s *scriptRun) (findings []finding.Finding) {
	texts := s.round.texts(true)
	for _, path := range slices.Sorted(maps.Keys(past.Files)) {
		file := source.New(path, texts[path])
		for _, row := range past.Files[path] {
			found := finding.Finding{Rule: s.Rule, File: file, Unplaced: row[1] == 0}
			found.Mark = finding.Mark{Print: row[0], Line: row[1], Within: row[2], Scope: row[3], Gist: row[4]}
			if int(max(row[6], row[7])) <= len(file.Text) && row[5] <= row[6] {
				found.Mark.Code = source.Span{Start: int(row[5]), End: int(row[6])}
				found.Span = source.Span{Start: int(row[7]), End: int(row[7])}
			}
			findings = append(findings, found)
		}
	}
	return findings
}

// remember marks the present findings and keeps them for the next edit. It
// recalls first, since the old and the new texts may share a place in the memory.
func (s *scriptRun) remember() {
	if s.round.env.Mark(s.now.findings); !s.round.InHook() {
		return
	}
	if s.past, s.recalled = memo.Get[record](s.memoKey(true)); s.err == nil {
		memo.Put(s.memoKey(false), recordOf(s.now))
	}
}

func (s *scriptRun) memoKey(old bool) memo.Key {
	parts := []string{"marks", s.ID, s.Origin.Root, s.Script.String()}
	texts := s.round.texts(old)
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		parts = append(parts, path, string(texts[path]))
	}
	return memo.KeyOf(parts...)
}
