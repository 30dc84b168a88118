package glob

import (
	"slices"
	"strings"
	"testing"
)

func TestGlobsMatchAsAstGrepsDo(t *testing.T) {
	for pattern, want := range map[string]string{
		"*.js":        "b.js src/b.js src/a/c.js",
		"src/*.js":    "src/b.js src/a/c.js",
		"./src/**":    "src/b.js src/a/c.js src/d.py",
		"**/b.js":     "b.js src/b.js",
		"src/**/b.js": "src/b.js",
		"**/a/**":     "src/a/c.js",
		"*.{py,pyi}":  "src/d.py",
		"b.js":        "b.js",
		"src":         "",
	} {
		glob, _ := New(pattern)
		var got []string
		for _, name := range []string{"b.js", "src/b.js", "src/a/c.js", "src/d.py"} {
			if glob.Match(name) {
				got = append(got, name)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s matches %v, want %s", pattern, got, want)
		}
	}
}

func TestAFoldersNameCoversItsFiles(t *testing.T) {
	names := []string{"db", "db/1.sql", "db/old/2.sql", "db2/3.sql", "app/db/4.sql", "chart.js/README", "a.js"}
	for pattern, want := range map[string]string{
		"db":         "db db/1.sql db/old/2.sql",
		"./db/":      "db db/1.sql db/old/2.sql",
		"**/db":      "db db/1.sql db/old/2.sql app/db/4.sql",
		"{db2,app}":  "db2/3.sql app/db/4.sql",
		"db/old":     "db/old/2.sql",
		"*.js":       "a.js",
		"*.js/":      "chart.js/README a.js",
		"db/old/2.s": "",
	} {
		glob, _ := New(pattern)
		for _, glob.WithinName = range []bool{false, true} {
			missed := func(name string) bool { return !glob.OrFolder().Match(name) }
			if got := strings.Join(slices.DeleteFunc(slices.Clone(names), missed), " "); got != want {
				t.Errorf("%+v matches %s, want %s", glob, got, want)
			}
		}
	}
}

func TestCapture(t *testing.T) {
	for _, test := range []struct{ pattern, name, want string }{
		{"src/$N.py", "src/a/b.py", "a/b"},
		{"**/test_$N.py", "tests/test_b.py", "b"},
		{"pkg/$N/", "pkg/ui/src/a.ts", "ui"},
		{"pkg/x$N/tests", "pkg/xy/tests/a.ts", "y"},
		{"src/$N.py", "lib/b.py", ""},
	} {
		if got := (Glob{Pattern: test.pattern}).OrFolder().Capture("$N", test.name); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
