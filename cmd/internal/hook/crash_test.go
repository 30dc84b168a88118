//go:build unix

package hook

import (
	"os"
	"os/exec"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter" //nolint:depguard // a test file cannot use cgo itself
)

func overflow(depth int) int { return overflow(depth+1) + 1 } //nolint:staticcheck // it is meant to

var crashes = map[string]func(){
	"a panic on another goroutine": func() { go panic("oops") },
	"a stack overflow": func() {
		debug.SetMaxStack(1 << 20)
		os.Exit(overflow(0))
	},
	"a fault in C": func() {
		page, err := syscall.Mmap(-1, 0, os.Getpagesize(), syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
		if err == nil {
			sitter.NewParser().SetLanguage(sitter.NewLanguage(unsafe.Pointer(&page[0])))
		}
	},
	"an abort": func() { _ = syscall.Kill(os.Getpid(), syscall.SIGABRT) },
}

func TestACrashEndsInANoticeAndStatusZero(t *testing.T) {
	if crash := crashes[os.Getenv("CRASH")]; crash != nil {
		payload := strings.NewReader(`{"hook_event_name":"SessionEnd"}`)
		Run("test", []string{"--agent", "codex"}, payload, os.Stdout, os.Stderr)
		crash()
		time.Sleep(time.Minute)
	}
	for name := range crashes {
		process := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
		process.Env = []string{"CRASH=" + name}
		stdout, err := process.Output()
		const want = `{"systemMessage":"kelpie: this step was not checked: it crashed"}` + "\n"
		if err != nil || string(stdout) != want {
			t.Errorf("%s: %v, %q", name, err, stdout)
		}
	}
}
