//go:build unix

package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kelpie/engine/check"
	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// linter reports BAD, and each "def X" that no file uses. It logs where it ran.
const linter = `echo "$PWD" >>"$RUNS"
awk '{ file[NR] = FILENAME; line[NR] = FNR; text[NR] = $0 } $1 == "use" { used[$2] = 1 }
END {
	for (i = 1; i <= NR; i++) {
		split(text[i], word)
		if (word[1] == "def" && !used[word[2]]) { print file[i] ":" line[i] ": " word[2] " is unused"; n++ }
		if (at = index(text[i], "BAD")) { print file[i] ":" line[i] ":" at ": bad, in line " line[i]; n++ }
		if (word[1] == "odd") { print "something is odd"; n++ }
	}
	if (n) { print n " found"; exit 1 }
}' "$@"`

// A linted is a project with one script rule, and a home of its own.
type linted struct {
	*testing.T
	dir, runs string
}

func newLinted(t *testing.T, run string, files ...string) linted {
	t.Helper()
	for _, variable := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	p := linted{t, fspath.Real(t.TempDir()), filepath.Join(t.TempDir(), "runs")}
	t.Setenv("RUNS", p.runs)
	p.write("lint.sh", linter)
	p.write(".kelpie/rules/lint.yml", "id: lint\nfiles: ['*.py']\nrun: "+run)
	for i := 0; i < len(files); i += 2 {
		p.write(files[i], files[i+1])
	}
	return p
}

// write returns the change that it made.
func (p linted) write(name, text string) source.Change {
	path := filepath.Join(p.dir, name)
	before, _ := source.Read(path, 1<<20)
	if err := disk.WritePrivate(path, []byte(text)); err != nil {
		p.Fatal(err)
	}
	return source.Change{Before: before, After: source.New(path, []byte(text))}
}

func (p linted) expect(at check.Moment, want string, changes ...source.Change) Result {
	p.Helper()
	subject := check.Subject{Files: changes, Compare: at != check.InEditor}
	x := New(Options{Trust: true}).Run(p.Context(), subject, check.Occasion{At: at})
	var got []string
	for _, found := range x.Findings {
		got = append(got, strings.TrimSpace(finding.Where(&found, p.dir)+" "+found.Message))
	}
	for _, notice := range x.Notices {
		got = append(got, notice.Message)
	}
	if strings.Join(got, "|") != want {
		p.Errorf("\n got %q\nwant %q", strings.Join(got, "|"), want)
	}
	return x
}

func TestOnlyNewScriptFindingsAreTold(t *testing.T) {
	const old = "def a\nx = BAD + 1\nuse a\ndef b\n"
	for name, test := range map[string]struct{ after, want string }{
		"lines added above":           {"one\ntwo\n" + old, ""},
		"an old line edited":          {"def a\nx = BAD + 2\nuse a\ndef b\n", ""},
		"old lines moved":             {"def b\ndef a\nuse a\n    x = BAD + 1\n", ""},
		"line ends changed":           {strings.ReplaceAll(old, "1\n", "1\r\n"), ""},
		"an old finding fixed":        {"def a\nuse a\ndef b\n", ""},
		"a second copy above":         {"y = BAD\n" + old, "a.py:1:5 bad, in line 1"},
		"caused on an untouched line": {"def a\nx = BAD + 1\ndef b\n", "a.py:1:1 a is unused"},
		"words beside old findings":   {old + "odd\n", "something is odd"},
		"silenced with a reason":      {old + "BAD # kelpie-ignore: lint it is a name\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := newLinted(t, "sh lint.sh", "a.py", old)
			change := p.write("a.py", test.after)
			info, _ := os.Stat(change.After.Path)
			for _, at := range []check.Moment{check.AfterEdit, check.AtStop, check.InCheck} {
				x := p.expect(at, test.want, change)
				if x.Reaches(rules.Error) != strings.HasPrefix(test.want, "a.py") {
					t.Error("only a finding with a place should be an error")
				}
			}
			if now, _ := os.Stat(change.After.Path); !os.SameFile(info, now) || !now.ModTime().Equal(info.ModTime()) {
				t.Error("the user's file was written")
			}
		})
	}
}

func TestAnEditIsBlamedForWhatItBreaksElsewhere(t *testing.T) {
	p := newLinted(t, "{command: 'sh lint.sh *.py', pass: nothing}",
		"a.py", "def a\ndef old\ndef c\n", "b.py", "use a\n", "c.py", "use c\nBAD\n")
	p.expect(check.AfterEdit, "a.py:1:1 a is unused", p.write("b.py", "\n"))
	p.expect(check.AfterEdit, "", p.write("new.py", "\n"))

	moved := p.write("d.py", "use c\nBAD\n")
	moved.Before = source.New(filepath.Join(p.dir, "c.py"), moved.After.Text)
	if err := os.Remove(moved.Before.Path); err != nil {
		t.Fatal(err)
	}
	p.expect(check.AfterEdit, "", moved)
	if err := os.Remove(moved.After.Path); err != nil {
		t.Fatal(err)
	}
	p.expect(check.AfterEdit, "a.py:3:1 c is unused", source.Change{Before: moved.After})
}

func TestMemorySparesTheCopy(t *testing.T) {
	p := newLinted(t, "sh lint.sh", "a.py", "BAD\n")
	p.expect(check.AfterEdit, "", p.write("a.py", "one\nBAD\n"))
	_ = os.Remove(p.runs)
	p.expect(check.AfterEdit, "", p.write("a.py", "one\ntwo\nBAD\n"))
	p.expect(check.AfterEdit, "a.py:2:1 b is unused", p.write("a.py", "one\ndef b\nBAD\n"))
	if runs, _ := os.ReadFile(p.runs); string(runs) != strings.Repeat(p.dir+"\n", 2) {
		t.Errorf("two edits ran the script in\n%s", runs)
	}

	// A stricter linter makes the memory stale, but does not make old code new.
	p.write("lint.sh", strings.ReplaceAll(linter, `"BAD"`, `"one"`))
	p.expect(check.AfterEdit, "", p.write("a.py", "one\ndef b\nBAD\nthree\n"))
}

func TestChangedLinesDecideWhereACopyCannot(t *testing.T) {
	for _, blind := range []string{"exit 0", "echo no settings; exit 1", "exit 127"} {
		p := newLinted(t, fmt.Sprintf(`'test -f ignored || { %s; }; sh lint.sh "$@"'`, blind),
			".ignore", "ignored\n", "ignored", "", "a.py", "BAD\n")
		subject := check.Subject{Files: []source.Change{p.write("a.py", "BAD\ndef b\n")}, Compare: true}
		x := New(Options{Trust: true}).Run(t.Context(), subject, check.Occasion{At: check.InCheck})
		if len(x.Findings) != 1 || x.Findings[0].Message != "b is unused" || len(x.Undecided) != 1 || x.Notices == nil {
			t.Errorf("%s: the added line is not new, or the other not undecided: %+v", blind, x)
		}
	}
}

func TestAScriptThatReadsTheDiffSeesEachEdit(t *testing.T) {
	p := newLinted(t, `"if grep '^+.*dep'; then exit 1; fi"`, "a.py", "dep old\n")
	p.expect(check.AfterEdit, "a.py +dep new", p.write("a.py", "dep old\ndep new\n"))
	p.expect(check.AfterEdit, "", p.write("a.py", "dep old\ndep new\nother\n"))
}

func TestOutputWithNoPlaceIsPassedOnButHoldsNoStop(t *testing.T) {
	p := newLinted(t, "'echo Ask first.; exit 1'", "a.py", "a\n")
	change := p.write("a.py", "b\n")
	p.expect(check.AfterEdit, "a.py Ask first.", change)
	p.expect(check.AtStop, "", change)
}

func TestTextThatIsNotOnDiskIsCheckedInACopy(t *testing.T) {
	p := newLinted(t, "sh lint.sh", "a.py", "BAD\n")
	staged := p.write("a.py", "BAD\ndef b\n")
	p.write("a.py", "def unstaged\n")
	p.expect(check.InCheck, "a.py:2:1 b is unused", staged)
}

func TestARewriteIsToldAndJudged(t *testing.T) {
	for _, declared := range []bool{true, false} {
		p := newLinted(t, "sh lint.sh")
		p.write(".kelpie/rules/format.yml", fmt.Sprintf(
			`{files: ['*.py'], run: {command: 'grep -q header "$1" || { echo header | cat - "$1" >tmp; mv tmp "$1"; }',
			  rewrites: %t}}`, declared))
		changes := []source.Change{p.write("a.py", "BAD\n")}
		want := "a.py:2:1 bad, in line 2"
		if !declared {
			want += `|a.py changed while the rules "format", "lint" ran. A check should only look: keep it from ` +
				"writing, have git ignore its output, or mark a formatter with `rewrites: true`"
		}
		x := p.expect(check.AfterEdit, want, changes...)
		if got := string(x.Rewritten[0].Text); got != "header\nBAD\n" {
			t.Errorf("structural rules would judge %q", got)
		}
	}
}

func TestWhenAScriptRuns(t *testing.T) {
	for option, moments := range map[string]map[check.Moment]bool{
		"when: edit":       {check.InCheck: true, check.InEditor: true, check.AfterEdit: true, check.AtStop: true},
		"when: stop":       {check.InCheck: true, check.InEditor: true, check.AfterEdit: false, check.AtStop: true},
		"agentsOnly: true": {check.InCheck: false, check.InEditor: false, check.AfterEdit: true, check.AtStop: true},
	} {
		p := newLinted(t, "{command: sh lint.sh, "+option+"}")
		change := p.write("a.py", "BAD\n")
		for at, runs := range moments {
			p.expect(at, map[bool]string{true: "a.py:1:1 bad, in line 1"}[runs], change)
		}
	}
}

func TestScriptsRunSideBySide(t *testing.T) {
	const meet = `{files: ['*.py'], run: {command: 'echo >%s; until test -f %s; do sleep 0.01; done', timeout: 60s}}`
	p := newLinted(t, "'true'", ".kelpie/rules/a.yml", fmt.Sprintf(meet, "a", "b"),
		".kelpie/rules/b.yml", fmt.Sprintf(meet, "b", "a"))
	p.write(".gitignore", "/a\n/b\n")
	p.expect(check.AfterEdit, "", p.write("a.py", "\n"))
}
