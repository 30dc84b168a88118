package baseline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/seeded"
)

func found(root, name, rule, code string) finding.Finding {
	return finding.Finding{Rule: &rules.Rule{ID: rule}, File: source.New(filepath.Join(root, name), []byte(code)), Span: source.Span{End: len(code)}}
}

func unmoved([]string) map[string]string { return nil }

func record(t rapid.TB, root string, findings []finding.Finding) []byte {
	update := Update{Root: root, Follow: unmoved, Checked: func(Entry) bool { return true }}
	for i := range findings {
		update.Add(&findings[i])
	}
	if _, err := update.Save(); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(Path(root))
	return text
}

// A change to these bytes would void every baseline that users have committed.
func TestTheFormatIsStable(t *testing.T) {
	root := t.TempDir()
	text := record(t, root, []finding.Finding{
		found(root, "b.py", "no-print", "print(1)"), found(root, "a.py", "no-print", "  print(1)\r\n"), found(root, "a.py", "no-print", "print(1)"),
	})
	want := `{"version": 1, "findings": [
["a.py", "no-print", "d6c2502bc120f0e1"],
["a.py", "no-print", "d6c2502bc120f0e1"],

["b.py", "no-print", "d6c2502bc120f0e1"],

null]}
`
	if diff := cmp.Diff(want, string(text)); diff != "" {
		t.Error(diff)
	}
}

func TestWhatWasRecordedIsAcceptedInAnyLayout(t *testing.T) {
	root := t.TempDir()
	odd := rapid.SampledFrom([]string{"a", "a.py", `a", "b`, `["a`, "dir/a", "ü<\n", `a\`, "<<<<<<<", "b", "c", "d", "e"})
	layouts := []func([]byte) []byte{
		bytes.Clone,
		func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")) },
		func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte(" ")) },
		func(text []byte) []byte { return append([]byte(source.BOM), text...) },
		func(text []byte) []byte {
			var formatted bytes.Buffer
			_ = json.Indent(&formatted, text, "", "  ")
			return formatted.Bytes()
		},
	}
	seeded.Check(t, func(t *rapid.T) {
		var all []finding.Finding
		byFile := map[string][]finding.Finding{}
		for range rapid.IntRange(1, 40).Draw(t, "count") {
			next := found(root, odd.Draw(t, "file"), odd.Draw(t, "rule"), odd.Draw(t, "code"))
			all, byFile[next.Path()] = append(all, next), append(byFile[next.Path()], next)
		}
		text := record(t, root, all)
		if err := os.WriteFile(Path(root), layouts[rapid.IntRange(0, len(layouts)-1).Draw(t, "layout")](text), 0o600); err != nil {
			t.Fatal(err)
		}
		var store Store
		for _, findings := range byFile {
			accepted, notices := store.Accepted(root, findings, unmoved)
			if diff := cmp.Diff(finding.Count(findings), accepted); diff != "" || notices != nil {
				t.Fatal(diff, notices)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(encode([]Entry{{"a", "b", "c"}}))
	f.Add([]byte("<<<<<<< ours\n"))
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, text []byte) {
		entries, err := decode(withoutConflicts(text))
		if err != nil {
			return
		}
		if again, err := decode(encode(entries)); err != nil || !cmp.Equal(entries, again) {
			t.Errorf("%v became %v, %v", entries, again, err)
		}
	})
}

func BenchmarkOneFileOfAHundredThousandEntries(b *testing.B) {
	root := b.TempDir()
	findings := make([]finding.Finding, 100_000)
	for i := range findings {
		findings[i] = found(root, fmt.Sprintf("src/package%d/file%d.py", i/1000, i/10), "no-print", fmt.Sprint(i))
	}
	record(b, root, findings)
	for b.Loop() {
		if accepted, _ := new(Store).Accepted(root, findings[50_000:50_010], unmoved); len(accepted) != 10 {
			b.Fatal(accepted)
		}
	}
}
