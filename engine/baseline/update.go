package baseline

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/rules/fspath"
)

// An Update brings the baseline of one folder into line with a scan.
type Update struct {
	Root string
	// Personal picks the baseline that git ignores.
	Personal bool
	// Checked reports whether the scan would have found an entry's finding, had it
	// been there. Any other entry stays.
	Checked func(Entry) bool
	// Follow lets entries move with their files.
	Follow Follower
	// Prune only removes entries.
	Prune bool

	found map[Entry]int
}

// Add takes in one of the scan's findings.
func (u *Update) Add(found *finding.Finding) {
	if u.found == nil {
		u.found = map[Entry]int{}
	}
	u.found[entryOf(fspath.Relative(u.Root, found.Path()), found.Key())]++
}

// A Summary says what an Update did to a file.
type Summary struct {
	Path                         string
	Total, Added, Removed, Moved int
}

// Save writes the baseline if that changes it. It leaves a faulty one alone.
func (u *Update) Save() (Summary, error) {
	summary := Summary{Path: Path(u.Root)}
	if u.Personal {
		summary.Path = personalPath(u.Root)
	}
	text, err := read(summary.Path)
	var old []Entry
	if text != nil {
		old, err = decode(withoutConflicts(text))
	}
	if err != nil {
		return summary, fault(summary.Path, err)
	}
	summary.Moved = u.rename(old)
	var entries []Entry
	for _, entry := range old {
		if u.found[entry] > 0 {
			u.found[entry]--
		} else if u.Checked(entry) {
			summary.Removed++
			continue
		}
		entries = append(entries, entry)
	}
	for entry, count := range u.found {
		for ; count > 0 && !u.Prune; count-- {
			entries = append(entries, entry)
			summary.Added++
		}
	}
	summary.Total = len(entries)
	// A checkout may have given the file other line ends, which are no change.
	next := encode(entries)
	if text == nil && len(entries) == 0 || bytes.Equal(next, bytes.ReplaceAll(text, []byte("\r"), nil)) {
		return summary, nil
	}
	if ignore := filepath.Join(filepath.Dir(summary.Path), ".gitignore"); u.Personal {
		if _, missing := os.Lstat(ignore); missing != nil {
			if err := disk.Write(ignore, []byte("*\n")); err != nil {
				return summary, err
			}
		}
	}
	return summary, disk.Write(summary.Path, next)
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
