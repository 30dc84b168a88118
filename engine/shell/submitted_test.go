package shell_test

import (
	"strings"
	"testing"

	"kelpie/engine/shell"
	"kelpie/engine/toolcall"
	"kelpie/rules"
)

func FuzzSubmissionsGiveAMessageAsGitWouldKeepIt(f *testing.F) {
	for _, seed := range []string{"fix: it", "\n\n a \n\n\nb\r\n", "$HOME `x` it's", "--amend", "-", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, message string) {
		quoted := "'" + strings.ReplaceAll(message, "'", `'\''`) + "'"
		read := func(string) (string, bool) { return message, true }
		for _, line := range []string{"git commit -m " + quoted, "git commit -F f", `git commit -m "$(cat f)"`} {
			call := toolcall.Call{Command: line, Dir: "/project"}
			if strings.ContainsAny(line, "\x00\r") || shell.ParseCall(call, rules.DefaultLimits).Unread != nil {
				continue
			}
			found := shell.Submissions(call, rules.DefaultLimits, read)
			if len(found) != 1 || found[0].Text != shell.Tidy(message) {
				t.Errorf("%q gave %+v, want %q", line, found, shell.Tidy(message))
			}
		}
	})
}
