//go:build unix

package script

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"kelpie/rules/fspath"
)

var outputs = []struct{ name, output, want string }{
	{"line and column", "a.py:1:8: F401 unused\n./a.py:2: late\n", "a.py:1:8 F401 unused|a.py:2:0 late"},
	{"odd names", "my dir/b (1):c.py:3:4: odd\n", "my dir/b (1):c.py:3:4 odd"},
	{"absolute", "DIR/a.py:3:4: full\n", "a.py:3:4 full"},
	{"from a subfolder", "b (1):c.py:3: short\n", "my dir/b (1):c.py:3:0 short"},
	{"colours, CRLF and a BOM", "\ufeff\x1b[1ma.py\x1b[0m:1:2: red\r\n", "a.py:1:2 red"},
	{"grep", "a.py:7:x = 1\n", "a.py:7:0 x = 1"},
	{"line alone", "3: first\n  4:2: second\nline 5: third\n", "a.py:3:0 first|a.py:4:2 second|a.py:5:0 third"},
	{"tsc", "a.py(1,7): error TS1: no\n  because\n", "a.py:1:7 error TS1: no\n  because"},
	{"go vet", "# pkg\nvet: ./a.py:3:2: undefined: x\n", "a.py:3:2 undefined: x|rest # pkg"},
	{"arrow", "F401 unused\n --> a.py:1:8\n1 | import os\nhelp: remove\n\nFound 1 error.\n", "a.py:1:8 F401 unused\n1 | import os\nhelp: remove|rest Found 1 error."},
	{"heading", "my dir/b (1):c.py\n  1:5  error  no\n", "my dir/b (1):c.py:1:5 error  no"},
	{"caret", "\nIn a.py line 2:\necho $x\n     ^-- SC1: quote\n\n", "a.py:2:6 SC1: quote"},
	{"JSON list", `[{"filename":"a.py","code":"F1","message":"m","location":{"row":2,"column":3}}]`, "a.py:2:3 F1 m"},
	{"JSON by file", `[{"filePath":"DIR/a.py","messages":[{"line":1,"column":2,"ruleId":"r","message":"m"}],"suppressedMessages":[{"line":2,"message":"no"}]}]`, "a.py:1:2 r m"},
	{"JSON lines", "{\"line_no\":1,\"msg\":\"a\"}\n{\"lineNumber\":\"2\",\"description\":\"b\"}\n", "a.py:1:0 a|a.py:2:0 b"},
	{"JSON from zero", `{"generalDiagnostics":[{"file":"a.py","message":"m","range":{"start":{"line":0,"character":0}}}]}`, "a.py:1:1 m"},
	{"JSON on a foreign file", `{"file":"/no/such.py","line":4,"message":"m"}`, ":0:0 /no/such.py:4: m"},
	{
		"SARIF", `{"runs":[{"results":[{"ruleId":"R","message":{"text":"m"},"locations":[{"physicalLocation":` +
			`{"artifactLocation":{"uri":"file://DIR/my%20dir/b%20(1):c.py"},"region":{"startLine":2,"startColumn":3}}}]},` +
			`{"kind":"pass","message":{"text":"no"}},{"suppressions":[{}],"message":{"text":"no"}}]}]}`,
		"my dir/b (1):c.py:2:3 R m",
	},
	{"JSON of another shape", `{"ok": false}`, `a.py:0:0 {"ok": false}`},
	{"words", "3 things are wrong\n\nsee gone.py:3: there\n", "a.py:0:0 3 things are wrong\n\nsee gone.py:3: there"},
	{"a log", "12:30:01 starting\n", "a.py:0:0 12:30:01 starting"},
	{"silence", "", "a.py:0:0 "},
}

func twoFiles(t testing.TB) (dir string, at func() *places) {
	dir = project(t, map[string]string{"a.py": "", "my dir/b (1):c.py": ""})
	return dir, func() *places {
		found := newPlaces(dir, dir, jobIn(dir, nil, "a.py", "my dir/b (1):c.py").Files)
		found.only = filepath.Join(dir, "a.py")
		return found
	}
}

func TestRead(t *testing.T) {
	dir, at := twoFiles(t)
	for _, test := range outputs {
		outcome, _ := read(Output{Code: 1, Stdout: []byte(strings.ReplaceAll(test.output, "DIR", dir))}, false, at())
		var got []string
		for _, report := range outcome.Reports {
			got = append(got, fmt.Sprintf("%s:%d:%d %s", fspath.Relative(dir, report.Path), report.Line, report.Column, report.Message))
		}
		if outcome.Rest != "" {
			got = append(got, "rest "+outcome.Rest)
		}
		if strings.Join(got, "|") != test.want {
			t.Errorf("%s:\n got %q\nwant %q", test.name, strings.Join(got, "|"), test.want)
		}
	}
}

func TestExitZeroPassesUnlessTheOutputIsSARIF(t *testing.T) {
	dir, at := twoFiles(t)
	for _, test := range outputs {
		outcome, _ := read(Output{Stdout: []byte(strings.ReplaceAll(test.output, "DIR", dir))}, false, at())
		if (outcome.Reports != nil) != (test.name == "SARIF") {
			t.Errorf("%s: got %v", test.name, outcome)
		}
	}
}

func FuzzRead(f *testing.F) {
	dir, at := twoFiles(f)
	for _, test := range outputs {
		f.Add([]byte(test.output), []byte("a.py:1: on stderr"))
	}
	f.Fuzz(func(t *testing.T, stdout, stderr []byte) {
		outcome, _ := read(Output{Code: 1, Stdout: stdout, Stderr: stderr}, false, at())
		if len(outcome.Reports) == 0 {
			t.Fatal("a failure gave no report")
		}
		for _, report := range outcome.Reports {
			if report.Path != "" && !fspath.Within(dir, report.Path) || min(report.Line, report.Column, report.EndLine, report.EndColumn) < 0 ||
				!utf8.ValidString(report.Message) {
				t.Fatalf("bad report %#v", report)
			}
		}
	})
}
