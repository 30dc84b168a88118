package baseline

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// An Update brings the baseline of one folder into line with a scan.
type Update struct {
	Root string
	// Personal picks the baseline that git ignores.
	Personal bool
	// Checked reports whether the scan would have found a rule's findings in a file.
	// The entries for any other stay.
	Checked func(path, rule string) bool
	// Follow lets entries move with their files.
	Follow func(paths []string) map[string]string
	// Prune adds no entry. Those that stay are brought up to date all the same.
	Prune bool

	// Dropped are the entries that Draft left out.
	Dropped []Entry

	found map[string][]finding.Finding // by path
}

// Add takes in one of the scan's findings, which must be marked.
func (u *Update) Add(found *finding.Finding) {
	if u.found == nil {
		u.found = map[string][]finding.Finding{}
	}
	u.found[found.Path()] = append(u.found[found.Path()], *found)
}

// A Summary says what an Update did to a file.
type Summary struct {
	Path                         string
	Total, Added, Removed, Moved int
}

// Draft returns the baseline's new text, or nil if it would not change. A faulty one is an error.
func (u *Update) Draft() (summary Summary, next []byte, _ error) {
	summary = Summary{Path: Path(u.Root)}
	if u.Personal {
		summary.Path = personalPath(u.Root)
	}
	text, err := read(summary.Path)
	var old []Entry
	if text != nil {
		old, err = decode(withoutConflicts(text))
	}
	if err != nil {
		return summary, nil, fault(summary.Path, err)
	}
	entries := u.reconcile(old, &summary)
	// A checkout may have given the file other line ends, which are no change.
	next = encode(entries)
	if text == nil && len(entries) == 0 || bytes.Equal(next, source.New("", text).Plain()) {
		return summary, nil, nil
	}
	return summary, next, nil
}

// Save writes the draft, if there is one.
func (u *Update) Save() (Summary, error) {
	summary, next, err := u.Draft()
	if next == nil {
		return summary, err
	}
	root := disk.RootOf(u.Root)
	if ignore := filepath.Join(filepath.Dir(summary.Path), ".gitignore"); u.Personal {
		if _, missing := os.Lstat(ignore); missing != nil {
			if err := root.Write(ignore, []byte("*\n")); err != nil {
				return summary, err
			}
		}
	}
	return summary, root.Write(summary.Path, next)
}

func (u *Update) reconcile(old []Entry, summary *Summary) (entries []Entry) {
	summary.Moved = u.rename(old)
	ledger := Ledger{List: listOf(u.Root, old), Recheck: u.recheck, spent: map[*Entry]string{}}
	for _, path := range slices.Sorted(maps.Keys(u.found)) {
		findings := slices.Clone(u.found[path])
		ledger.Accept(findings)
		for _, found := range findings {
			if isOpen(found) && u.Prune {
				continue
			} else if isOpen(found) {
				summary.Added++
			}
			entries = append(entries, entryOf(fspath.Relative(u.Root, path), &found))
		}
	}
	for i, entry := range old {
		switch to := ledger.spent[&old[i]]; {
		case to == "" && u.Checked(entry.Path(u.Root), entry.Rule):
			summary.Removed++
			u.Dropped = append(u.Dropped, entry)
		case to == "":
			entries = append(entries, entry)
		case spelled(fspath.Relative(u.Root, to)) != entry.File:
			summary.Moved++
		}
	}
	summary.Total = len(entries)
	return entries
}

func (u *Update) recheck(rule *rules.Rule, paths []string) map[string][]finding.Finding {
	present := map[string][]finding.Finding{}
	for _, path := range paths {
		if u.Checked(path, rule.ID) {
			present[path] = u.found[path]
		}
	}
	return present
}

// rename gives entries the present names of their files, and counts those that change.
func (u *Update) rename(entries []Entry) (moved int) {
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = entry.Path(u.Root)
	}
	moves := u.Follow(slices.Compact(slices.Clone(paths)))
	for i, path := range paths {
		if to := moves[path]; to != "" && fspath.Within(u.Root, to) {
			entries[i].File = spelled(fspath.Relative(u.Root, to))
			moved++
		}
	}
	return moved
}
