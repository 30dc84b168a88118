//go:build unix

package output

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"kelpie/engine/process"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A sample is what a tool printed for a.py, and how that is read.
type sample struct {
	name, printed, want string
	code                int
}

// samples reads the archive, in which "NAME: exit CODE" is followed by "want".
func samples(t testing.TB) (all []sample, dir string, at func() *Places) {
	dir = fspath.Real(t.TempDir())
	var files []string
	for _, name := range []string{"a.py", "lib/a.py", "n.ipynb", "my dir/b (1):c.py"} {
		path := filepath.Join(dir, name)
		files = append(files, path)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, nil, 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	archive, err := txtar.ParseFile("testdata/samples.txtar")
	if err != nil {
		t.Fatal(err)
	}
	fill := strings.NewReplacer("DIR", dir, "<ESC>", "\x1b", "<CR>", "\r", "<BOM>", "\ufeff")
	for i := 0; i < len(archive.Files); i += 2 {
		name, exit, _ := strings.Cut(archive.Files[i].Name, ": exit ")
		code, _ := strconv.Atoi(exit)
		all = append(all,
			sample{name, fill.Replace(string(archive.Files[i].Data)), string(archive.Files[i+1].Data), code})
	}
	return all, dir, func() *Places {
		found := NewPlaces(dir, dir, files)
		found.only = files[0]
		return found
	}
}

func TestRead(t *testing.T) {
	all, dir, at := samples(t)
	for _, test := range all {
		reading, err := Read(process.Output{Code: test.code, Stdout: []byte(test.printed)}, at())
		var got strings.Builder
		for _, report := range reading.Reports {
			got.WriteString(fspath.Relative(dir, report.Path))
			if report.Cell > 0 {
				fmt.Fprintf(&got, "#%d", report.Cell)
			}
			if fmt.Fprintf(&got, ":%d:%d", report.Line, report.Column); report.EndColumn > 0 {
				fmt.Fprintf(&got, "-%d:%d", report.EndLine, report.EndColumn)
			}
			if report.Severity != rules.Off {
				fmt.Fprintf(&got, " (%s)", report.Severity)
			}
			got.WriteString(strings.TrimRight(" "+report.Message, " ") + "\n")
		}
		if reading.Rest != "" {
			fmt.Fprintln(&got, "rest", reading.Rest)
		}
		if err != nil {
			fmt.Fprintln(&got, "failed:", err)
		}
		if got.String() != test.want {
			t.Errorf("%s:\n got %q\nwant %q", test.name, &got, test.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	all, dir, at := samples(f)
	for _, test := range all {
		f.Add([]byte(test.printed), []byte("a.py:1: on stderr"))
	}
	f.Fuzz(func(t *testing.T, stdout, stderr []byte) {
		reading, err := Read(process.Output{Code: 1, Stdout: stdout, Stderr: stderr}, at())
		if len(reading.Reports) == 0 && err == nil {
			t.Fatal("a failure gave no report")
		}
		for _, report := range reading.Reports {
			if report.Path != "" && !fspath.Within(dir, report.Path) || !utf8.ValidString(report.Message) ||
				min(report.Cell, report.Line, report.Column, report.EndLine, report.EndColumn) < 0 {
				t.Fatalf("bad report %#v", report)
			}
		}
	})
}
