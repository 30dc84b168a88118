// Package track works out which changes on disk are a conversation's own.
//
// A change is the conversation's if it happened while one of its calls ran, no
// other conversation claimed it and git did not bring it in. Looking before
// every command would cost too much, so the tracker keeps a picture of each work
// tree from the last time it looked, and lets file times say what the command
// did since. When its state cannot be written it goes on, and says so.
package track

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/state"
	"kelpie/engine/store"
	"kelpie/engine/toolcall"
	"kelpie/rules/bounded"
)

// A Tracker follows one conversation, for the length of one hook.
type Tracker struct {
	State state.Conversation
	Turn  string // empty if the agent does not name its turns
	// Subagent names the one at work, if any. Its changes are its parent's too.
	Subagent string
	// Limit gives the most bytes that a file may have to be read.
	Limit func(path string) int
	// Wanted reports whether a rule reads a file. No other text is ever stored.
	Wanted func(path string) bool
	// Attributed reports whether a rule asks whose each line of a file is. For that a sketch will do.
	Attributed func(path string) bool
	// Secret reports whether a file's text may not be stored even so.
	Secret func(*source.File) bool
	// GitTimeout gives the time that git has to read a work tree.
	GitTimeout func(root string) time.Duration

	// Notices say what could not be followed.
	Notices    []finding.Notice
	complained bool
}

// A Call is a use of a tool, by what it may write.
type Call struct {
	Key   string   // the same before and after it
	Named []string // the files that it names
	// The rest describe a command, which may write to any file of Trees.
	Dir         string
	Trees       []string // the tops of git work trees
	Imports     bool     // it has git bring in code
	OnlyImports bool     // and writes nothing else
	Revisions   []string // words that may name where the code comes from
}

// Begin notes what a call is about to touch. Only the first command of a turn
// needs git, since the person has had the work tree until then.
func (t *Tracker) Begin(ctx context.Context, call Call) {
	for _, root := range call.Trees {
		if !t.State.PicturedIn(t.Turn, root) {
			t.Look(ctx, root)
		}
	}
	note := state.Call{
		Key: call.Key, Turn: t.Turn, By: t.Subagent, Named: map[string]state.Version{},
		Dir: call.Dir, Trees: call.Trees, Imports: call.Imports, OnlyImports: call.OnlyImports,
	}
	for _, path := range call.Named {
		present := t.read(path)
		note.Named[path] = present.version
		t.keep(path, present)
	}
	t.Failed(t.State.Begin(note))
}

// Running reports whether a call of the conversation that has not ended may still
// be at work. One from an earlier turn was refused or interrupted.
func (t *Tracker) Running(call state.Call) bool {
	return time.Since(call.Time) < state.CallLifetime && (call.Turn == t.Turn || call.Turn == "" || t.Turn == "")
}

// AfterEdit records what a tool other than the shell wrote.
func (t *Tracker) AfterEdit(
	ctx context.Context, key string, writes []toolcall.Write, repoOf func(path string) string,
) []source.Change {
	var edits []edit
	for _, write := range writes {
		next := edit{path: write.Path, from: write.From, after: t.read(write.Path)}
		if write.HasBefore {
			next.before = contentOf(source.WithLineEndsOf(write.Before, next.after.text))
		} else {
			next.before = t.lastSeen(ctx, key, repoOf(next.source()), next.source())
		}
		edits = append(edits, next)
	}
	defer t.State.End(key) // only once the journal speaks for the call
	return t.record(edits, nil)
}

// Rewritten records that a script changed files on the conversation's behalf.
func (t *Tracker) Rewritten(changes []source.Change) {
	edits := make([]edit, len(changes))
	for i, change := range changes {
		edits[i] = edit{
			path: change.After.Path, before: contentOf(change.Before.Text), after: contentOf(change.After.Text),
		}
	}
	t.record(edits, nil)
}

// Told records the findings that the agent heard of.
func (t *Tracker) Told(findings []finding.Finding) {
	if len(findings) > 0 {
		t.Append(state.Record{Told: AsTold(findings)})
	}
}

// Append adds a record to the journal for whoever is at work, and reports whether it could.
func (t *Tracker) Append(record state.Record) bool {
	record.By = t.Subagent
	return !t.Failed(t.State.Append(record))
}

// AsTold spells marked findings as the journal keeps them, by path.
func AsTold(findings []finding.Finding) map[string][]state.Told {
	told := map[string][]state.Told{}
	for _, found := range findings {
		fingerprint := strconv.FormatUint(uint64(found.Mark.Print), 16)
		told[found.Path()] = append(told[found.Path()], state.Told{Rule: found.Rule.ID, Print: fingerprint})
	}
	return told
}

// EndTurn hands the work tree back to the person.
func (t *Tracker) EndTurn() { t.Failed(t.State.EndTurn()) }

// Failed takes the result of a write to the state, and reports whether it failed.
func (t *Tracker) Failed(err error) bool {
	if err != nil && !t.complained {
		t.complained = true
		if reason, ok := errors.AsType[syscall.Errno](err); ok {
			err = reason // the names of files within the state mean nothing to the person
		}
		mend := "make room there, or set XDG_STATE_HOME"
		if errors.Is(err, state.ErrDamaged) {
			mend = "`kelpie check --since HEAD` checks the work"
		}
		notice := finding.Failure(fmt.Sprintf(
			"cannot keep track of this conversation, so shell commands and the stop are not fully checked: %v; %s", err,
			mend))
		notice.Place.File = store.Home()
		t.Notices = append(t.Notices, notice)
	}
	return err != nil
}

// A content is one version of a file. If err is set, its text is not to be had.
type content struct {
	version state.Version
	text    []byte
	err     error
	// sketched is set if text has only the lines that the file still has.
	sketched bool
}

func contentOf(text []byte) content { return content{version: state.VersionOf(text), text: text} }

func (c content) missing() bool { return c.version == "" }

// unknown is the version of a file that exists and could not be read.
const unknown state.Version = "unknown"

// read takes anything but a regular file for no file, as a walk does.
func (t *Tracker) read(path string) content {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return content{}
	}
	text, err := bounded.ReadFile(path, t.Limit(path), "limits.sourceFile")
	if errors.Is(err, os.ErrNotExist) {
		return content{}
	} else if err != nil {
		stamp := state.Digest(strconv.FormatInt(info.Size(), 10), info.ModTime().Format(time.RFC3339Nano))
		return content{version: state.Version(stamp), err: err}
	}
	return contentOf(text)
}

// stored returns an earlier content of a file whose present one is now.
func stored(store state.Conversation, version state.Version, now content) content {
	if version == now.version {
		return now
	}
	text, err := store.Text(version)
	if err != nil {
		if sketch, ok := store.Sketch(version); ok {
			return content{version: version, text: fillIn(sketch, now.text), sketched: true}
		}
	}
	return content{version: version, text: text, err: err}
}

func (t *Tracker) keep(path string, c content) {
	switch {
	case c.err != nil || c.missing() || c.sketched:
	case t.Wanted(path) && !t.Secret(source.New(path, c.text)):
		t.Failed(t.State.Keep(c.version, c.text))
	case t.Wanted(path) || t.Attributed(path):
		t.Failed(t.State.KeepSketch(c.version, sketchOf(c.text)))
	}
}

// An edit is what became of one file.
type edit struct {
	path, from    string // from is set if the file moved
	before, after content
}

func (e edit) source() string {
	if e.from != "" {
		return e.from
	}
	return e.path
}

// record enters edits in the journal, and returns those that a rule reads.
func (t *Tracker) record(edits []edit, byHand []string) (changes []source.Change) {
	record := state.Record{ByHand: byHand}
	for _, e := range edits {
		if e.before.version == e.after.version && e.from == "" {
			continue
		}
		if t.keep(e.source(), e.before); e.from != "" && !t.Wanted(e.from) && !t.Secret(source.New(e.from, nil)) {
			t.keep(e.path, e.before)
		}
		t.keep(e.path, e.after)
		record.Edits = append(record.Edits,
			state.Edit{Path: e.path, From: e.from, Before: e.before.version, After: e.after.version})
		if change, ok := t.change(e); ok {
			changes = append(changes, change)
		}
	}
	if len(record.Edits)+len(byHand) > 0 {
		t.Append(record)
	}
	if slices.ContainsFunc(edits, callsForSweep) {
		t.DropSpentTexts()
	}
	return changes
}

// change returns an edit's texts, if a rule reads them and they are to be had.
func (t *Tracker) change(e edit) (change source.Change, ok bool) {
	if !t.Wanted(e.path) {
		return change, false
	}
	if e.before.version == e.after.version {
		e.before = e.after
	}
	for _, side := range []content{e.after, e.before} {
		if side.err != nil {
			if !e.after.missing() {
				t.Notices = append(t.Notices, finding.NotChecked(e.path, side.err))
			}
			return change, false
		}
	}
	if !e.before.missing() {
		change.Before = source.New(e.source(), e.before.text)
	}
	if !e.after.missing() {
		change.After = source.New(e.path, e.after.text)
	}
	return change, true
}
