package track

import (
	"cmp"
	"context"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"time"

	"kelpie/engine/git"
	"kelpie/engine/source"
	"kelpie/engine/state"
)

// Authorship returns a test of whether the conversation made all of a file's change between two
// revisions of a work tree, which may be git.InIndex and git.OnDisk. Call done afterwards.
func (t *Tracker) Authorship(ctx context.Context, root string) (made func(path, from, to string) bool, done func()) {
	steps, movedFrom := t.stepsByPath()
	m := &history{Tracker: t, objects: git.Open(root).Objects(ctx, t.Limit(filepath.Join(root, ".git")))}
	return func(path, from, to string) bool {
		if steps[path] == nil {
			return false
		}
		now := t.read(path)
		before, after := m.committed(from, path, now), now
		if to != git.OnDisk && !isLink(path) {
			after = m.committed(to, path, now)
		}
		if to == git.InIndex && after.missing() { // it may have left only the index
			after = now
		}
		if origin := movedFrom[path]; origin != "" && origin != path && before.missing() &&
			!leadsTo(steps[origin], "", m.committed(from, origin, now).version) {
			return false // somebody else's work moved with it
		}
		return leadsTo(steps[path], after.version, before.version) ||
			to != "HEAD" && leadsTo(steps[path], after.version, committedVersion) ||
			t.explains(steps[path], before, after)
	}, m.close
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// stepsByPath returns each file's changes as git sees them, to which a move is a
// deletion and a new file. movedFrom has the path at which such a file began.
func (t *Tracker) stepsByPath() (steps map[string][]state.Edit, movedFrom map[string]string) {
	records, err := t.State.Journal(time.Time{})
	t.Failed(err)
	steps, movedFrom = map[string][]state.Edit{}, map[string]string{}
	for _, record := range records {
		deleted := map[state.Version]string{}
		for _, e := range record.Edits {
			if e.After == "" {
				deleted[e.Before] = e.Path
			}
		}
		for _, e := range slices.Concat(record.Edits, record.Carried) {
			if e.From != "" {
				steps[e.From], e.Before = append(steps[e.From], state.Edit{Before: e.Before}), ""
			}
			// A file whose text is not kept is known to have moved only by its version.
			if origin := cmp.Or(e.From, deleted[e.After]); origin != "" && e.Before == "" {
				movedFrom[e.Path] = cmp.Or(movedFrom[origin], origin)
			}
			steps[e.Path] = append(steps[e.Path], e)
		}
	}
	return steps, movedFrom
}

// leadsTo reports whether steps alone made a version out of an earlier one.
func leadsTo(steps []state.Edit, version, earlier state.Version) bool {
	for _, step := range slices.Backward(steps) {
		if step.After != version || step.Before == committedVersion && earlier != committedVersion {
			continue
		}
		if version = step.Before; version == earlier {
			return true
		}
	}
	return false
}

// explains reports whether steps added and removed each line by which two texts differ. It is for
// a file that somebody else changed too, of which only a part is staged or is left uncommitted.
func (t *Tracker) explains(steps []state.Edit, before, after content) bool {
	if before.err != nil || after.err != nil {
		return false
	}
	own := map[string]int{}
	for i := 0; i < len(steps); i++ {
		from := steps[i].Before
		for i+1 < len(steps) && steps[i+1].Before == steps[i].After { // the texts between are not kept
			i++
		}
		first, hasFirst := t.keptSketch(from)
		if last, hasLast := t.keptSketch(steps[i].After); hasFirst && hasLast {
			for _, line := range changedLines(first, last) {
				own[line]++
			}
		}
	}
	changed := changedLines(sketchOf(before.text), sketchOf(after.text))
	return changed != nil && !slices.ContainsFunc(changed, func(line string) bool {
		own[line]--
		return own[line] < 0
	})
}

func (t *Tracker) keptSketch(version state.Version) (sketch []byte, ok bool) {
	if text, err := t.State.Text(version); err == nil {
		return sketchOf(text), true
	}
	return t.State.Sketch(version)
}

// changedLines lists the lines of the diff between two sketches, each after its + or -.
func changedLines(before, after []byte) (lines []string) {
	spell := func(sketch []byte) (text []byte) {
		for hash := range slices.Chunk(sketch, sketchWidth) {
			text = append(hex.AppendEncode(text, hash), '\n')
		}
		return text
	}
	old := spell(before)
	for _, change := range source.ChangedLines(old, spell(after)) {
		for mark, text := range map[string][]byte{"-": old[change.Start:change.End], "+": []byte(change.New)} {
			for line := range slices.Chunk(text, 2*sketchWidth+1) {
				lines = append(lines, mark+string(line))
			}
		}
	}
	return lines
}

// committedVersion stands for a text that was in a commit, and so was nobody's uncommitted work.
const committedVersion state.Version = "committed"

// carry notes a change of the command's that is no edit, since git brought the text in or
// no text changed: a merge, a soft reset, a new mode or link. It is nobody else's work either.
func (s *scan) carry(ctx context.Context, e edit, during bool) {
	_, wasDirty := s.old.Dirty[e.path]
	_, isDirty := s.picture.Dirty[e.path]
	_, edited := s.recorded()[e.path]
	wasClean, same := s.pictured && !wasDirty && !edited, e.before.version == e.after.version
	if !isDirty || same && !wasClean || !same && (!during || !s.call.Imports) || s.wasStashed(ctx, e.path) {
		return
	}
	// A rebase leaves its start in ORIG_HEAD, and the picture may be older than that commit.
	moved := s.old.Head != s.picture.Head
	if wasClean || moved && s.committed("ORIG_HEAD", e.path, e.after).version == e.before.version {
		e.before.version = committedVersion
	} else {
		s.keep(e.path, e.after)
	}
	s.carried = append(s.carried, state.Edit{Path: e.path, Before: e.before.version, After: e.after.version})
}

// wasStashed reports whether the command may have taken a file out of a stash, which may be anybody's.
func (s *scan) wasStashed(ctx context.Context, path string) bool {
	if s.stashed == nil && s.call.Imports {
		s.stashed = map[string]bool{}
		for _, stash := range s.old.Stashes {
			files, _ := s.repo.Stashed(ctx, stash) // one that is gone brought nothing
			for path := range files {
				s.stashed[path] = true
			}
		}
	}
	return s.stashed[path]
}
