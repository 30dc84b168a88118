package track

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/state"
	"kelpie/rules/fspath"
)

// Work is all that a conversation has done, as it stands on disk now.
type Work struct {
	// Files leaves out those that are back as they were.
	Files []*File
	// ByHand lists the files that somebody changed meanwhile with no hook to see it.
	ByHand []string
	// Holds counts the stops in a row that were held, and LastHeld is the Digest
	// of the work at the last one that ever was.
	Holds    int
	LastHeld string
	// Heard holds, by path, the findings that the agent was told of since its last stop.
	Heard map[string][]finding.Key

	tracker *Tracker
	byPath  map[string]*File
	lost    []*File // others removed or moved them, after the agent heard of findings there
}

// A File is the net change to one file.
type File struct {
	Path    string
	From    string // where it was at first, if it moved
	Deleted bool

	now content
	// spans are the conversation's edits, with those that follow on joined. There
	// is more than one if somebody else changed the file in between.
	spans []state.Edit
	told  map[finding.Key]int
}

// Work reads the conversation's journal, and the files that it names.
func (t *Tracker) Work() *Work { return t.WorkIn("") }

// WorkIn is Work for the files below a folder, or for all if that is empty.
func (t *Tracker) WorkIn(folder string) *Work {
	records, err := t.State.Journal(time.Time{})
	t.Failed(err)
	work := &Work{tracker: t, byPath: map[string]*File{}, Heard: map[string][]finding.Key{}}
	for _, record := range records {
		work.replay(record)
	}
	for _, path := range slices.Sorted(maps.Keys(work.byPath)) {
		file := work.byPath[path]
		if folder != "" && !fspath.Within(folder, path) {
			continue
		}
		file.now = t.read(path)
		file.Deleted = file.now.missing()
		undone := file.From == "" && (!slices.ContainsFunc(file.spans, differs) || file.now.version == file.spans[0].Before)
		if removedByOthers := file.Deleted && file.last().After != ""; !undone && !removedByOthers {
			work.Files = append(work.Files, file)
		} else if !undone && len(file.told) > 0 {
			work.lost = append(work.lost, file)
		}
	}
	return work
}

// Recover takes in the files that the person or git moved while they had findings.
// movedTo returns a file's present path, or "".
func (w *Work) Recover(movedTo func(path string) string) {
	for _, file := range w.lost {
		if to := movedTo(file.Path); to != "" && w.byPath[to] == nil {
			w.follow(state.Edit{Path: to, From: file.Path, Before: file.last().After, After: file.last().After})
			file.now, file.Deleted = w.tracker.read(to), false
			w.Files = append(w.Files, file)
		}
	}
}

func differs(e state.Edit) bool { return e.Before != e.After }

func (f *File) last() *state.Edit { return &f.spans[len(f.spans)-1] }

func (w *Work) replay(record state.Record) {
	for _, e := range record.Edits {
		w.follow(e)
	}
	w.ByHand = append(w.ByHand, record.ByHand...)
	for path, keys := range record.Told {
		w.Heard[path] = append(w.Heard[path], keys...)
		if file := w.byPath[path]; file != nil {
			for _, key := range keys {
				file.told[unformatted(key)]++
			}
		}
	}
	if stop := record.Stop; stop != nil && stop.Held {
		w.Holds, w.LastHeld = w.Holds+1, stop.Work
		for path, keys := range stop.Told {
			w.Heard[path] = append(w.Heard[path], keys...)
		}
	} else if stop != nil {
		w.Holds = 0
		clear(w.Heard)
	}
}

func (w *Work) follow(e state.Edit) {
	origin := edit{path: e.Path, from: e.From}.source()
	file := w.byPath[origin]
	if file == nil {
		file = &File{told: map[finding.Key]int{}}
	}
	if e.From != "" {
		delete(w.byPath, origin)
		w.Heard[e.Path], w.Heard[origin] = w.Heard[origin], nil
		if file.From == "" && (file.spans == nil || file.spans[0].Before != "") {
			file.From = origin
		} else if file.From == e.Path {
			file.From = ""
		}
	}
	file.Path, w.byPath[e.Path] = e.Path, file
	switch {
	case file.spans != nil && file.last().After == e.Before:
		file.last().After = e.After
	case file.spans != nil && !differs(*file.last()):
		*file.last() = e
	default:
		file.spans = append(file.spans, e)
	}
}

// Changes returns the files that a rule reads, from before the conversation
// first touched them to now. Pass their findings through Own.
func (w *Work) Changes() (changes []source.Change) {
	var gone []*source.File
	for _, file := range w.Files {
		e := edit{path: file.Path, from: file.From, after: file.now}
		if file.Deleted || !w.tracker.Wanted(file.Path) {
			e = edit{path: e.source()}
		}
		if !w.tracker.Wanted(e.path) {
			continue
		}
		e.before = stored(w.tracker.State, file.spans[0].Before)
		if change, ok := w.tracker.change(e); ok && change.After != nil {
			changes = append(changes, change)
		} else if ok && change.Before != nil {
			gone = append(gone, change.Before)
		}
	}
	for _, file := range rejoin(gone, changes) {
		if _, missing := os.Lstat(file.Path); missing != nil {
			changes = append(changes, source.Change{Before: file, ByAgent: true})
		}
	}
	return changes
}

// Own drops the findings that others made in the files that they changed too.
func (w *Work) Own(findings []finding.Finding) []finding.Finding {
	type place struct {
		file *File
		key  finding.Key
	}
	claimed, written := map[place]int{}, map[*File]lineSet{}
	return slices.DeleteFunc(findings, func(found finding.Finding) bool {
		file := w.byPath[found.Path()]
		if file == nil || len(file.spans) == 1 && file.last().After == file.now.version {
			return false
		}
		at := place{file, unformatted(found.Key())}
		if claimed[at]++; claimed[at] <= file.told[at.key] {
			return false
		}
		if found.Rule.Script == nil && found.Rule.Prose == nil {
			return true
		}
		// Such a rule may not have run after each edit, so the line's author answers.
		if written[file] == nil {
			written[file] = w.written(file)
		}
		line := found.File.Slice(found.File.Line(found.File.LineOf(found.Span.Start)))
		return !found.Unplaced && written[file][string(bytes.TrimSpace(line))] == 0
	})
}

// unformatted is the same for a finding before and after a formatter, such as
// one that another hook runs, has changed its quotes and spaces.
func unformatted(key finding.Key) finding.Key {
	words := strings.FieldsFunc(key.Text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return finding.Key{Rule: key.Rule, Text: strings.Join(words, " ")}
}

// written returns the lines that the conversation added to a file.
func (w *Work) written(file *File) lineSet {
	added := lineSet{}
	for _, span := range file.spans {
		before := linesOf(stored(w.tracker.State, span.Before).text)
		for line, count := range linesOf(stored(w.tracker.State, span.After).text) {
			added[line] += max(count-before[line], 0)
		}
	}
	return added
}

// Digest changes whenever any of the files does.
func (w *Work) Digest() string {
	var parts []string
	for _, file := range w.Files {
		parts = append(parts, file.Path, string(file.now.version))
	}
	return state.Digest(parts...)
}

// DropSpentTexts frees the texts that only lay on the way from one version that
// matters to the next.
func (w *Work) DropSpentTexts() {
	store, needed := w.tracker.State, map[state.Version]bool{}
	for _, file := range w.byPath {
		for _, span := range file.spans {
			needed[span.Before], needed[span.After] = true, true
		}
	}
	for _, picture := range store.Pictures() {
		for _, version := range picture.Dirty {
			needed[version] = true
		}
	}
	store.DropTexts(needed)
}
