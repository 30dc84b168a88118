package state

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"kelpie/engine/plan"
	"kelpie/engine/store"
)

// A Record is one entry of a conversation's journal.
type Record struct {
	Time time.Time `json:"time"`
	// By names the subagent that the record is about, if any.
	By    string `json:"by,omitempty"`
	Edits []Edit `json:"edits,omitempty"`
	// Carried are changes by its commands that are no edits, as when git merges a file. No rule judges them.
	Carried []Edit `json:"carried,omitempty"`
	// ByHand lists the files that changed between calls, with no hook to see it.
	ByHand []string `json:"byHand,omitempty"`
	// Told holds, by path, the findings that the agent heard of after a call.
	Told map[string][]Told `json:"told,omitempty"`
	// Met lists the steps that rules on order wait for, or look back on, that the agent took.
	Met  []Met        `json:"met,omitempty"`
	Stop *Stop        `json:"stop,omitempty"`
	Plan *plan.Update `json:"plan,omitempty"`

	// Created is set by the hook that made the journal, and FoundEmpty by any other
	// that found nothing in it. The second without the first shows a loss.
	Created    bool `json:"created,omitzero"`
	FoundEmpty bool `json:"foundEmpty,omitzero"`
}

// A Met is one step of a rule on order. It says nothing of the call that took it.
type Met struct {
	Rule string `json:"rule"` // a digest
	// Name is the part of a path that the step captured.
	Name string `json:"name,omitempty"`
	// Done marks the step that the rule asks for, as against one that makes it due.
	Done bool `json:"done,omitzero"`
}

// A Told is a finding as the journal knows it, which is without its code.
type Told struct {
	Rule  string
	Print string `json:"Text"`
}

// An Edit is one change that the conversation made to one file.
type Edit struct {
	Path   string  `json:"path"`
	From   string  `json:"from,omitempty"` // the old path of a file that moved
	Before Version `json:"before"`
	After  Version `json:"after"`
}

// A Stop is the outcome of one attempt to finish.
type Stop struct {
	// Held is set if the turn was kept open. Work then names the state of the
	// work, so that the next attempt can tell whether anything changed.
	Held bool   `json:"held"`
	Work string `json:"work,omitempty"`
	// Told holds, by path, the findings that the agent first heard of when it was held.
	Told map[string][]Told `json:"told,omitempty"`
}

// Append adds a record to the journal, as of now.
func (c Conversation) Append(record Record) error {
	file, err := os.OpenFile(c.file("journal"), os.O_WRONLY|os.O_APPEND, 0)
	if record.Created = errors.Is(err, fs.ErrNotExist); record.Created {
		file, err = store.Open(c.file("journal"), os.O_WRONLY|os.O_APPEND)
	}
	if err != nil {
		return err
	}
	size, _ := file.Seek(0, io.SeekEnd)
	// The local zone would have to be loaded.
	record.Time, record.FoundEmpty = time.Now().UTC(), size == 0 && !record.Created
	line, err := encode(record)
	if err == nil {
		// The line end comes first, so a record that a full disk cut short spoils no other.
		_, err = file.Write(append([]byte{'\n'}, line...))
	}
	return errors.Join(err, file.Close())
}

// LastActive returns when the journal last grew, or the zero time.
func (c Conversation) LastActive() time.Time {
	info, err := os.Stat(c.file("journal"))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// ErrDamaged is Journal's error when records were lost. It still returns the rest.
var ErrDamaged = errors.New("part of its record was lost")

// Journal returns the records made after a time, oldest first.
func (c Conversation) Journal(after time.Time) (records []Record, _ error) {
	text, err := os.ReadFile(c.file("journal"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	damaged, created, foundEmpty := len(text) == 0, false, false
	// Reading from the end keeps a hook's cost apart from the conversation's length.
	for end := len(text); end > 0; {
		start := bytes.LastIndexByte(text[:end], '\n')
		record, ok := decode[Record](text[start+1 : end])
		if ok && record.Time.After(after) {
			records = append(records, record)
		} else if ok && after.Sub(record.Time) > time.Second { // parallel hooks append slightly out of order
			break
		}
		damaged, created, foundEmpty = damaged || !ok, created || record.Created, foundEmpty || record.FoundEmpty
		end = start
	}
	if slices.Reverse(records); err == nil && (damaged || foundEmpty && !created) {
		err = ErrDamaged
	}
	return records, err
}
