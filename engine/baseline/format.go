package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"kelpie/engine/finding"
	"kelpie/engine/source"
)

// The file is JSON with one entry a line. The closing null lets every entry end
// in a comma, so that adding or removing one touches no other line.
const (
	version = 1
	header  = `{"version": 1, "findings": [`
	footer  = `null]}`
)

// An Entry excuses one finding.
type Entry struct {
	File string // from the root, with slashes
	Rule string
	Code string // a hash of the finding's key, whose text might be a secret
}

// Path returns the entry's file, given the root of its baseline.
func (e Entry) Path(root string) string { return filepath.Join(root, filepath.FromSlash(e.File)) }

func entryOf(name string, key finding.Key) Entry {
	return Entry{spelled(name), key.Rule, fmt.Sprintf("%016x", xxh3.HashString(key.Text))}
}

// spelled is a name as it reads back from JSON, which holds only UTF-8.
func spelled(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // no string fails
	return quoted
}

func lineStart(name string) []byte { return fmt.Appendf(nil, "[%s, ", quote(spelled(name))) }

func (e Entry) lineEnd() []byte { return append(quote(e.Code), "],"...) }

func (e Entry) line() []byte {
	return fmt.Appendf(lineStart(e.File), "%s, %s", quote(e.Rule), e.lineEnd())
}

// encode sorts the entries. A blank line after each file's keeps git from seeing
// a conflict between changes to two files.
func encode(entries []Entry) []byte {
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Code, b.Code))
	})
	text := []byte(header + "\n")
	for i, entry := range entries {
		if text = append(append(text, entry.line()...), '\n'); i+1 == len(entries) || entries[i+1].File != entry.File {
			text = append(text, '\n')
		}
	}
	return append(text, footer+"\n"...)
}

// hasLayout reports whether text looks as encode left it.
func hasLayout(text []byte) bool {
	first, _, _ := bytes.Cut(text, []byte{'\n'})
	return string(bytes.TrimSpace(first)) == header && bytes.HasSuffix(bytes.TrimSpace(text), []byte(footer)) &&
		!bytes.Contains(text, []byte("<<<<<<<"))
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
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		mend := "restore it from git, or delete it and run `kelpie baseline`"
		if bytes.Contains(text, []byte("<<<<<<<")) {
			mend = "run `kelpie baseline --prune` to settle the merge conflict"
		}
		return nil, lineError{source.New("", text).LineOf(int(syntax.Offset)-1) + 1, fmt.Errorf("it is not valid JSON; %s", mend)}
	}
	if whole.Version > version {
		return nil, fmt.Errorf("it has version %d, and this kelpie reads version %d; upgrade kelpie", whole.Version, version)
	} else if err != nil || whole.Version != version {
		return nil, errors.New("it is not a kelpie baseline; delete it and run `kelpie baseline`")
	}
	var entries []Entry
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
