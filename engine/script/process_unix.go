//go:build unix

package script

import (
	"fmt"
	"os/exec"
	"syscall"
)

// maxArguments is how many bytes of names go to one process. It leaves most of
// the smallest limit, 256 KiB, to the environment and to wrappers.
const maxArguments = 96 << 10

// killAsGroup makes cancelling reach everything that the process started. A
// session of its own also keeps it from reading or writing the terminal.
func killAsGroup(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
}

// Shell returns the program that runs a shell line.
func Shell() (string, error) { return "/bin/sh", nil }

func notExecutable(name string) error {
	return fmt.Errorf("%s is not executable; run chmod +x on it", name)
}

func safeArguments(string, []string) error { return nil }
