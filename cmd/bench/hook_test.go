//go:build unix

package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (w *workbench) read(name string) string {
	text, err := os.ReadFile(filepath.Join(w.dir, name))
	w.check(err)
	return string(text)
}

// edit adds a violation as Claude Code does: the hook before, the write, the hook after.
func (w *workbench) edit(name string, n int) {
	before := w.read(name)
	old := before[strings.LastIndex(before, "\nfunc "):]
	call := map[string]any{"tool_name": "Edit", "tool_input": map[string]any{
		"file_path": filepath.Join(w.dir, name), "old_string": old, "new_string": old + violation(n),
	}}
	w.hook("before-edit", "PreToolUse", call)
	w.write(name, before+violation(n))
	call["tool_response"] = map[string]any{"originalFile": before}
	w.want(w.hook("after-edit", "PostToolUse", call), "error r0")
}

func BenchmarkEditHook(b *testing.B) {
	sizes(b, "rules", []int{20, 200, 2000}, func(b *testing.B, count int) {
		w := newWorkbench(b, count)
		w.write("a.go", w.library("net/http/cookie.go")) // about 500 lines
		w.commit()
		w.hook("", "SessionStart", nil)
		for round := 0; round%10 != 0 || w.Loop(); round++ {
			w.time("bare-start", "", w.astGrep, "--version")
			w.time("ast-grep", "", w.astGrep, "scan", "--json=compact", "a.go")
			w.edit("a.go", round)
		}
		w.report()
	})
}

func BenchmarkCommandHook(b *testing.B) {
	sizes(b, "rules", []int{20, 200, 2000}, func(b *testing.B, count int) {
		w := newWorkbench(b, count)
		w.write(".kelpie/config.yml", "packs: [git]\n")
		w.commit()
		for round := 0; round%30 != 0 || w.Loop(); round++ {
			w.time("bare-start", "", w.astGrep, "--version")
			call := map[string]any{
				"tool_name": "Bash", "tool_input": map[string]any{"command": "git add . && git push --force"},
			}
			w.want(w.hook("kelpie", "PreToolUse", call), "deny")
		}
		w.report()
	})
}

// BenchmarkStatusLine times the line when it must be counted anew, with an error open, and when nothing has changed.
func BenchmarkStatusLine(b *testing.B) {
	sizes(b, "rules", []int{20, 200}, func(b *testing.B, count int) {
		w := newWorkbench(b, count)
		w.write("a.go", w.library("net/http/cookie.go"))
		w.commit()
		w.hook("", "SessionStart", nil)
		for round := 0; round%10 != 0 || w.Loop(); round++ {
			w.edit("a.go", round)
			for _, label := range []string{"line-after-edit", "line"} {
				w.want(w.time(label, "", w.kelpie, "task", "status", "--line"), "error")
			}
		}
		w.report()
	})
}

func BenchmarkAfterCommandAndStop(b *testing.B) {
	sizes(b, "files", []int{5000, 50_000}, func(b *testing.B, count int) {
		w := newWorkbench(b, 20)
		w.writeFiles(count)
		w.commit()
		w.time("", "", "sh", "-c", "sleep 1.1; git status") // lets git trust the new files' times
		for round := 0; w.Loop(); round++ {
			w.time("git-status", "", "git", "status", "--porcelain")
			session := map[string]any{"session_id": strings.Repeat("s", round+1)}
			w.hook("start", "SessionStart", session)
			call := map[string]any{"session_id": session["session_id"], "tool_name": "Bash",
				"tool_input": map[string]any{"command": "make generate"}}
			w.hook("", "PreToolUse", call)
			w.write(fileName(round), w.read(fileName(round))+violation(round))
			w.want(w.hook("after-command", "PostToolUse", call), "error r0")
			w.want(w.hook("stop", "Stop", session), "block")
		}
		w.report()
	})
}
