package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// The lines are only ever text in a payload.
func TestALineIsJudgedToItsLimitsAndNamedPastThem(t *testing.T) {
	t.Parallel()
	const banned, mebibyte = "git reset --hard", 1 << 20
	s := newSession(t)
	s.put(t, ".kelpie/rules/no-hard-reset.yml", "{command: git reset --hard, message: Stash instead.}")
	ofSize := func(size int) string {
		steps := strings.Repeat("echo "+strings.Repeat("word ", 200)+"\n", 1000)
		return steps + strings.Repeat(" ", size-len(steps)-len(banned)) + banned
	}
	inShells := func(depth int) string {
		line := banned
		for i := range depth {
			line = fmt.Sprintf("bash <<END%d\n%s\nEND%[1]d", i, line)
		}
		return line
	}
	for name, test := range map[string]struct{ line, notice string }{
		"1 MiB":            {line: ofSize(mebibyte)},
		"a byte more":      {ofSize(mebibyte + 1), "1 MiB; raise limits.shellLine"},
		"16 shells":        {line: inShells(16)},
		"17 shells":        {inShells(17), "16 shells; raise limits.shellDepth"},
		"100,000 brackets": {strings.Repeat("$(", 100_000) + banned + strings.Repeat(")", 100_000), "nested too deep"},
		"a doubling word":  {"a=xx;" + strings.Repeat("a=$a$a;", 100) + banned, "expand too far"},
		"many braces":      {line: "echo " + strings.Repeat("{a,b}", 100) + ";" + banned},
	} {
		said, err := s.send("PreToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": test.line}})
		judged := test.notice == ""
		if err != nil || judged && (said.decision != "deny" || said.notice != "") ||
			!strings.Contains(said.notice, test.notice) {
			t.Errorf("%s: %v, %+v", name, err, said)
		}
	}
}

func TestAPayloadJustWithinItsLimitIsJudged(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	s.put(t, "a.py", "print(1)\n")
	said := s.hear(t, "PostToolUse", fields{
		"tool_name": "Write", "tool_input": fields{"file_path": filepath.Join(s.dir, "a.py")},
		"tool_response": fields{"type": "create", "content": strings.Repeat("x", 32<<20-4096)},
	})
	if !strings.Contains(said.feedback, "a.py:1:1") {
		t.Errorf("%+v", said)
	}
}
