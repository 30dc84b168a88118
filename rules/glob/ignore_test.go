package glob

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// FuzzIgnoreLine holds the test of a name's ending to the answer of the whole glob.
func FuzzIgnoreLine(f *testing.F) {
	f.Add("*.g[a-o]", "x.go")
	f.Add(`!\#{x}\ `, "#{x} ")
	f.Add("**/b?/", "ba")
	f.Fuzz(func(t *testing.T, line, name string) {
		p, ok := parseIgnoreLine(line)
		if !ok || name == "" || strings.Contains(name, "/") || !utf8.ValidString(line) || !utf8.ValidString(name) {
			return
		}
		_, decided := (&Ignore{folder: "/", lines: []ignoreLine{p}}).Verdict("/"+name, name, true)
		if want := doublestar.MatchUnvalidated(p.glob, name); !p.anchored && decided != want {
			t.Fatalf("%q covers %q: %v, want %v", line, name, decided, want)
		}
	})
}
