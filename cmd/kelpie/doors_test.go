package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"kelpie/engine/finding"
	"kelpie/engine/source"
)

// A checked is a finding as `kelpie check --format json` gives it.
type checked struct {
	RuleID, Message string
	Range           struct{ Start, End struct{ Line, Column int } }
}

func (c checked) String() string {
	return fmt.Sprintf("%d:%d %s", c.Range.Start.Line+1, c.Range.Start.Column+1, c.RuleID)
}

// doors FILE gives one file to check, to the hook as an agent's new file, and to
// the language server, and fails unless they agree. It prints each finding as
// LINE:COLUMN RULE on stdout, and the notices on stderr.
func doors(ts *testscript.TestScript, _ bool, args []string) {
	name := args[0]
	_ = ts.Exec("kelpie", "check", "--format", "json", name) // the findings and notices say more than the status
	var findings []checked
	notices := ts.ReadFile("stderr")
	if err := json.Unmarshal([]byte(ts.ReadFile("stdout")), &findings); err != nil {
		ts.Fatalf("check: %v\n%s", err, notices)
	}
	agreesAtHook(ts, name, findings, notices)
	agreesInEditor(ts, name, findings, notices)
	var listed strings.Builder
	for _, found := range findings {
		fmt.Fprintln(&listed, found)
	}
	fmt.Fprint(ts.Stdout(), listed.String())
	fmt.Fprint(ts.Stderr(), notices)
}

// agreesAtHook holds the hook to naming or counting each finding, and no other.
func agreesAtHook(ts *testscript.TestScript, name string, findings []checked, notices string) {
	ts.Setenv("CONVERSATION", ts.Getenv("CONVERSATION")+"x") // one hears a notice only once
	s := session{id: ts.Getenv("CONVERSATION"), dir: ts.MkAbs("."),
		env: append(homeVariables(ts.Getenv("HOME")), "PATH="+ts.Getenv("PATH"))}
	said, err := s.send("PostToolUse", fields{
		"tool_name": "Write", "tool_input": fields{"file_path": name}, "tool_response": fields{"type": "create"},
	})
	ts.Check(err)
	told, rule := 0, ""
	for _, part := range regexp.MustCompile(`(?m)^(?:error|warning|info|hint) ([\w-]+)|^  \S.*?:(\d+:\d+)|^  and `+
		`(\d+) more`).FindAllStringSubmatch(said.feedback, -1) {
		more, _ := strconv.Atoi(part[3])
		switch told += more; {
		case part[1] != "":
			rule = part[1]
		case slices.ContainsFunc(findings, func(found checked) bool { return found.String() == part[2]+" "+rule }):
			told++
		case more == 0:
			ts.Fatalf("only the hook finds %s %s", part[2], rule)
		}
	}
	if told != len(findings) || len(said.feedback) > finding.MaxFeedback || said.notice != strings.TrimSpace(notices) {
		ts.Fatalf("check has %d findings and the notices %q, but the hook says %+v", len(findings), notices, said)
	}
}

func agreesInEditor(ts *testscript.TestScript, name string, findings []checked, notices string) {
	lines := strings.Split(strings.TrimPrefix(ts.ReadFile(name), source.BOM), "\n")
	units := map[int][]int{} // of UTF-16, before each character of a line
	character := func(line, column int) int {
		if units[line] == nil {
			units[line] = []int{0}
			for i, r := range []rune(lines[line]) {
				units[line] = append(units[line], units[line][i]+utf16.RuneLen(r))
			}
		}
		return units[line][column]
	}
	want := make([]diagnostic, len(findings))
	for i, found := range findings {
		start, end, d := found.Range.Start, found.Range.End, &want[i]
		d.Code, d.Message = found.RuleID, found.Message
		d.Range.Start.Line, d.Range.Start.Character = start.Line, character(start.Line, start.Column)
		d.Range.End.Line, d.Range.End.Character = end.Line, character(end.Line, end.Column)
	}
	e := openEditor(ts, name)
	defer e.close()
	e.await(func() bool {
		return !slices.ContainsFunc(strings.Split(notices, "\n"), func(notice string) bool {
			return !strings.Contains(e.notices, strings.TrimPrefix(notice, "kelpie: "))
		})
	})
	shown := slices.DeleteFunc(e.shown, func(d diagnostic) bool { return strings.Contains(notices, d.Message) })
	if !slices.Equal(want, shown) {
		ts.Fatalf("-check +server:\n%s", cmp.Diff(want, shown))
	}
}
