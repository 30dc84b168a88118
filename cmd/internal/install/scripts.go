package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"kelpie/cmd/internal/agent"
)

// hookScript is the program that the agent runs at an event, and the command in it.
func hookScript(t target, l launcher, event agent.HookEvent) (path, command string, text []byte) {
	path, command = filepath.Join(t.File, event.Name), l.command(t.Agent, event)
	if runtime.GOOS == "windows" {
		return path + ".ps1", command, []byte(command + "\n")
	}
	return path, command, []byte("#!/bin/sh\n" + command + "\n")
}

// scripts writes or removes a program for each event. Its name is the event's, so the person may have taken it.
func (in *installer) scripts(t target) (faults error) {
	for _, event := range t.Events {
		path, _, text := hookScript(t, in.launcher, event)
		old, err := read(path)
		switch theirs := old != nil && !bytes.Contains(old, []byte(sealWords)); {
		case err != nil:
		case !theirs:
			if err = in.own(t, path, text); err == nil && !in.Remove && !in.DryRun {
				err = os.Chmod(path, 0o755)
			}
		case !in.Remove && !bytes.Contains(old, []byte(mark(t.Name))):
			err = fmt.Errorf("%s is yours; have it pass its input to `kelpie%s` and print the reply",
				path, mark(t.Name))
		}
		faults = errors.Join(faults, err)
	}
	return faults
}
