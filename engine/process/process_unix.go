//go:build unix

package process

import (
	"fmt"
	"os/exec"
	"strconv"
	"syscall"
)

// MaxArguments is how many bytes of names go to one process. It leaves most of
// the smallest limit, 256 KiB, to the environment and to wrappers.
const MaxArguments = 96 << 10

// killAsGroup makes cancelling reach everything that the process started. A
// session of its own also keeps it from reading or writing the terminal.
func killAsGroup(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
}

// runToEnd waits for a process, and has its group killed if kelpie ends first.
func runToEnd(process *exec.Cmd) error {
	if err := process.Start(); err != nil {
		return err
	}
	defer unlessReleased(`kill -s KILL -- "-$1"`, strconv.Itoa(process.Process.Pid))()
	return process.Wait()
}

// RemoveAtExit has a folder removed if kelpie ends, by whatever signal, before release is called.
func RemoveAtExit(folder string) (release func()) { return unlessReleased(`rm -rf -- "$1"`, folder) }

// unlessReleased leaves a shell waiting on a pipe, whose closing it notices even after a SIGKILL.
func unlessReleased(line, argument string) (release func()) {
	watcher := exec.Command("/bin/sh", "-c", "read -r _ || "+line, "sh", argument)
	watcher.SysProcAttr, watcher.Env = &syscall.SysProcAttr{Setsid: true}, []string{"PATH=/usr/bin:/bin"}
	pipe, err := watcher.StdinPipe()
	if err != nil || watcher.Start() != nil {
		return func() {} // every orderly end still cleans up
	}
	return func() {
		_, _ = pipe.Write([]byte("\n"))
		go watcher.Wait() //nolint:errcheck // it has nothing to report
	}
}

// Shell returns the program that runs a shell line.
func Shell() (string, error) { return "/bin/sh", nil }

func notExecutable(name string) error {
	return fmt.Errorf("%s is not executable; run chmod +x on it", name)
}

func safeArguments(string, []string) error { return nil }
