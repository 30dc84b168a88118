//go:build !linux

package process

import (
	"errors"
	"os/exec"

	"kelpie/rules"
)

func enforceable(sandbox rules.Sandbox) error {
	if sandbox.NoNetwork || sandbox.Writable != nil {
		return errors.New("its network and writes limits can be enforced only on Linux, so it was not started; " +
			"remove them to run it unconfined")
	}
	return nil
}

func runConfined(process *exec.Cmd, _ rules.Sandbox) error { return runToEnd(process) }
