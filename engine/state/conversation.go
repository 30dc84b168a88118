package state

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"kelpie/engine/disk"
	"kelpie/engine/store"
)

// A Conversation is the folder of one conversation, which its subagents share.
type Conversation struct{ folder string }

// Of returns a conversation's state. Nothing is made until something is written.
func Of(agent, id string) Conversation {
	return Conversation{store.Conversations.Path(Digest(agent, id))}
}

// Conversations lists every conversation that has state.
func Conversations() []Conversation {
	folder := store.Conversations.Path()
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

// Name tells it from the others.
func (c Conversation) Name() string { return filepath.Base(c.folder) }

func (c Conversation) file(names ...string) string {
	return filepath.Join(append([]string{c.folder}, names...)...)
}

// Lock keeps the conversation's other hooks from taking pictures meanwhile.
func (c Conversation) Lock(ctx context.Context) (unlock func(), err error) {
	return store.Lock(ctx, c.file("lock"))
}

// FirstTime reports whether topic is new to the conversation. Of hooks that ask
// at once, one hears yes. If the answer cannot be kept it is always yes.
func (c Conversation) FirstTime(topic string) bool {
	file, err := store.Open(c.file("said", Digest(topic)), os.O_WRONLY|os.O_EXCL)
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
		return nil, errors.New("its earlier text was not kept, so new findings cannot be told from old; run `kelpie " +
			"check` on it")
	}
	return text, nil
}

// KeepSketch stores, under a text's version, what stands in for a text that may not be stored.
func (c Conversation) KeepSketch(version Version, sketch []byte) error {
	return c.Keep(version+sketchEnding, sketch)
}

// Sketch returns what KeepSketch stored.
func (c Conversation) Sketch(version Version) (sketch []byte, ok bool) {
	sketch, err := os.ReadFile(c.file("texts", string(version+sketchEnding)))
	return sketch, err == nil
}

const sketchEnding = ".sketch"

// DropTexts removes the texts that are not needed. recorded says when the journal last named each. One that
// was stored after that may belong to a hook that is still at work, and stays for a while.
func (c Conversation) DropTexts(needed map[Version]bool, recorded map[Version]time.Time) {
	entries, _ := os.ReadDir(c.file("texts"))
	for _, entry := range entries {
		version := Version(strings.TrimSuffix(entry.Name(), sketchEnding))
		if needed[version] {
			continue
		}
		info, err := entry.Info()
		if err == nil && (!info.ModTime().After(recorded[version]) || time.Since(info.ModTime()) > CallLifetime) {
			_ = os.Remove(c.file("texts", entry.Name())) // or the next sweep does
		}
	}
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
