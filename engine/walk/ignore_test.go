package walk

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// FuzzPattern holds the test of a name's ending to the answer of the whole glob.
func FuzzPattern(f *testing.F) {
	f.Add("*.g[a-o]", "x.go")
	f.Add(`!\#{x}\ `, "#{x} ")
	f.Add("**/b?/", "ba")
	f.Fuzz(func(t *testing.T, line, name string) {
		p, ok := parsePattern(line)
		if !ok || name == "" || strings.Contains(name, "/") || !utf8.ValidString(line) || !utf8.ValidString(name) {
			return
		}
		_, decided := (&ignoreFile{folder: "/", patterns: []pattern{p}}).verdict("/"+name, name, true)
		if want := doublestar.MatchUnvalidated(p.glob, name); !p.anchored && decided != want {
			t.Fatalf("%q covers %q: %v, want %v", line, name, decided, want)
		}
	})
}
