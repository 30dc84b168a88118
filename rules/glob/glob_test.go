package glob

import (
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
