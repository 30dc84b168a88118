//go:build unix

package lsp

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// A crash ends all parsing in its process, so each case has one of its own.
func TestTheServerEndsAfterACrashInCAndNamesTheFile(t *testing.T) {
	fatal := strings.Repeat(`"${`, 3000) // Kotlin's scanner aborts on strings nested so deep
	for name, meet := range map[string]func(*editor){
		"typed": func(e *editor) { e.open("deep.kt", fatal) },
		"scanned": func(e *editor) {
			e.write("deep.kt", fatal)
			e.ask("workspace/executeCommand", object{"command": commandWorkspace})
		},
	} {
		t.Run(name, func(t *testing.T) {
			if os.Getenv("CRASH") == "" {
				process := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run", t.Name())
				process.Env = append(os.Environ(), "CRASH=1")
				if output, err := process.CombinedOutput(); err != nil || !strings.Contains(string(output), "ended") {
					t.Fatalf("%v\n%s", err, output)
				}
				return
			}
			e := start(t, "-- .kelpie/rules/r.yml --\n{id: r, language: kotlin, rule: {kind: string_literal}}", `{}`)
			meet(e)
			last := e.take("last words", func(m message) bool { return strings.Contains(m.body.Raw, "server stops") })
			e.contains(last.body.Get("message").Str, "deep.kt", "crashed", ".ignore")
			if err := <-e.served; err != nil {
				t.Log("ended:", err)
			}
		})
	}
}
