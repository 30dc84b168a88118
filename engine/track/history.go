package track

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"kelpie/engine/git"
	"kelpie/engine/source"
	"kelpie/engine/state"
	"kelpie/rules/fspath"
)

// A history gives the last text that any hook saw of each file of a work tree.
type history struct {
	*Tracker
	repo     *git.Repo // nil outside git, as objects is
	objects  *git.Objects
	old      state.Picture
	pictured bool // old is a real picture
	note     state.Call

	conversations func() []state.Conversation
	// recorded holds each file's last edit, by any conversation, since old or note.
	recorded func() map[string]sighting
}

// A sighting is a file's version at one time, and the state that has its text.
type sighting struct {
	version state.Version
	time    time.Time
	store   state.Conversation
}

func (t *Tracker) history(ctx context.Context, root string, note state.Call) *history {
	m := &history{Tracker: t, note: note, conversations: sync.OnceValue(state.Conversations)}
	m.recorded = sync.OnceValue(m.readJournals)
	if root != "" {
		m.repo = git.Open(root)
		m.objects = m.repo.Objects(ctx, t.Limit(filepath.Join(root, ".git")))
		if m.old, m.pictured = t.State.Picture(root); !m.pictured {
			m.old.Head = "HEAD"
		}
	}
	return m
}

func (m *history) close() {
	if m.objects != nil {
		m.objects.Close()
	}
}

func (m *history) readJournals() map[string]sighting {
	since := m.old.Time
	if !m.note.Time.IsZero() && (!m.pictured || m.note.Time.Before(since)) {
		since = m.note.Time
	}
	last := map[string]sighting{}
	for _, conversation := range m.conversations() {
		// With no time to go by, what others recorded may be long out of date.
		if since.IsZero() && conversation != m.State || !NotBefore(conversation.LastActive(), since.Add(-clockLag)) {
			continue
		}
		records, _ := conversation.Journal(since) // without it, the picture stands
		for _, record := range records {
			see := func(path string, version state.Version) {
				if path != "" && !record.Time.Before(last[path].time) {
					last[path] = sighting{version, record.Time, conversation}
				}
			}
			for _, e := range record.Edits {
				see(e.From, "")
				see(e.Path, e.After)
			}
		}
	}
	return last
}

// editedSincePicture lists the tree's files that this conversation has edited.
func (m *history) editedSincePicture() (paths []string) {
	if m.repo == nil {
		return nil
	}
	records, _ := m.State.Journal(m.old.Time) // without it, git's list stands
	for _, record := range records {
		for _, e := range record.Edits {
			if fspath.Repository(filepath.Dir(e.Path)) == m.repo.Root {
				paths = append(paths, e.Path)
			}
		}
	}
	return paths
}

// known returns a file's last known content. now is its present one.
func (m *history) known(path string, now content) content {
	version, seen := m.old.Dirty[path]
	last := sighting{version, m.old.Time, m.State}
	// The note beats even a later picture, which a parallel call may have taken.
	if version, named := m.note.Named[path]; named {
		last, seen = sighting{version, m.note.Time, m.State}, true
	}
	if later, ok := m.recorded()[path]; ok && later.time.After(last.time) {
		last, seen = later, true
	}
	switch {
	case seen && last.version == now.version:
		return now
	case seen:
		return stored(last.store, last.version, now)
	case m.repo == nil:
		return content{}
	}
	return m.committed(m.old.Head, path, now)
}

// committed returns a file's content in a commit, with the line ends of like.
func (m *history) committed(commit, path string, like content) content {
	text, err := m.objects.At(commit, path)
	if err != nil {
		return content{version: unknown, err: err}
	}
	return contentOf(source.WithLineEndsOf(text, like.text))
}

// lastSeen returns a file as it was before an edit that does not report it.
func (t *Tracker) lastSeen(ctx context.Context, key, root, path string) content {
	note, _ := t.State.Call(key)
	if version, named := note.Named[path]; named {
		return stored(t.State, version, t.read(path))
	}
	m := t.history(ctx, root, state.Call{})
	defer m.close()
	return m.known(path, t.read(path))
}
