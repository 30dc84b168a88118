package track

import (
	"maps"
	"slices"
	"time"

	"kelpie/engine/plan"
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
	// Began is the time of the journal's first record.
	Began time.Time
	// Holds counts the stops in a row that were held, and LastHeld is the Digest
	// of the work at the last one that ever was.
	Holds    int
	LastHeld string
	// Heard holds, by path, the findings that the agent was told of since its last stop.
	Heard map[string][]state.Told
	// Plan is the list in the agent's to-do tool. It is followed only where a rule reads it.
	Plan plan.Plan

	tracker  *Tracker
	subagent string    // whose work it is, if not the whole conversation's
	read     time.Time // of the last record
	byPath   map[string]*File
	lost     []*File // others removed or moved them, after the agent heard of findings there
}

// A File is the net change to one file.
type File struct {
	Path    string
	From    string // where it was at first, if it moved
	Deleted bool
	// Edited is when the conversation last changed it, and ToldSince what the agent has heard of it since.
	Edited    time.Time
	ToldSince []state.Told
	// Told is set if the agent ever heard of a finding in it.
	Told bool

	now content
	// spans are the conversation's edits, with those that follow on joined. There
	// is more than one if somebody else changed the file in between.
	spans []state.Edit
}

// Work reads the conversation's journal, and the files that it names.
func (t *Tracker) Work() *Work { return t.WorkIn("") }

// WorkIn is Work for the files below a folder, or for all if that is empty.
func (t *Tracker) WorkIn(folder string) *Work { return t.workOf("", folder) }

// OwnWork is Work for whoever is at work. To a subagent, what its parent and its
// siblings did is somebody else's change.
func (t *Tracker) OwnWork() *Work { return t.workOf(t.Subagent, "") }

func (t *Tracker) workOf(subagent, folder string) *Work {
	records, err := t.State.Journal(time.Time{})
	t.Failed(err)
	if subagent != "" {
		records = slices.DeleteFunc(records, func(record state.Record) bool { return record.By != subagent })
	}
	work := &Work{tracker: t, subagent: subagent, byPath: map[string]*File{}, Heard: map[string][]state.Told{}}
	if len(records) > 0 {
		work.Began, work.read = records[0].Time, records[len(records)-1].Time
	}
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
		undone := file.From == "" &&
			(!slices.ContainsFunc(file.spans, differs) || file.now.version == file.spans[0].Before)
		if removedByOthers := file.Deleted && file.last().After != ""; !undone && !removedByOthers {
			work.Files = append(work.Files, file)
		} else if !undone && file.Told {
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
		w.byPath[e.Path].Edited, w.byPath[e.Path].ToldSince = record.Time, nil
	}
	// A subagent's whole list is its own, but it shares the tasks that it changes one by one.
	if record.Plan != nil && (record.By == "" || !record.Plan.Whole) {
		w.Plan.Apply(*record.Plan)
	}
	w.ByHand = append(w.ByHand, record.ByHand...)
	w.hear(record.Told)
	stop := record.Stop
	if stop == nil {
		return
	}
	switch w.hear(stop.Told); {
	case record.By != w.subagent: // each has its own holds
	case stop.Held:
		w.Holds, w.LastHeld = w.Holds+1, stop.Work
	default:
		w.Holds = 0
		clear(w.Heard)
		w.Plan.EndTurn()
	}
}

func (w *Work) hear(told map[string][]state.Told) {
	for path, keys := range told {
		w.Heard[path] = append(w.Heard[path], keys...)
		if file := w.byPath[path]; file != nil {
			file.Told, file.ToldSince = true, append(file.ToldSince, keys...)
		}
	}
}

func (w *Work) follow(e state.Edit) {
	origin := edit{path: e.Path, from: e.From}.source()
	file := w.byPath[origin]
	if file == nil {
		file = &File{}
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

// Changes returns the files that a rule reads, from before the conversation first
// touched them to now, and the steps between for those that others changed too.
// It leaves out the files whose earlier texts are not to be had, which unread lists.
func (w *Work) Changes() (changes []source.Change, steps []source.Step, unread []string) {
	for _, file := range w.Files {
		e := edit{path: file.Path, from: file.From, after: file.now}
		if file.Deleted || !w.tracker.Wanted(file.Path) {
			e = edit{path: e.source()}
		}
		if !w.tracker.Wanted(e.path) {
			continue
		}
		e.before = stored(w.tracker.State, file.spans[0].Before, file.now)
		change, ok := w.tracker.change(e)
		var between []source.Step
		if ok && change.After != nil {
			between, ok = w.steps(file)
		}
		switch {
		case !ok:
			unread = append(unread, file.Path)
		case change.After != nil:
			changes, steps = append(changes, change), append(steps, between...)
		case change.Before != nil && (w.byPath[e.path] != nil || !fspath.Exists(e.path)):
			changes = append(changes, change)
		}
	}
	return changes, steps, unread
}

// steps returns each change that a file went through, if somebody else made one.
func (w *Work) steps(file *File) (steps []source.Step, ok bool) {
	if len(file.spans) == 1 && file.last().After == file.now.version {
		return nil, true
	}
	var versions []state.Version
	for _, span := range file.spans {
		versions = append(versions, span.Before, span.After)
	}
	versions = append(versions, file.now.version)
	for i := 1; i < len(versions); i++ {
		if versions[i-1] == versions[i] {
			continue
		}
		before, after := stored(w.tracker.State, versions[i-1], file.now),
			stored(w.tracker.State, versions[i], file.now)
		change, ok := w.tracker.change(edit{path: file.Path, before: before, after: after})
		if !ok {
			return nil, false
		}
		steps = append(steps, source.Step{Change: change, Own: i%2 == 1})
	}
	return steps, true
}

// WithLatest brings ByHand up to date with the journal, and returns the work.
func (w *Work) WithLatest() *Work {
	records, _ := w.tracker.State.Journal(w.read) // without them, the list stands
	for _, record := range records {
		w.ByHand, w.read = append(w.ByHand, record.ByHand...), record.Time
	}
	return w
}

// IsPart reports whether the work is only a subagent's.
func (w *Work) IsPart() bool { return w.subagent != "" }

// Knows reports whether the journal has an edit of a file.
func (w *Work) Knows(path string) bool { return w.byPath[path] != nil }

// Digest changes whenever any of the files does.
func (w *Work) Digest() string {
	var parts []string
	for _, file := range w.Files {
		parts = append(parts, file.Path, string(file.now.version))
	}
	return state.Digest(parts...)
}

// State is where the work is kept.
func (w *Work) State() state.Conversation { return w.tracker.State }
