package track

import (
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"kelpie/engine/state"
)

// sweepEvery is about how many bytes of texts a conversation stores from one DropSpentTexts to the next.
const sweepEvery = 2 << 20

// callsForSweep draws a lot for each byte, which spares hooks a count that they would have to share.
func callsForSweep(e edit) bool {
	return xxh3.HashString(string(e.after.version))%sweepEvery < uint64(len(e.after.text))
}

// DropSpentTexts frees the texts that only lay on the way from one version that matters to the next.
func (t *Tracker) DropSpentTexts() {
	records, _ := t.State.Journal(time.Time{}) // nothing can ask for the text of a record that was lost
	works, recorded := map[string]*Work{}, map[state.Version]time.Time{}
	for _, record := range records {
		for _, by := range slices.Compact([]string{"", record.By}) { // a subagent's stop goes by its own edits
			if works[by] == nil {
				works[by] = &Work{byPath: map[string]*File{}, Heard: map[string][]state.Told{}}
			}
			for _, e := range record.Edits {
				works[by].follow(e)
				recorded[e.Before], recorded[e.After] = record.Time, record.Time
			}
		}
	}
	needed := map[state.Version]bool{}
	for _, work := range works {
		for _, file := range work.byPath {
			for _, span := range file.spans {
				needed[span.Before], needed[span.After] = true, true
			}
		}
	}
	need := func(versions map[string]state.Version) {
		for _, version := range versions {
			needed[version] = true
		}
	}
	for _, picture := range t.State.Pictures() {
		need(picture.Dirty)
	}
	for _, call := range t.State.Calls() {
		need(call.Named)
	}
	t.State.DropTexts(needed, recorded)
}
