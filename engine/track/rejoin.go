package track

import (
	"maps"
	"slices"
	"time"

	"kelpie/engine/source"
	"kelpie/engine/state"
)

// rejoin gives each change that makes a file the earlier text of the gone file
// that it stands in for: the one that had its path, or else most of its lines.
// Agents often move or rewrite a file in several calls. It returns the rest of gone.
func rejoin(gone []*source.File, changes []source.Change) []*source.File {
	free := map[string]*source.File{}
	for _, file := range gone {
		free[file.Path] = file
	}
	var made, left []Text
	for i, change := range changes {
		if change.Before != nil || change.After == nil || len(free) == 0 {
			continue
		}
		if changes[i].Before = free[change.Path()]; changes[i].Before == nil {
			made = append(made, TextOf(change.Path(), change.After.Text))
		}
		delete(free, change.Path())
	}
	isTaken := func(file *source.File) bool { return free[file.Path] != file }
	for _, file := range gone {
		if made != nil && !isTaken(file) {
			left = append(left, TextOf(file.Path, file.Text))
		}
	}
	moves := Moves(left, made)
	for i, change := range changes {
		if from := moves[change.Path()]; from != "" {
			changes[i].Before = free[from]
			delete(free, from)
		}
	}
	return slices.DeleteFunc(gone, isTaken)
}

// rejoinLately is rejoin for one call, whose edits are not in the journal yet.
// The note spares most new files a reading of the journal.
func (t *Tracker) rejoinLately(edits []state.Edit, changes []source.Change) {
	const departure = "departure"
	var gone []*source.File
	if slices.ContainsFunc(changes, func(change source.Change) bool { return change.Before == nil }) && t.State.Lately(departure, state.CallLifetime) {
		gone = t.latelyGone()
	}
	for _, change := range changes {
		if change.After == nil && change.Before != nil {
			gone = append(gone, change.Before)
		}
	}
	rejoin(gone, changes)
	if slices.ContainsFunc(edits, func(e state.Edit) bool { return e.After == "" || e.From != "" }) {
		t.Failed(t.State.Note(departure))
	}
}

// latelyGone returns the files that recent calls took out of the rules' sight,
// and that none has put back.
func (t *Tracker) latelyGone() (gone []*source.File) {
	records, _ := t.State.Journal(time.Now().Add(-state.CallLifetime)) // without it, the stop joins them
	last := map[string]state.Version{}
	for _, record := range records {
		for _, e := range record.Edits {
			if delete(last, e.Path); e.After == "" {
				last[e.Path] = e.Before
			} else if e.From != "" && !t.Wanted(e.Path) {
				last[e.From] = e.Before
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(last)) {
		if before := stored(t.State, last[path]); before.text != nil {
			gone = append(gone, source.New(path, before.text))
		}
	}
	return gone
}
