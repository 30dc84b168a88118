package script

import (
	"encoding/json/v2"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"kelpie/engine/check/script/job"
	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/memo"
	"kelpie/engine/source"
	"kelpie/engine/store"
	"kelpie/rules/bounded"
)

const (
	maxRecord = 8 << 20
	// maxParts is how many files' records one run keeps or looks for.
	maxParts = 200
)

// A record is what a script said of some texts, as hashes and offsets. It quotes nothing.
type record struct {
	Version int              `json:"version"`
	Files   map[string][]row `json:"files"`
	Rest    []uint32         `json:"rest"` // the shapes of its other lines
}

// A row is one finding's mark, its start and its identity.
type row [9]uint32

func rowOf(found *finding.Finding, id uint32) row {
	m := found.Mark
	start, end := uint32(m.Code.Start), uint32(m.Code.End)
	return row{m.Print, m.Line, m.Within, m.Scope, m.Gist, start, end, uint32(found.Span.Start), id}
}

func (r row) mark() finding.Mark {
	code := source.Span{Start: int(r[5]), End: int(r[6])}
	return finding.Mark{Print: r[0], Line: r[1], Within: r[2], Scope: r[3], Gist: r[4], Code: code}
}

func (r row) start() int { return int(r[7]) }
func (r row) id() uint32 { return r[8] }

// identify hashes all that a finding's mark is made from.
func (s *scriptRun) identify(found *finding.Finding) uint32 {
	if _, known := s.hashes[found.File]; !known && found.File != nil {
		s.hashes[found.File] = xxh3.Hash(found.File.Text)
	}
	return uint32(xxh3.HashStringSeed(found.Message, s.hashes[found.File]+uint64(found.Span.Start)))
}

// mark takes the marks that are known from elsewhere, which spares parsing every file with an old finding.
func (s *scriptRun) mark(findings []finding.Finding, known ...record) {
	type place struct {
		path string
		id   uint32
	}
	marks := map[place]finding.Mark{}
	for _, past := range known {
		for path, rows := range past.Files {
			for _, row := range rows {
				marks[place{path, row.id()}] = row.mark()
			}
		}
	}
	for i := range findings {
		found := &findings[i]
		mark := marks[place{found.Path(), s.identify(found)}]
		if found.File != nil && mark.Code.Start <= mark.Code.End && mark.Code.End <= len(found.File.Text) {
			found.Mark = mark
		}
	}
	s.round.env.Mark(findings)
}

func (s *scriptRun) recordOf(findings []finding.Finding, rest string) record {
	past := record{Version: store.ScriptRuns.Version, Files: map[string][]row{}}
	for i := range findings {
		found := &findings[i]
		past.Files[found.Path()] = append(past.Files[found.Path()], rowOf(found, s.identify(found)))
	}
	for line := range strings.SplitSeq(rest, "\n") {
		past.Rest = append(past.Rest, shapeOf(line))
	}
	return past
}

// add takes in another record's findings, in the files that it has none for.
func (past *record) add(other record) {
	if past.Files == nil {
		past.Files = map[string][]row{}
	}
	for path, rows := range other.Files {
		if _, has := past.Files[path]; !has {
			past.Files[path] = rows
		}
	}
	past.Rest = append(past.Rest, other.Rest...)
}

// findings gives the record's findings the old texts of the changed files.
func (past record) findings(s *scriptRun) (findings []finding.Finding) {
	texts := s.pastTexts
	if texts == nil {
		texts = s.round.texts(true)
	}
	for _, path := range slices.Sorted(maps.Keys(past.Files)) {
		file := source.New(path, texts[path])
		for _, row := range past.Files[path] {
			found := finding.Finding{Rule: s.Rule, File: file, Mark: row.mark()}
			code := found.Mark.Code
			if found.Unplaced = found.Mark.Line == 0; code.Start <= code.End &&
				max(code.End, row.start()) <= len(file.Text) {
				found.Span = source.Span{Start: row.start(), End: row.start()}
			} else {
				found.Mark.Code = source.Span{}
			}
			findings = append(findings, found)
		}
	}
	return findings
}

// keys returns where a job's answer is kept, with texts in place of some files: by
// each file for a tool that is given files, and otherwise whole, by the state of its folders or its project.
func (s *scriptRun) keys(j job.Job, texts map[string][]byte) map[string]memo.Key {
	identity := append(j.Identity(), s.ID)
	if !j.TakesFiles() {
		if s.tree.before == nil {
			return nil
		}
		state := s.tree.before.digest(func(path string) bool { return j.Reaches(path) && s.reads(path) }, texts)
		return map[string]memo.Key{"": memo.KeyOf(append(identity, fmt.Sprint(state))...)}
	}
	if len(j.Files) > maxParts {
		return nil
	}
	keys := map[string]memo.Key{}
	for _, path := range j.Files {
		text, changed := texts[path]
		if !changed {
			text, _ = bounded.ReadFile(path, s.Project.Settings.Limits.SourceFile, "")
		}
		parts := append(slices.Clip(identity), path, string(text))
		if j.Linter != nil {
			for _, settings := range j.Layout.Settings(j.Linter, filepath.Dir(path)) {
				stamp, _ := disk.Stamp(settings)
				parts = append(parts, fmt.Sprint(stamp))
			}
		}
		keys[path] = memo.KeyOf(parts...)
	}
	return keys
}

// reads reports whether a file is the rule's, or one of its linter's settings.
func (s *scriptRun) reads(path string) bool {
	is, known := s.read[path]
	if !known {
		is = s.jobs[0].Reads(path) || s.Project.IsFor(s.Rule, path, nil)
		s.read[path] = is
	}
	return is
}

// recall returns what a job said with texts in place of some files, and whether that is all of it.
func (s *scriptRun) recall(j job.Job, texts map[string][]byte) (all record, whole bool) {
	keys := s.keys(j, texts)
	whole = keys != nil
	for path, key := range keys {
		var past record
		data, err := bounded.ReadFile(store.ScriptRuns.Path(key.String()), maxRecord, "")
		// What it said of other files, or of none, may not hold for these files together.
		whole = whole && err == nil && json.Unmarshal(data, &past) == nil && past.Version == store.ScriptRuns.Version &&
			(len(keys) == 1 || len(past.Files) <= min(len(past.Files[path]), 1))
		all.add(past)
	}
	return all, whole
}

// remember keeps what a job said, for the next edit and the stop.
func (s *scriptRun) remember(j job.Job, texts map[string][]byte, said record) {
	keys := s.keys(j, texts)
	for path := range said.Files {
		if _, isOwn := keys[path]; len(keys) > 1 && !isOwn {
			return // it cannot be split by file
		}
	}
	for path, key := range keys {
		part := said
		if len(keys) > 1 {
			if part.Files = nil; said.Files[path] != nil {
				part.Files = map[string][]row{path: said.Files[path]}
			}
		}
		if data, err := json.Marshal(part); err == nil {
			_ = disk.WritePrivate(store.ScriptRuns.Path(key.String()), data) // the script can be run again
		}
	}
}
