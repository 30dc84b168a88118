package baseline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"kelpie/engine/delta"
	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/seeded"
)

// found is a finding of the first call in a line of Python or, with none, of the whole line.
func found(root, name, rule, code string) finding.Finding {
	file := source.New(filepath.Join(root, name), []byte(code))
	one := finding.Finding{Rule: &rules.Rule{ID: rule}, File: file, Span: source.Span{End: len(code)}}
	if !strings.Contains(code, "print(") {
		delta.NewMarker(nil).Report(&one)
		return one
	}
	tree, _ := syntax.Parse(syntax.ForFile("a.py", nil), file.Text)
	call := tree.Parent(tree.Innermost(strings.Index(code, "print(")))
	one.Node, one.Span, one.Language = int32(call), tree.Span(call), "Python"
	delta.NewMarker(tree).Match(&one)
	return one
}

func allAccepted(root string, findings []finding.Finding) bool {
	findings = slices.Clone(findings)
	ledger := Ledger{List: Open(root), Recheck: func(*rules.Rule, []string) map[string][]finding.Finding { return nil }}
	return ledger.Accept(findings) == nil && !slices.ContainsFunc(findings, isOpen)
}

func unmoved([]string) map[string]string { return nil }

func record(t rapid.TB, root string, findings []finding.Finding) []byte {
	update := Update{Root: root, Follow: unmoved, Checked: func(_, _ string) bool { return true }}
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
		found(root, "b.py", "no-print", "def f():\n  x = print(1)\n"),
		found(root, "a.py", "no-print", "print( 1 )\r\n"),
		found(root, "a.py", "no-print", "print(1)"), found(root, "c.txt", "lint", "text"),
	})
	want := `{"version": 2, "findings": [
["a.py", "no-print", "97b7500797b7500700000000a81d06ed"],
["a.py", "no-print", "97b7500797b7500700000000a81d06ed"],

["b.py", "no-print", "97b7500797a718749ff3ba9a9ff3ba9a"],

["c.txt", "lint", "1e37a6c01e37a6c000000000826f6703"],

null]}
`
	if diff := cmp.Diff(want, string(text)); diff != "" {
		t.Error(diff)
	}
}

func TestVersion1OpensWholeAndPruningMigratesIt(t *testing.T) {
	root := t.TempDir()
	const released = `{"version": 1, "findings": [
["a.py", "no-print", "d6c2502bc120f0e1"],

["unchecked.py", "no-print", "d6c2502bc120f0e1"],

null]}`
	if err := disk.Write(Path(root), []byte(released)); err != nil {
		t.Fatal(err)
	}
	one, other := found(root, "a.py", "no-print", "print(1)"), found(root, "unchecked.py", "no-print", "print(1)")
	for range 2 {
		if !allAccepted(root, []finding.Finding{one}) || !allAccepted(root, []finding.Finding{other}) ||
			allAccepted(root, []finding.Finding{one, one}) {
			t.Error("each entry must excuse one finding")
		}
		update := Update{Root: root, Prune: true, Follow: unmoved}
		update.Checked = func(path, _ string) bool { return path == one.Path() }
		update.Add(&one)
		update.Add(&one)
		if _, err := update.Save(); err != nil {
			t.Fatal(err)
		}
	}
	if text, _ := os.ReadFile(Path(root)); !bytes.Contains(text, []byte(entryOf("a.py", &one).Code)) {
		t.Errorf("not migrated:\n%s", text)
	}
}

func TestWhatWasRecordedIsAcceptedInAnyLayout(t *testing.T) {
	root := t.TempDir()
	odd := rapid.SampledFrom([]string{
		"a", "a.py", `a", "b`, `["a`, "dir/a", "ü<\n", `a\`, "<<<<<<<", "b", "c", "d", "e",
	})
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
		if err := os.WriteFile(Path(root), layouts[rapid.IntRange(0, len(layouts)-1).Draw(t, "layout")](text),
			0o600); err != nil {
			t.Fatal(err)
		}
		for _, findings := range byFile {
			if !allAccepted(root, findings) {
				t.Fatal(findings[0].Path())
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
		if !allAccepted(root, findings[50_000:50_010]) {
			b.Fatal("a finding was not accepted")
		}
	}
}
