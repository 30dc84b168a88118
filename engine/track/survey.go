package track

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/engine/state"
	"kelpie/rules"
)

const (
	// A picture stores at most this much of the uncommitted work.
	maxPictureFiles = 5000
	maxPictureBytes = 128 << 20
	// blindWindow is taken for a command's length if nothing tells when it began.
	blindWindow = 10 * time.Second
)

// Look takes a picture of a work tree. Nothing in it is the conversation's.
func (t *Tracker) Look(ctx context.Context, root string) {
	t.survey(ctx, root, nil, state.Call{})
}

// AfterCommand records what a command changed.
func (t *Tracker) AfterCommand(ctx context.Context, call Call) (changes []Change) {
	defer t.State.End(call.Key)
	note, _ := t.State.Call(call.Key)
	unclaimed := slices.Concat(call.Named, slices.Collect(maps.Keys(note.Named)))
	// The longest comes first, so a file goes to the innermost tree that holds it.
	trees := slices.SortedFunc(slices.Values(call.Trees), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, root := range append(trees, "") {
		call.Named = nil
		unclaimed = slices.DeleteFunc(unclaimed, func(path string) bool {
			inside := root == "" || rules.Within(root, path)
			if inside {
				call.Named = append(call.Named, path)
			}
			return inside
		})
		if root != "" || len(call.Named) > 0 {
			changes = append(changes, t.survey(ctx, root, &call, note)...)
		}
	}
	return changes
}

// A survey compares one work tree with its last picture.
type survey struct {
	*memory
	call  *Call     // nil if no command ran
	began time.Time // what changed since is the command's doing
	// spoken holds the files that another call under way will answer for.
	spoken map[string]bool

	picture state.Picture
	spent   int // bytes that the picture has stored
	files   int // and files
	edits   []edit
	byHand  []edit
}

// survey records what changed in a tree, which is "" for files outside any.
func (t *Tracker) survey(ctx context.Context, root string, call *Call, note state.Call) []Change {
	if unlock, err := t.State.Lock(ctx); !t.Failed(err) {
		defer unlock()
	}
	s := &survey{memory: t.recall(ctx, root, note), call: call, picture: state.Picture{Root: root, Time: time.Now(), Dirty: map[string]state.Version{}}}
	defer s.close()
	if err := s.run(ctx); err != nil {
		t.Notices = append(t.Notices, finding.NotChecked(root, fmt.Errorf("cannot tell what shell commands change here: %w", err)))
		return nil
	}
	s.pairMoves()
	var byHand []string
	for _, e := range s.byHand {
		byHand = append(byHand, e.path)
	}
	changes := t.record(s.edits, byHand)
	if root != "" { // after the journal, so that a crash between the two loses no edit
		t.Failed(t.State.SavePicture(s.picture))
	}
	return changes
}

func (s *survey) run(ctx context.Context) error {
	dirty := map[string]bool{} // every file to look at, and whether it differs from HEAD
	var arrivals arrivals
	if s.call != nil {
		s.watchOtherCalls()
	}
	if s.repo != nil {
		status, err := s.repo.Status(ctx)
		if err != nil {
			return err
		}
		s.pictureRefs(ctx, status)
		if s.call != nil && !s.call.OnlyImports {
			if arrivals, err = s.arrivals(ctx); err != nil {
				return err
			}
		}
		for _, path := range slices.Concat(slices.Collect(maps.Keys(s.old.Dirty)), slices.Collect(maps.Keys(arrivals.committed))) {
			dirty[path] = false
		}
		for _, path := range status.Dirty {
			dirty[path] = true
		}
	}
	if err := s.addUnlisted(ctx, dirty); err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(dirty)) {
		s.examine(path, dirty[path], arrivals)
	}
	return ctx.Err()
}

// pictureRefs notes HEAD, and the stashes, since one that is popped leaves no trace.
func (s *survey) pictureRefs(ctx context.Context, status git.Status) {
	if s.picture.Head = status.Head; !s.pictured {
		s.old.Head = status.Head
	}
	if status.Stashed {
		for _, stash := range s.repo.Moves(ctx, "refs/stash", maxStashes) {
			s.picture.Stashes = append(s.picture.Stashes, stash.Commit)
		}
	}
}

// watchOtherCalls settles when the command began, and which files to leave to
// calls that are still under way.
func (s *survey) watchOtherCalls() {
	if s.began = s.note.Began; s.began.IsZero() && !s.pictured {
		s.began = time.Now().Add(-blindWindow)
	}
	s.spoken = map[string]bool{}
	for _, conversation := range s.conversations() {
		for _, other := range conversation.Calls() {
			own, age := conversation == s.State, time.Since(other.Time)
			// An edit takes no time, so one that lingers has failed or was refused.
			if own && (other.Key == s.call.Key || other.Command == "") || other.Command == "" && age > time.Minute || age > state.CallLifetime {
				continue
			}
			for path := range other.Named {
				s.spoken[path] = true
			}
			if own && other.Began.Before(s.began) {
				s.began = other.Began // the next picture will hide its changes from it
			}
		}
	}
	for _, path := range s.call.Named {
		delete(s.spoken, path)
	}
}

// addUnlisted adds the files that a call names or a tool wrote, which git does
// not list once they are deleted or committed.
func (s *survey) addUnlisted(ctx context.Context, dirty map[string]bool) error {
	if s.call == nil {
		return nil
	}
	var unlisted []string
	for _, path := range slices.Concat(s.call.Named, s.recordedHere()) {
		if _, listed := dirty[path]; !listed && s.differsFromNote(path) {
			unlisted, dirty[path] = append(unlisted, path), false
		}
	}
	if s.repo == nil {
		return nil
	}
	ignored, err := s.repo.Ignored(ctx, unlisted)
	for _, path := range ignored {
		delete(dirty, path)
	}
	return err
}

// differsFromNote spares asking git about each word of a command.
func (s *survey) differsFromNote(path string) bool {
	if version, noted := s.note.Named[path]; noted {
		return version != s.read(path).version
	}
	return notBefore(changeTime(path), s.began)
}

// examine decides whose a file's change is, if it changed, and pictures it.
func (s *survey) examine(path string, dirty bool, arrivals arrivals) {
	changed := changeTime(path)
	_, named := s.note.Named[path]
	if version, ok := s.old.Dirty[path]; ok && !named && !notBefore(changed, s.old.Time.Add(-clockLag)) {
		if dirty {
			s.picture.Dirty[path] = version
		}
		return
	}
	now := s.read(path)
	if dirty {
		s.picture.Dirty[path] = now.version
		if s.spent < maxPictureBytes && s.files < maxPictureFiles && s.Wanted(path) {
			s.spent, s.files = s.spent+len(now.text), s.files+1
			s.keep(path, now)
		}
	}
	own := s.call != nil && (named || notBefore(changed, s.began))
	if s.spoken[path] || own && s.call.OnlyImports || !own && !s.pictured {
		return
	}
	e := edit{path: path, before: s.known(path, now), after: now}
	switch {
	case e.before.version == now.version:
	case !own:
		s.byHand = append(s.byHand, e)
	default:
		e.before = s.origin(e, arrivals)
		s.edits = append(s.edits, e)
	}
}

// pairMoves joins each file that the command deleted to the one that it became.
// Moving a folder leaves its files' times alone, so those pass for made by hand.
func (s *survey) pairMoves() {
	var gone, made []Text
	for _, e := range s.edits {
		if e.after.missing() && !e.before.missing() {
			gone = append(gone, Text{e.path, e.before.version, e.before.text})
		}
	}
	all := map[string]edit{}
	for _, e := range slices.Concat(s.edits, s.byHand) {
		if all[e.path] = e; e.before.missing() && !e.after.missing() {
			made = append(made, Text{e.path, e.after.version, e.after.text})
		}
	}
	moves, paired := Moves(gone, made), map[string]bool{}
	var moved []edit
	for _, path := range slices.Sorted(maps.Keys(moves)) {
		from := moves[path]
		moved = append(moved, edit{path: path, from: from, before: all[from].before, after: all[path].after})
		paired[path], paired[from] = true, true
	}
	isPaired := func(e edit) bool { return paired[e.path] }
	s.edits, s.byHand = append(slices.DeleteFunc(s.edits, isPaired), moved...), slices.DeleteFunc(s.byHand, isPaired)
}
