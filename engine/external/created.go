package external

import (
	"context"
	"maps"
	"slices"
	"sort"
	"strings"
	"unicode"

	"kelpie/engine/finding"
	"kelpie/engine/memo"
	"kelpie/engine/script"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// narrow leaves, of all that a script said, what the round asked for.
func (s *scriptRun) narrow(ctx context.Context) {
	s.now.findings = slices.DeleteFunc(s.now.findings, s.beside())
	if s.round.trial {
		return
	}
	var unaccepted []finding.Finding
	for _, group := range byFile(s.now.findings) {
		if group[0].File != nil {
			result := s.round.runner.Unaccepted(group)
			group, s.notices = result.Findings, append(s.notices, result.Notices...)
		}
		unaccepted = append(unaccepted, group...)
	}
	if !s.round.compares {
		s.now.findings = unaccepted
		return
	}
	// Recall first: the old and the new texts may share a place in the memory.
	past, recalled := memo.Get[recollection](s.memoKey(true))
	if s.round.inHook() && s.err == nil {
		memo.Put(s.memoKey(false), recollect(s.now))
	}
	if unaccepted == nil {
		s.now.findings = nil
		return
	}
	created := s.created(ctx, past, recalled && s.round.inHook())
	s.now = s.leaving(within(created.findings, unaccepted), created.rest)
}

// beside picks out findings in files that the round or the rule leaves out,
// which a tool that reads the whole project reports too. What it says of other
// files, such as its own settings, is kept.
func (s *scriptRun) beside() func(finding.Finding) bool {
	asked := map[string]bool{"": true}
	for _, path := range s.paths {
		asked[path] = true
	}
	return func(found finding.Finding) bool {
		path := found.Path()
		if asked[path] {
			return false
		}
		if s.round.trial {
			return true
		}
		project := s.round.runner.projectOf(path)
		return project.Skips(path) || s.Ignores.Match(fspath.Relative(s.Origin.Root, path)) ||
			!s.round.compares && project.Subjects(s.Rule, path, found.File.Text)
	}
}

// created returns the findings that the changes made, and what the script printed
// beside the old ones. It learns what was there before from memory if that settles
// it, or else from a copy with the old texts. Where it cannot, the diff decides.
func (s *scriptRun) created(ctx context.Context, past recollection, recalled bool) survey {
	// Output that has no place cannot be told from a broken check, so it is passed
	// on. It holds up a stop only if it changed, though.
	told, compared := partition(s.now.findings, func(found finding.Finding) bool {
		change, changed := s.round.changes[found.Path()]
		return found.Unplaced && s.round.At != AtStop || !found.Unplaced && changed && change.Before == nil
	})
	touches := s.round.touches()
	touched, untouched := partition(compared, touches)
	if compared == nil {
		return survey{told, s.now.rest}
	} else if recalled && past.beyond(untouched) == nil && len(past.beyond(compared)) == len(touched) {
		return survey{append(told, touched...), past.Rest}
	}
	old, err := s.surveyOld(ctx, compared)
	if err != nil && recalled {
		return survey{append(told, past.beyond(compared)...), past.Rest}
	} else if err != nil {
		return survey{append(told, touched...), s.now.rest}
	}
	if touched, untouched = partition(s.round.since(old.findings, compared), touches); untouched != nil {
		untouched, old.rest = s.confirm(ctx, s.inSight(untouched, old.findings), compared), s.now.rest
	}
	return survey{slices.Concat(told, touched, untouched), old.rest}
}

// inSight drops the findings that a syntax error may have hidden from the old
// run. The tool must have objected to the file too, since a grammar can be wrong.
func (s *scriptRun) inSight(suspects, old []finding.Finding) []finding.Finding {
	objected, remaining := map[string]bool{}, finding.Count(s.now.findings)
	for _, found := range old {
		objected[found.Path()] = objected[found.Path()] || remaining[found.Key()] == 0
	}
	for _, path := range s.paths {
		before := s.round.changes[path].Before
		if before != nil && (objected[before.Path] || objected[""]) && s.round.mendsSyntax(path) {
			// For a tool that reads more than the files it is given, one such error hides all.
			suspects, _ = partition(suspects, func(found finding.Finding) bool { return s.Script.Pass <= rules.PassEach && found.Path() != path })
		}
	}
	return suspects
}

// confirm keeps the findings on untouched lines that were really absent before,
// and not just out of the tool's sight. all are the findings that they are among.
func (s *scriptRun) confirm(ctx context.Context, suspects, all []finding.Finding) []finding.Finding {
	if suspects == nil {
		return nil
	}
	if !s.unsaved { // a copy lacks git and ignored files, so the tool may see nothing there
		control, _ := s.surveyCopy(ctx, s.job, s.round.texts(false))
		suspects = within(suspects, control.findings)
	}
	if suspects == nil || s.round.SoFar == nil {
		return suspects
	}
	// An earlier edit may have left another kind of error, behind which a tool sees nothing.
	whole := *s
	whole.round = s.round.runner.OverChanges(s.round.SoFar(), s.round.Occasion)
	if whole.memoKey(true) == s.memoKey(true) {
		return suspects
	}
	if first, err := whole.surveyOld(ctx, all); err == nil {
		suspects = within(suspects, whole.round.since(first.findings, all))
	}
	return suspects
}

// mendsSyntax reports whether a file's change ends a syntax error, such as a
// conflict's markers. Behind one, neither a tool nor a pattern sees all the old findings.
func (r *Round) mendsSyntax(path string) bool {
	change, project := r.changes[path], r.runner.projectOf(path)
	return change.Before != nil && change.After != nil && project.HasSyntaxError(change.Before) && !project.HasSyntaxError(change.After)
}

// WithoutUncovered drops the findings on untouched lines of the files whose syntax the changes mended.
func (u *Runner) WithoutUncovered(changes []source.Change, findings []finding.Finding) (kept []finding.Finding) {
	r := &Round{runner: u, changes: byPath(changes)}
	touches := r.touches()
	for _, group := range byFile(findings) {
		if touched, untouched := partition(group, touches); untouched != nil && r.mendsSyntax(group[0].Path()) {
			group = touched
		}
		kept = append(kept, group...)
	}
	return kept
}

// within keeps the findings whose like is among others.
func within(findings, others []finding.Finding) []finding.Finding {
	counts := recollect(survey{findings: others}).Counts
	kept, _ := partition(findings, func(found finding.Finding) bool { return counts[found.Path()][found.Key().Text] > 0 })
	return kept
}

// leaving narrows the survey to some of its findings. The other lines that the
// script printed go with them, under a warning that they count old findings too.
// With no finding to go with, only lines of a new shape are news, and they are
// only advice: they may as well be a package manager's chatter.
func (s *scriptRun) leaving(findings []finding.Finding, oldRest string) survey {
	older := len(s.now.findings) - len(findings)
	if older == 0 || s.now.rest == "" {
		return survey{findings, s.now.rest}
	}
	if findings != nil {
		return survey{findings, "(This takes in " + finding.Plural(older, "older finding") + ", not shown.)\n" + s.now.rest}
	}
	known := map[string]bool{}
	for line := range strings.SplitSeq(oldRest, "\n") {
		known[shapeOf(line)] = true
	}
	lines := slices.DeleteFunc(strings.Split(s.now.rest, "\n"), func(line string) bool { return known[shapeOf(line)] })
	rest := strings.Join(lines, "\n")
	if rest == "" {
		return survey{}
	}
	advice := *s.Rule
	advice.Severity = min(advice.Severity, rules.Info)
	return survey{findings: []finding.Finding{scriptFinding(&advice, nil, script.Report{Message: rest})}}
}

// shapeOf is the same for "Found 1 error." and "Found 12 errors.".
func shapeOf(line string) string {
	return strings.Map(func(r rune) rune {
		if r == 's' || unicode.IsDigit(r) {
			return -1
		}
		return r
	}, line)
}

// surveyOld runs the script on the old texts. It takes in every file that has a
// finding now, since the file that led the tool to it may not have existed.
func (s *scriptRun) surveyOld(ctx context.Context, findings []finding.Finding) (survey, error) {
	paths := slices.Clone(s.job.Files)
	for _, group := range byFile(findings) {
		if file := group[0].File; file != nil && s.project.Subjects(s.Rule, file.Path, file.Text) {
			paths = append(paths, file.Path)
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
	return s.surveyCopy(ctx, job, s.round.texts(true))
}

// since compares two versions' findings file by file, following moves.
func (r *Round) since(old, now []finding.Finding) (created []finding.Finding) {
	before := map[string][]finding.Finding{}
	for _, group := range byFile(old) {
		before[group[0].Path()] = group
	}
	for _, group := range byFile(now) {
		path := group[0].Path()
		if change := r.changes[path]; change.Before != nil {
			path = change.Before.Path
		}
		created = append(created, finding.Created(before[path], group)...)
	}
	return created
}

// touches returns a test of whether a finding starts on a line that was added.
func (r *Round) touches() func(finding.Finding) bool {
	added := map[string][]source.Span{}
	return func(found finding.Finding) bool {
		change := r.changes[found.Path()]
		if found.Unplaced || change.Before == nil {
			return found.Unplaced
		}
		spans, known := added[found.Path()]
		if !known {
			spans = addedSpans(change.Before, found.File)
			added[found.Path()] = spans
		}
		line := found.File.LineOf(found.Span.Start)
		index := sort.Search(len(spans), func(i int) bool { return spans[i].End > line })
		return index < len(spans) && spans[index].Start <= line
	}
}

// addedSpans returns runs of line numbers, not of bytes. Line ends do not count.
func addedSpans(before, after *source.File) (spans []source.Span) {
	before, after = source.New("", before.Plain()), source.New("", after.Plain())
	growth := 0
	for _, edit := range source.ChangedLines(before.Text, after.Text) {
		if start := edit.Start + growth; edit.New != "" {
			spans = append(spans, source.Span{Start: after.LineOf(start), End: after.LineOf(start+len(edit.New)-1) + 1})
		}
		growth += len(edit.New) - (edit.End - edit.Start)
	}
	return spans
}

func partition(findings []finding.Finding, test func(finding.Finding) bool) (yes, no []finding.Finding) {
	for _, found := range findings {
		if test(found) {
			yes = append(yes, found)
		} else {
			no = append(no, found)
		}
	}
	return yes, no
}

// A recollection is what a script said when the changed files last had some
// texts. Other files may have changed since, so it is trusted only so far.
type recollection struct {
	Counts map[string]map[string]int `json:"counts"` // by path, then by the text of a key
	Rest   string                    `json:"rest"`
}

func recollect(of survey) recollection {
	past := recollection{map[string]map[string]int{}, of.rest}
	for _, found := range of.findings {
		if past.Counts[found.Path()] == nil {
			past.Counts[found.Path()] = map[string]int{}
		}
		past.Counts[found.Path()][found.Key().Text]++
	}
	return past
}

func (past recollection) beyond(findings []finding.Finding) (created []finding.Finding) {
	for _, group := range byFile(findings) {
		known := map[finding.Key]int{}
		for _, found := range group {
			key := found.Key()
			known[key] = past.Counts[found.Path()][key.Text]
		}
		created = append(created, finding.Beyond(known, nil, group)...)
	}
	return created
}

func (s *scriptRun) memoKey(old bool) memo.Key {
	parts := []string{"findings", s.ID, s.Origin.Root, s.Script.String()}
	texts := s.round.texts(old)
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		parts = append(parts, path, string(texts[path]))
	}
	return memo.KeyOf(parts...)
}
