package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"kelpie/rules/fspath"
)

// newSession makes a repository with one rule, and a conversation in it.
func newSession(t *testing.T) session {
	t.Helper()
	s := session{
		id: "first", dir: fspath.Real(t.TempDir()), env: append(homeVariables(t.TempDir()), "PATH="+os.Getenv("PATH")),
	}
	s.put(t, ".kelpie/rules/no-print.yml", "{language: python, severity: error, rule: {pattern: print($A)}}")
	s.run(t, "git", "init", "--quiet")
	return s
}

func (s session) put(t *testing.T, name, text string) {
	t.Helper()
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Error(err)
	} else if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Error(err)
	}
}

func (s session) program(t *testing.T, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

func (s session) run(t *testing.T, argv ...string) {
	t.Helper()
	out, err := s.program(t, argv...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", argv, err, out)
	}
}

func (s session) hear(t *testing.T, event string, extra fields) reply {
	t.Helper()
	said, err := s.send(event, extra)
	if err != nil || said.notice != "" {
		t.Errorf("%s: %v, %q", event, err, said.notice)
	}
	return said
}

// Half of the hooks are edits and half are commands, in two conversations.
func TestFiftyHooksAtOnceLoseNoResult(t *testing.T) {
	const hooks = 50
	first := newSession(t)
	second := first
	second.id = "second"
	var group sync.WaitGroup
	for i := range hooks {
		group.Go(func() {
			s, name, code := []session{first, second}[i%2], fmt.Sprintf("f%d.py", i), fmt.Sprintf("print(%d)", i)
			var said reply
			var err error
			if i%4 < 2 {
				said, err = s.write(filepath.Join(s.dir, name), code)
			} else {
				call := shellCall(fmt.Sprintf("echo '%s' > %s", code, name))
				s.hear(t, "PreToolUse", call)
				s.put(t, name, code)
				said, err = s.send("PostToolUse", call)
			}
			if err != nil || said.notice != "" || !strings.Contains(said.feedback, code) ||
				strings.Count(said.feedback, ".py:") != 1 {
				t.Errorf("%s: %v, %+v", name, err, said)
			}
		})
	}
	group.Wait()
	for parity, s := range []session{first, second} {
		held := s.hear(t, "Stop", nil)
		for i := range hooks {
			if named := strings.Contains(held.feedback, fmt.Sprintf("print(%d)", i)); named != (i%2 == parity) {
				t.Errorf("f%d.py named at the stop of %s: %v", i, s.id, named)
			}
		}
	}
}

func TestALongLineIsDeniedOnABusyMachine(t *testing.T) {
	s := newSession(t)
	s.put(t, ".kelpie/rules/no-hard-reset.yml", "{command: git reset --hard, message: Stash instead.}")
	call := shellCall(strings.Repeat("echo step > build/step.txt\n", 40) + "git reset --hard")
	var group sync.WaitGroup
	for range 50 {
		group.Go(func() {
			if said := s.hear(t, "PreToolUse", call); said.decision != "deny" ||
				!strings.Contains(said.feedback, "no-hard-reset") {
				t.Errorf("%+v", said)
			}
		})
	}
	group.Wait()
}

// killAtManyPoints times one run to its end, then kills others at points spread over that time.
func killAtManyPoints(t *testing.T, prepare func(round int) *exec.Cmd, inspect func()) {
	t.Helper()
	const rounds = 16
	cmd, start := prepare(0), time.Now()
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
	whole := time.Since(start)
	for round := 1; round <= rounds; round++ {
		if cmd = prepare(round); cmd.Start() != nil {
			t.Fatal("cannot start", cmd)
		}
		time.Sleep(whole * time.Duration(round) / rounds)
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
		inspect()
	}
}

func TestAKilledBaselineIsTheOldOrTheNew(t *testing.T) {
	s := newSession(t)
	path := filepath.Join(s.dir, ".kelpie", "baseline.json")
	record := func(code string) []byte {
		s.put(t, "a.py", strings.Repeat(code, 3000))
		s.run(t, "kelpie", "baseline")
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	old, next := record("print(old)\n"), record("print(next)\n")
	killAtManyPoints(t, func(int) *exec.Cmd {
		s.put(t, ".kelpie/baseline.json", string(old))
		return s.program(t, "kelpie", "baseline")
	}, func() {
		if text, err := os.ReadFile(path); !bytes.Equal(text, old) && !bytes.Equal(text, next) {
			t.Fatalf("the baseline has %d bytes of %d: %v", len(text), len(next), err)
		}
	})
}

func TestAKilledInstallLeavesSettingsWhole(t *testing.T) {
	s := newSession(t)
	const name = ".claude/settings.json"
	old := `{"theme": "` + strings.Repeat("x", 1<<16) + `"}`
	killAtManyPoints(t, func(int) *exec.Cmd {
		s.put(t, name, old)
		return s.program(t, "kelpie", "install", "--project", "--agent", "claude-code")
	}, func() {
		text, err := os.ReadFile(filepath.Join(s.dir, name))
		if installed := json.Valid(text) && bytes.Count(text, []byte("kelpie hook")) == 7; err != nil ||
			!installed && string(text) != old {
			t.Errorf("%v, %d bytes", err, len(text))
		}
	})
}

func TestKilledHooksLoseNoChange(t *testing.T) {
	s := newSession(t)
	s.hear(t, "SessionStart", nil)
	files := 0
	killAtManyPoints(t, func(round int) *exec.Cmd {
		call := shellCall(fmt.Sprint("make step", round))
		s.hear(t, "PreToolUse", call)
		s.put(t, fmt.Sprintf("f%d.py", round), strings.Repeat("pass\n", 200)+"print(1)\n")
		files++
		return s.command("PostToolUse", call)
	}, func() {})
	if held := s.hear(t, "Stop", nil); held.decision != "block" || strings.Count(held.feedback, ".py:") != files {
		t.Errorf("want %d findings, got %+v", files, held)
	}
}

func TestAKilledFixLeavesEachFileWholeAndTheNextOneNoLitter(t *testing.T) {
	const files = 20
	s := newSession(t)
	s.put(t, ".kelpie/rules/no-print.yml", "{language: python, rule: {pattern: print($A)}, fix: log($A)}")
	rest := "# " + strings.Repeat("x", 1<<14)
	killAtManyPoints(t, func(int) *exec.Cmd {
		for i := range files {
			s.put(t, fmt.Sprintf("src/f%d.py", i), "print(1)"+rest)
		}
		return s.program(t, "kelpie", "check", "--fix")
	}, func() {
		for i := range files {
			text, err := os.ReadFile(filepath.Join(s.dir, "src", fmt.Sprintf("f%d.py", i)))
			if string(text) != "print(1)"+rest && string(text) != "log(1)"+rest {
				t.Fatalf("f%d.py has %d bytes: %v", i, len(text), err)
			}
		}
	})
	s.put(t, "src/f0.py", "print(1)")
	s.run(t, "kelpie", "check", "--fix")
	if entries, _ := os.ReadDir(filepath.Join(s.dir, "src")); len(entries) != files {
		t.Errorf("the folder holds %v", entries)
	}
}
