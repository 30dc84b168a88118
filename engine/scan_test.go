package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kelpie/engine/finding"
	"kelpie/rules/fspath"
	"kelpie/rules/hometest"
)

func TestATreeTooLargeToHoldIsScannedWholeAndInOrder(t *testing.T) {
	hometest.New(t)
	root := fspath.Real(t.TempDir())
	write := func(name, text string) {
		path := filepath.Join(root, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	write(".kelpie/rules/r.yml", "{language: js, message: $A, rule: {pattern: f($A)}}")
	var want []string
	for i := range 2 * maxHeld {
		want = append(want, fmt.Sprint(i))
		write(fmt.Sprintf("%c/%04d.js", 'a'+i/maxHeld, i), fmt.Sprintf("f(%d)", i))
	}
	a, b := filepath.Join(root, "a"), filepath.Join(root, "b")
	for round, paths := range [][]string{{b, a}, {b, a}, {root}, {root}, {a, root, filepath.Join(b, "3000.js")}} {
		want[3000] = fmt.Sprint("x", round)
		write("b/3000.js", "f("+want[3000]+")")
		e := New(Options{Cache: true})
		listing, files := e.List(t.Context(), paths), 0
		var got []string
		notices := e.Scan(t.Context(), listing, func(findings []finding.Finding) {
			files++
			for _, found := range findings {
				got = append(got, found.Message)
			}
		})
		if diff := cmp.Diff(want, got); diff != "" || len(notices) > 0 || files != listing.Count {
			t.Fatalf("round %d: %d of %d files, notices %v:\n%s", round, files, listing.Count, notices, diff)
		}
	}
}
