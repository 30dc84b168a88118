package track

import (
	"context"
	"maps"
	"slices"
	"time"

	"kelpie/engine/delta"
	"kelpie/engine/source"
	"kelpie/engine/state"
)

// An edit needs no time, so one that lingers has failed, was refused or waits
// for the person. After one of its own fails, an agent often turns to the shell
// for the same file, and that must not go unchecked.
const (
	editLifetime    = time.Minute
	ownEditLifetime = 2 * time.Second
)

// attribute sorts the suspects into the command's edits and those made by hand,
// and leaves out what another hook answers for.
func (s *scan) attribute(ctx context.Context) {
	if len(s.suspects) == 0 {
		return
	}
	spokenFor := s.otherCalls()
	for _, file := range s.suspects {
		named := s.note.Names(file.path)
		own := s.call != nil && (named || NotBefore(file.changed, s.began))
		recordedMeanwhile := s.recorded()[file.path].time.After(s.picture.Time)
		imported, attributed := own && s.call.OnlyImports, s.call != nil && s.repo != nil && s.Attributed(file.path)
		if !named && (spokenFor[file.path] || recordedMeanwhile) || imported && !attributed || !own && !s.pictured {
			continue
		}
		e := edit{path: file.path, before: s.known(file.path, file.now), after: file.now}
		if attributed {
			s.carry(ctx, e, own)
		}
		switch {
		case imported || e.before.version == e.after.version:
		case own:
			e.before = s.origin(e)
			s.edits = append(s.edits, e)
		default:
			s.byHand = append(s.byHand, e)
		}
	}
	s.pairMoves()
}

// otherCalls returns the files that other calls under way have named. It also
// widens the command's time to that of the conversation's other commands, since
// the new picture will hide their changes from them.
func (s *scan) otherCalls() (named map[string]bool) {
	named = map[string]bool{}
	for _, conversation := range s.conversations() {
		for _, other := range conversation.Calls() {
			lifetime, ours := state.CallLifetime, conversation == s.State
			if other.Dir == "" && ours {
				lifetime = ownEditLifetime
			} else if other.Dir == "" {
				lifetime = editLifetime
			}
			if time.Since(other.Time) > lifetime ||
				ours && (!s.Running(other) || s.call != nil && other.Key == s.call.Key) {
				continue
			}
			for path := range other.Named {
				named[path] = true
			}
			if ours && other.Dir != "" && other.Began.Before(s.began) {
				s.began = other.Began
			}
		}
	}
	return named
}

// pairMoves joins each file that the command deleted to the one that it became.
// Moving a folder leaves its files' times alone, so those pass for made by hand.
func (s *scan) pairMoves() {
	var gone, made []*source.File
	for _, e := range s.edits {
		if e.after.missing() && !e.before.missing() {
			gone = append(gone, e.before.standIn(e.path))
		}
	}
	all := map[string]edit{}
	for _, e := range slices.Concat(s.edits, s.byHand) {
		if all[e.path] = e; e.before.missing() && !e.after.missing() {
			made = append(made, e.after.standIn(e.path))
		}
	}
	moves, paired := delta.Renames(gone, made), map[string]bool{}
	var moved []edit
	for _, path := range slices.Sorted(maps.Keys(moves)) {
		from := moves[path]
		moved = append(moved, edit{path: path, from: from, before: all[from].before, after: all[path].after})
		paired[path], paired[from] = true, true
	}
	isPaired := func(e edit) bool { return paired[e.path] }
	s.edits, s.byHand = append(slices.DeleteFunc(s.edits, isPaired), moved...), slices.DeleteFunc(s.byHand, isPaired)
}

// standIn gives a file that cannot be read its version for a text, so that it too is followed if it only moves.
func (c content) standIn(path string) *source.File {
	if c.text == nil {
		return source.New(path, []byte(c.version))
	}
	return source.New(path, c.text)
}
