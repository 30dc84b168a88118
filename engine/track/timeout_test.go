//go:build unix

package track

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"kelpie/engine/state"
	"kelpie/rules/fspath"
	"kelpie/rules/hometest"
)

func TestAGitThatHangsIsStoppedAndThenGivenLessTime(t *testing.T) {
	hometest.New(t)
	root := fspath.Real(t.TempDir())
	if out, err := exec.CommandContext(t.Context(), "git", "init", root).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := syscall.Mkfifo(filepath.Join(root, ".gitignore"), 0o600); err != nil {
		t.Fatal(err)
	}
	patience := 100 * time.Millisecond
	tracker := &Tracker{
		State:      state.Of("agent", "id"),
		Limit:      func(string) int { return 1 << 20 },
		GitTimeout: func(string) time.Duration { return patience },
	}
	tracker.Look(t.Context(), root)
	if len(tracker.Notices) != 1 || !strings.Contains(tracker.Notices[0].Message, "git gave no answer in time") {
		t.Errorf("the person is told %v", tracker.Notices)
	}

	patience = 10 * time.Hour
	ctx, done := tracker.Timed(t.Context(), root)
	defer done()
	if deadline, _ := ctx.Deadline(); time.Until(deadline) > time.Hour {
		t.Errorf("git next has %v", time.Until(deadline))
	}
}
