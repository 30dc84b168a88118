package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// MaxArguments is how many bytes of names go to one process. Many tools are
// batch files, whose whole line must stay under 8,191 characters.
const MaxArguments = 6000

// killAsGroup makes cancelling reach everything that the process started.
func killAsGroup(process *exec.Cmd) {
	process.Cancel = func() error {
		taskkill := filepath.Join(os.Getenv("SystemRoot"), "System32", "taskkill.exe")
		if exec.Command(taskkill, "/T", "/F", "/PID", strconv.Itoa(process.Process.Pid)).Run() != nil {
			return process.Process.Kill()
		}
		return nil
	}
}

func runToEnd(process *exec.Cmd) error { return process.Run() }

// RemoveAtExit leaves a killed run's folder to be pruned by a later one.
func RemoveAtExit(string) (release func()) { return func() {} }

// Shell finds the sh of Git for Windows, which is seldom on PATH itself.
func Shell() (string, error) {
	if git, err := Locate("", "git"); err == nil {
		if shell, err := exec.LookPath(filepath.Join(filepath.Dir(git), "..", "bin", "sh")); err == nil {
			return shell, nil
		}
	}
	if shell, err := Locate("", "sh"); err == nil {
		return shell, nil
	}
	return "", errors.New("a shell line needs sh; install Git for Windows, or write the command as a list of words")
}

// notExecutable finds no fault, since sh runs a script by its first line.
func notExecutable(string) error { return nil }

// safeArguments refuses what cmd.exe, which no quoting tames, would run as code.
func safeArguments(program string, arguments []string) error {
	if extension := strings.ToLower(filepath.Ext(program)); extension != ".cmd" && extension != ".bat" {
		return nil
	}
	for _, argument := range arguments {
		if strings.ContainsAny(argument, "&|<>^%!\r\n") {
			return fmt.Errorf("%q cannot be passed safely to the batch file %s; write the command as a shell line",
				argument, program)
		}
	}
	return nil
}
