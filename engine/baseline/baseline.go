// Package baseline reads and writes the list of findings that a team has
// accepted for now.
//
// An entry is a finding's file, rule and key, and never its position, so it
// stays true while lines move. The list is a multiset: one entry excuses one
// finding, and a second copy of an old violation is still new.
package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"kelpie/engine/finding"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// Path returns where the baseline of a configuration's folder lies.
func Path(root string) string { return filepath.Join(root, ".kelpie", "baseline.json") }

// Faults says what keeps the baseline of root from being in force.
func Faults(root string) []finding.Notice { return open(root).faults }

// personalPath holds the entries for one person's rules, out of the team's sight.
func personalPath(root string) string {
	return filepath.Join(root, ".kelpie", "local", "baseline.json")
}

// Files lists every file that a root's accepted findings may be read from.
func Files(root string) []string { return []string{Path(root), personalPath(root), bullyPath(root)} }

// A Store reads each baseline when it is first asked about. Its zero value is
// ready, and it is safe for concurrent use.
type Store struct {
	mutex sync.Mutex
	lists map[string]*list // by root
}

// A Follower returns the present path of each of paths that has moved.
type Follower func(paths []string) map[string]string

// Accepted counts how many findings of each key the baseline of root excuses.
// The findings are all in one file. A baseline that is faulty excuses none. With a
// nil follow, entries keep to the paths that they name.
func (s *Store) Accepted(root string, findings []finding.Finding, follow Follower) (map[finding.Key]int, []finding.Notice) {
	s.mutex.Lock()
	if s.lists == nil {
		s.lists = map[string]*list{}
	}
	if s.lists[root] == nil {
		s.lists[root] = open(root)
	}
	list, name := s.lists[root], fspath.Relative(root, findings[0].Path())
	lines := list.search(lineStart(name))
	if lines == nil && follow != nil {
		if former := list.formerName(root, findings, follow); former != "" {
			name, lines = former, list.search(lineStart(former))
		}
	}
	s.mutex.Unlock()

	accepted := list.bully.accepted(fspath.Relative(root, findings[0].Path()), findings)
	if lines != nil {
		for key := range finding.Count(findings) {
			accepted[key] = max(accepted[key], lines[string(entryOf(name, key).line())])
		}
	}
	return accepted, list.faults
}

// A list is one folder's baseline. It stays text, since a hook wants only one
// file's entries and has no time to decode the rest.
type list struct {
	text     []byte
	searches int
	// These hold the lines, and each is made once searching stops paying.
	byStart, byEnd map[string][][]byte

	former map[string]string // the names that entries have for moved files, by path
	bully  bullyList
	faults []finding.Notice
}

const maxSearches = 8

func open(root string) *list {
	l := &list{former: map[string]string{}}
	for _, path := range []string{Path(root), personalPath(root)} {
		text, err := read(path)
		if err == nil && text != nil && !hasLayout(text) {
			var entries []Entry
			entries, err = decode(text)
			text = encode(entries)
		}
		switch {
		case err != nil:
			l.faults = append(l.faults, fault(path, err))
		case l.text == nil: // spares copying a long baseline
			l.text = text
		default:
			l.text = append(l.text, text...)
		}
	}
	var err error
	if l.bully, err = readBully(root); err != nil {
		l.faults = append(l.faults, fault(bullyPath(root), err))
	}
	return l
}

// read returns nil for a baseline that does not exist.
func read(path string) ([]byte, error) {
	const limit = 1 << 30
	text, err := bounded.ReadFile(path, limit, "")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

func fault(path string, err error) finding.Notice {
	notice := finding.Notice{Cause: rules.Unreadable, Place: rules.Place{File: path}, Message: "the baseline is not in force: " + err.Error()}
	if located, ok := errors.AsType[lineError](err); ok {
		notice.Place.Line = located.line
	}
	return notice
}

// formerName returns the name under which a moved file's entries stand, or "".
// Only the files that have an entry like one of its findings are followed.
func (l *list) formerName(root string, findings []finding.Finding, follow Follower) string {
	path := findings[0].Path()
	if l.text == nil || l.former[path] != "" {
		return l.former[path]
	}
	var alike []string
	for key := range finding.Count(findings) {
		for line := range l.search(entryOf("", key).lineEnd()) {
			var name string
			if json.NewDecoder(strings.NewReader(line[1:])).Decode(&name) == nil {
				alike = append(alike, Entry{File: name}.Path(root))
			}
		}
	}
	slices.Sort(alike)
	alike = slices.Compact(alike)
	moves := follow(alike)
	for _, from := range alike {
		if to := moves[from]; to != "" {
			l.former[to] = fspath.Relative(root, from)
		}
	}
	return l.former[path]
}

// search counts the lines that have a lineStart or a lineEnd. It does not rely
// on their order, which a merge may upset.
func (l *list) search(part []byte) (lines map[string]int) {
	count := func(line []byte) {
		if lines == nil {
			lines = map[string]int{}
		}
		lines[string(bytes.TrimSpace(line))]++
	}
	if l.searches++; l.searches <= maxSearches {
		for rest := l.text; ; {
			at := bytes.Index(rest, part)
			if at < 0 {
				return lines
			}
			var line []byte
			line, rest, _ = bytes.Cut(rest[bytes.LastIndexByte(rest[:at], '\n')+1:], []byte{'\n'})
			count(line)
		}
	}
	index, keyOf := &l.byStart, startKey
	if part[0] != '[' {
		index, keyOf = &l.byEnd, endKey
	}
	if *index == nil {
		*index = map[string][][]byte{}
		for line := range bytes.Lines(l.text) {
			line = bytes.TrimSpace(line)
			key := keyOf(line)
			(*index)[key] = append((*index)[key], line)
		}
	}
	for _, line := range (*index)[keyOf(part)] {
		if bytes.Contains(line, part) {
			count(line)
		}
	}
	return lines
}

// startKey is a line up to the end of its file name, or of a part of an odd one.
func startKey(line []byte) string {
	key, _, _ := bytes.Cut(line, []byte(`", `))
	return string(key)
}

func endKey(line []byte) string { return string(line[bytes.LastIndexByte(line, ' ')+1:]) }
