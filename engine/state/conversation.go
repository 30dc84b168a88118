package state

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"kelpie/engine/disk"
	"kelpie/engine/finding"
)

// A Conversation is the folder of one conversation, which its subagents share.
type Conversation struct{ folder string }

// Of returns a conversation's state. Nothing is made until something is written.
func Of(agent, id string) Conversation {
	return Conversation{filepath.Join(conversationsFolder(), Digest(agent, id))}
}

// Conversations lists every conversation that has state.
func Conversations() []Conversation {
	folder := conversationsFolder()
	entries, _ := os.ReadDir(folder)
	all := make([]Conversation, len(entries))
	for i, entry := range entries {
		all[i] = Conversation{filepath.Join(folder, entry.Name())}
	}
	return all
}

// Recent lists the conversations that have a journal, the last active first.
func Recent() []Conversation {
	active := map[Conversation]time.Time{}
	for _, conversation := range Conversations() {
		if last := conversation.LastActive(); !last.IsZero() {
			active[conversation] = last
		}
	}
	return slices.SortedFunc(maps.Keys(active), func(a, b Conversation) int { return active[b].Compare(active[a]) })
}

func (c Conversation) file(names ...string) string {
	return filepath.Join(append([]string{c.folder}, names...)...)
}

// Lock keeps the conversation's other hooks from taking pictures meanwhile.
func (c Conversation) Lock(ctx context.Context) (unlock func(), err error) {
	return lock(ctx, c.file("lock"))
}

// FirstTime reports whether topic is new to the conversation. Of hooks that ask
// at once, one hears yes. If the answer cannot be kept it is always yes.
func (c Conversation) FirstTime(topic string) bool {
	file, err := create(c.file("said", Digest(topic)), os.O_EXCL)
	if err == nil {
		_ = file.Close()
	}
	return !errors.Is(err, fs.ErrExist)
}

// Note keeps the time at which an event last happened.
func (c Conversation) Note(event string) error {
	return save(c.file("events", Digest(event)), time.Now().UTC())
}

// Lately reports whether Note was called for an event within a period.
func (c Conversation) Lately(event string, period time.Duration) bool {
	last, noted := load[time.Time](c.file("events", Digest(event)))
	return noted && time.Since(last) < period
}

// A Version names a file's content. The empty Version is that of no file.
type Version string

// VersionOf names a text. A nil text is no file, and an empty one is a file.
func VersionOf(text []byte) Version {
	if text == nil {
		return ""
	}
	return Version(spell(xxh3.Hash128(text)))
}

// Keep stores a text under its version, unless it is there already.
func (c Conversation) Keep(version Version, text []byte) error {
	path := c.file("texts", string(version))
	if version == "" || os.Chtimes(path, time.Time{}, time.Now()) == nil {
		return nil
	}
	return disk.WritePrivate(path, text)
}

// Text returns what Keep stored.
func (c Conversation) Text(version Version) ([]byte, error) {
	if version == "" {
		return nil, nil
	}
	path := c.file("texts", string(version))
	text, err := os.ReadFile(path)
	if err != nil || VersionOf(text) != version {
		if err == nil {
			_ = os.Remove(path) // a power cut emptied it, and Keep would take it for whole
		}
		return nil, errors.New("its earlier text was not kept, so new findings cannot be told from old; run `kelpie check` on it")
	}
	return text, nil
}

// DropTexts removes the texts that are not needed, apart from those that a call
// still under way may have stored.
func (c Conversation) DropTexts(needed map[Version]bool) {
	disk.RemoveOlder(c.file("texts"), CallLifetime, func(name string) bool { return needed[Version(name)] })
}

// A Record is one entry of a conversation's journal.
type Record struct {
	Time  time.Time `json:"time"`
	Edits []Edit    `json:"edits,omitempty"`
	// ByHand lists the files that changed between calls, with no hook to see it.
	ByHand []string `json:"byHand,omitempty"`
	// Told holds, by path, the findings that the agent heard of after a call.
	Told map[string][]finding.Key `json:"told,omitempty"`
	Stop *Stop                    `json:"stop,omitempty"`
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
	Told map[string][]finding.Key `json:"told,omitempty"`
}

// Append adds a record to the journal, as of now.
func (c Conversation) Append(record Record) error {
	record.Time = time.Now().UTC() // the local zone would have to be loaded
	line, err := encode(record)
	if err != nil {
		return err
	}
	file, err := create(c.file("journal"), os.O_APPEND)
	if err != nil {
		return err
	}
	// The line end comes first, so a record that a full disk cut short spoils no other.
	_, err = file.Write(append([]byte{'\n'}, line...))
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

// Journal returns the records made after a time, oldest first.
func (c Conversation) Journal(after time.Time) (records []Record, _ error) {
	text, err := os.ReadFile(c.file("journal"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	// Reading from the end keeps a hook's cost apart from the conversation's length.
	for end := len(text); end > 0; {
		start := bytes.LastIndexByte(text[:end], '\n')
		record, ok := decode[Record](text[start+1 : end])
		if ok && record.Time.After(after) {
			records = append(records, record)
		} else if ok && after.Sub(record.Time) > time.Second { // parallel hooks append slightly out of order
			break
		}
		end = start
	}
	slices.Reverse(records)
	return records, err
}

// Postpone keeps advice about a tool call for the hook after that call.
func (c Conversation) Postpone(call, advice string) error {
	return save(c.file("advice", call), advice)
}

// Postponed returns what Postpone kept, once.
func (c Conversation) Postponed(call string) string {
	advice, kept := load[string](c.file("advice", call))
	if !kept || os.Remove(c.file("advice", call)) != nil {
		return ""
	}
	return advice
}
