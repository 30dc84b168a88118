// Package baseline reads and writes the list of findings that a team has
// accepted for now.
//
// An entry is a finding's file, rule and mark, and never its position or its code.
// Entries stand for earlier findings, so package delta says which finding each
// excuses: one at most, and a second copy of an old violation is still new.
package baseline

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// MaxSize is the most bytes that a baseline may have.
const MaxSize = 1 << 30

// Path returns where the baseline of a configuration's folder lies.
func Path(root string) string { return filepath.Join(root, ".kelpie", "baseline.json") }

// personalPath holds the entries for one person's rules, out of the team's sight.
func personalPath(root string) string {
	return filepath.Join(root, ".kelpie", "local", "baseline.json")
}

// Files lists every file that a root's accepted findings may be read from.
func Files(root string) []string {
	personal := personalPath(root)
	if !fspath.Exists(personal) { // local rules reach a linked worktree, so their entries do too
		personal = cmp.Or(fspath.WorkTreeAt(fspath.Repository(root)).InMain(personal), personal)
	}
	return []string{Path(root), personal, bullyPath(root)}
}

// Faults says what keeps the baseline of root from being in force.
func Faults(root string) []finding.Notice { return Open(root).faults }

// A List is the entries of one folder's baselines. It never changes once made.
type List struct {
	root   string
	byFile map[string][]*Entry
	// alike holds the entries under each hash by which a finding in another file could be theirs.
	alike  func() map[string][]*Entry
	bully  bullyList
	faults []finding.Notice
}

// Open reads the baselines of a folder. One that is faulty excuses nothing.
func Open(root string) *List {
	var changes []source.Change
	var faults []finding.Notice
	for _, path := range Files(root) {
		if text, err := read(path); err != nil {
			faults = append(faults, fault(path, err))
		} else if text != nil {
			changes = append(changes, source.Change{After: source.New(path, text)})
		}
	}
	l := Added(root, changes)
	l.faults = append(faults, l.faults...)
	return l
}

// Added returns the entries that some changes put into a folder's baselines.
func Added(root string, changes []source.Change) *List {
	var entries []Entry
	var bully bullyList
	var faults []finding.Notice
	for _, change := range changes {
		var err error
		switch path := change.Path(); {
		case change.After == nil:
		case path == bullyPath(root):
			bully, err = decodeBully(change.After.Text)
		case slices.Contains(Files(root), path):
			var added []Entry
			added, err = addedEntries(change)
			entries = append(entries, added...)
		}
		if err != nil {
			faults = append(faults, fault(change.Path(), err))
		}
	}
	l := listOf(root, entries)
	l.bully, l.faults = bully, faults
	return l
}

func addedEntries(change source.Change) ([]Entry, error) {
	entries, err := decode(change.After.Text)
	if change.Before == nil {
		return entries, err
	}
	earlier, _ := decode(change.Before.Text) // a faulty one had none
	had := map[Entry]int{}
	for _, entry := range earlier {
		had[entry]++
	}
	return slices.DeleteFunc(entries, func(entry Entry) bool {
		had[entry]--
		return had[entry] >= 0
	}), err
}

func listOf(root string, entries []Entry) *List {
	l := &List{root: root, byFile: map[string][]*Entry{}}
	for i := range entries {
		l.byFile[entries[i].File] = append(l.byFile[entries[i].File], &entries[i])
	}
	l.alike = sync.OnceValue(func() map[string][]*Entry {
		alike := map[string][]*Entry{}
		for i, entry := range entries {
			for _, hash := range entry.likenesses() {
				alike[hash] = append(alike[hash], &entries[i])
			}
		}
		return alike
	})
	return l
}

// Blank reports whether the list has nothing to say of any finding.
func (l *List) Blank() bool { return len(l.byFile)+len(l.bully)+len(l.faults) == 0 }

// read returns nil for a baseline that does not exist.
func read(path string) ([]byte, error) {
	text, err := bounded.ReadFile(path, MaxSize, "")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

func fault(path string, err error) finding.Notice {
	located, _ := errors.AsType[lineError](err)
	place := rules.Place{File: path, Line: located.line}
	return finding.Notice{
		Cause: rules.Unreadable, Place: place, Message: "the baseline is not in force: " + err.Error(),
	}
}

// IsOne reports whether a change is to a baseline in kelpie's format.
func IsOne(change source.Change) bool { return filepath.Base(change.Path()) == "baseline.json" }

// Growth returns how many more findings of each rule a baseline accepts after a change. A faulty one accepts none.
func Growth(change source.Change) map[string]int {
	growth := map[string]int{}
	for sign, file := range map[int]*source.File{-1: change.Before, 1: change.After} {
		if file != nil && IsOne(change) {
			entries, _ := decode(file.Text)
			for _, entry := range entries {
				growth[entry.Rule] += sign
			}
		}
	}
	return growth
}
