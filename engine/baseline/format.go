package baseline

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/source"
)

// The file is JSON with one entry a line. The closing null lets every entry end
// in a comma, so that adding or removing one touches no other line.
const (
	version = 2
	header  = `{"version": 2, "findings": [`
	footer  = `null]}`
)

// An Entry excuses one finding.
type Entry struct {
	File string // from the root, with slashes
	Rule string
	// Code is the four hashes of a mark that can be stored, in hexadecimal. An entry
	// from version 1 keeps its one hash until its finding is seen again.
	Code string
}

const hashDigits = 8

// Path returns the entry's file, given the root of its baseline.
func (e Entry) Path(root string) string { return filepath.Join(root, filepath.FromSlash(e.File)) }

func entryOf(name string, found *finding.Finding) Entry {
	m := found.Mark
	return Entry{spelled(name), found.Rule.ID, fmt.Sprintf("%08x%08x%08x%08x", m.Print, m.Line, m.Within, m.Gist)}
}

func (e Entry) mark() (_ finding.Mark, ok bool) {
	hashes, err := hex.DecodeString(e.Code)
	if err != nil || len(e.Code) != 4*hashDigits {
		return finding.Mark{}, false
	}
	at := func(index int) uint32 { return binary.BigEndian.Uint32(hashes[4*index:]) }
	return finding.Mark{Print: at(0), Line: at(1), Within: at(2), Gist: at(3)}, true
}

// likenesses are what a finding keeps of its entry when it moves, or is edited.
func (e Entry) likenesses() []string {
	if len(e.Code) != 4*hashDigits {
		return []string{e.Code}
	}
	return []string{e.Code[:hashDigits], e.Code[3*hashDigits:]}
}

// spelled is a name as it reads back from JSON, which holds only UTF-8.
func spelled(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }

// encode sorts the entries. A blank line after each file's keeps git from seeing
// a conflict between changes to two files.
func encode(entries []Entry) []byte {
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Code, b.Code))
	})
	text := []byte(header + "\n")
	for i, entry := range entries {
		for j, part := range []string{entry.File, entry.Rule, entry.Code} {
			text, _ = jsontext.AppendQuote(append(text, []string{"[", ", ", ", "}[j]...), part) // it mends bad UTF-8
		}
		if text = append(text, "],\n"...); i+1 == len(entries) || entries[i+1].File != entry.File {
			text = append(text, '\n')
		}
	}
	return append(text, footer+"\n"...)
}

type lineError struct {
	line int
	error
}

// decode reads a baseline in any layout, since a formatter may have been at it.
func decode(text []byte) ([]Entry, error) {
	var whole struct {
		Version  int         `json:"version"`
		Findings [][3]string `json:"findings"`
	}
	text = bytes.TrimPrefix(text, []byte(source.BOM))
	err := json.Unmarshal(text, &whole)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		mend := "restore it from git, or delete it and run `kelpie baseline`"
		if bytes.Contains(text, []byte("<<<<<<<")) {
			mend = "run `kelpie baseline --prune` to settle the merge conflict"
		}
		line := source.New("", text).LineOf(min(int(syntax.ByteOffset), len(text)-1)) + 1
		return nil, lineError{line, fmt.Errorf("it is not valid JSON; %s", mend)}
	}
	if whole.Version > version {
		return nil, fmt.Errorf("it has version %d, and this kelpie reads version %d; upgrade kelpie", whole.Version,
			version)
	} else if err != nil || whole.Version < 1 {
		return nil, errors.New("it is not a kelpie baseline; delete it and run `kelpie baseline`")
	}
	entries := make([]Entry, 0, len(whole.Findings))
	for _, parts := range whole.Findings {
		if parts[1] != "" {
			entries = append(entries, Entry{parts[0], parts[1], parts[2]})
		}
	}
	return entries, nil
}

// withoutConflicts keeps both sides of each merge conflict.
func withoutConflicts(text []byte) (kept []byte) {
	for line := range bytes.Lines(text) {
		if !bytes.ContainsAny(line[:1], "<=>|") {
			kept = append(kept, line...)
		}
	}
	return kept
}
