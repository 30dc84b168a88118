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
	"kelpie/engine/source"
	"kelpie/engine/state"
	"kelpie/rules/fspath"
)

const (
	// A picture stores at most this much of the uncommitted work.
	maxPictureFiles = 5000
	maxPictureBytes = 128 << 20
	// blindWindow is taken for a command's length if nothing tells when it began.
	blindWindow = 10 * time.Second
)

// Look takes a picture of a work tree. Nothing in it is the conversation's, so it
// keeps the old picture while one of the conversation's commands may be writing.
func (t *Tracker) Look(ctx context.Context, root string) {
	busy := slices.ContainsFunc(t.State.Calls(), func(call state.Call) bool {
		return call.Dir != "" && t.Running(call)
	})
	if _, pictured := t.State.Picture(root); !pictured || !busy {
		t.scan(ctx, root, nil, state.Call{})
	}
}

// AfterCommand records what a command changed.
func (t *Tracker) AfterCommand(ctx context.Context, call Call) (changes []source.Change) {
	defer t.State.End(call.Key)
	note, _ := t.State.Call(call.Key)
	unclaimed := slices.Concat(call.Named, slices.Collect(maps.Keys(note.Named)))
	// The longest comes first, so a file goes to the innermost tree that holds it.
	trees := slices.SortedFunc(slices.Values(call.Trees), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, root := range append(trees, "") {
		call.Named = nil
		unclaimed = slices.DeleteFunc(unclaimed, func(path string) bool {
			inside := root == "" || fspath.Within(root, path)
			if inside {
				call.Named = append(call.Named, path)
			}
			return inside
		})
		if root == "" && call.Named == nil {
			break
		}
		found, ok := t.scan(ctx, root, &call, note)
		if changes = append(changes, found...); !ok && !call.Imports { // the files that it named need no git
			unclaimed = append(unclaimed, slices.DeleteFunc(call.Named, func(path string) bool {
				return !note.Names(path)
			})...)
		}
	}
	return changes
}

// A scan compares one work tree with its last picture.
//
// It reads the files first, then the calls under way, then the journals. A call
// is noted before it writes and stays noted until its journal has the change, so
// in that order whoever wrote a file is always found.
type scan struct {
	*history
	call  *Call     // nil if no command ran
	began time.Time // what changed since is the command's doing

	picture      state.Picture
	files, bytes int // that the picture has stored
	suspects     []suspect
	arrivals     arrivals

	edits, byHand []edit
	carried       []state.Edit
	stashed       map[string]bool // the files of the stashes in the last picture
}

// A suspect is a file that may have changed since it was last seen.
type suspect struct {
	path    string
	changed time.Time
	now     content
}

// scan records what changed in a tree, which is "" for files outside any.
func (t *Tracker) scan(ctx context.Context, root string, call *Call, note state.Call) (_ []source.Change, ok bool) {
	if unlock, err := t.State.Lock(ctx); !t.Failed(err) {
		defer unlock()
	}
	s := &scan{history: t.history(ctx, root, note), call: call, began: note.Began}
	defer s.close()
	s.picture = state.Picture{Root: root, Time: time.Now().UTC(), Dirty: map[string]state.Version{}}
	if s.began.IsZero() && !s.pictured {
		s.began = s.picture.Time.Add(-blindWindow)
	}
	if err := s.observe(ctx); err != nil {
		t.Notices = append(t.Notices,
			finding.NotChecked(root, fmt.Errorf("cannot tell what shell commands change here: %w", err)))
		return nil, false
	}
	s.attribute(ctx)
	var byHand []string
	for _, e := range s.byHand {
		byHand = append(byHand, e.path)
	}
	changes := t.record(s.edits, byHand)
	if s.carried != nil {
		t.Append(state.Record{Carried: s.carried})
	}
	if root != "" { // after the journal, so that a crash between the two loses no edit
		t.Failed(t.State.SavePicture(s.picture, t.Turn))
	}
	return changes, true
}

// observe takes the new picture, and gathers the suspects.
func (s *scan) observe(ctx context.Context) error {
	dirty := map[string]bool{} // every file to look at, and whether it differs from HEAD
	if s.repo != nil {
		status, err := s.Status(ctx, s.repo)
		if err != nil {
			return err
		}
		s.pictureRefs(ctx, status)
		if s.call != nil && !s.call.OnlyImports {
			if err := s.findArrivals(ctx); err != nil {
				return err
			}
		}
		for _, path := range slices.Concat(slices.Collect(maps.Keys(s.old.Dirty)),
			slices.Collect(maps.Keys(s.arrivals.committed))) {
			dirty[path] = false
		}
		for _, path := range status.Dirty {
			dirty[path] = true
		}
	}
	if s.call != nil {
		if err := s.addUnlisted(ctx, dirty); err != nil {
			return err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(dirty)) {
		s.examine(path, dirty[path])
	}
	return ctx.Err()
}

// pictureRefs notes HEAD, and the stashes, since one that is popped leaves no trace.
func (s *scan) pictureRefs(ctx context.Context, status git.Status) {
	if s.picture.Head = status.Head; !s.pictured {
		s.old.Head = status.Head
	}
	if status.Stashed {
		for _, stash := range s.repo.Moves(ctx, "refs/stash", maxStashes) {
			s.picture.Stashes = append(s.picture.Stashes, stash.Commit)
		}
	}
}

// addUnlisted adds the files that a call names or a tool wrote, which git does
// not list once they are deleted or committed.
func (s *scan) addUnlisted(ctx context.Context, dirty map[string]bool) error {
	var unlisted []string
	for _, path := range slices.Concat(s.call.Named, s.editedSincePicture()) {
		if _, listed := dirty[path]; !listed && s.touched(path) {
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

// touched spares asking git about each word of a command.
func (s *scan) touched(path string) bool {
	if version, noted := s.note.Named[path]; noted {
		return version != s.read(path).version
	}
	return NotBefore(changeTime(path), s.began)
}

// examine pictures a file. It reads only one that may have changed.
func (s *scan) examine(path string, dirty bool) {
	changed := changeTime(path)
	version, known := s.old.Dirty[path]
	if !known || s.note.Names(path) || NotBefore(changed, s.old.Time.Add(-clockLag)) {
		now := s.read(path)
		if version = now.version; s.pictured || s.call != nil {
			s.suspects = append(s.suspects, suspect{path, changed, now})
		}
		if dirty && s.bytes < maxPictureBytes && s.files < maxPictureFiles && s.Wanted(path) {
			s.files, s.bytes = s.files+1, s.bytes+len(now.text)
			s.keep(path, now)
		}
	}
	if dirty {
		s.picture.Dirty[path] = version
	}
}
