// Package process finds, confines and runs the programs that rules name.
//
// A file's name only ever reaches a program as an argument of its own. A
// process is bounded in time and output, never outlives kelpie, and is confined
// as its rule asks or not started at all. An error means that nothing was
// checked; what a program thinks of the code is in its exit code. Consent is the
// caller's business.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"kelpie/rules"
)

const (
	// MaxOutput is how much is kept of each of a process's two streams.
	MaxOutput = 16 << 20
	// pipeGrace is how long a child that outlives the program may hold its pipes.
	pipeGrace = 500 * time.Millisecond
)

// Input is what one process is given.
type Input struct {
	Args    []string
	Stdin   io.Reader
	Path    []string      // folders to search for programs before those of PATH
	Env     []string      // NAME=value, on top of kelpie's own environment
	Echo    io.Writer     // gets both streams as they come, from two goroutines
	Timeout time.Duration // holds unless the script has its own; zero is no limit
}

// ErrTimeout is wrapped by the error for a process that ran out of time.
var ErrTimeout = errors.New("was stopped")

// Available says why the script cannot run from dir, or returns nil. It starts nothing.
func Available(dir string, s *rules.Script) error {
	_, err := Prepare(dir, s)
	return cmp.Or(err, enforceable(s.Sandbox))
}

// Run starts the script in dir and waits for it.
func Run(ctx context.Context, dir string, s *rules.Script, in Input) (Output, error) {
	command, err := Prepare(dir, s)
	if err != nil {
		return Output{}, err
	}
	return command.Run(ctx, in)
}

// Run starts the command and waits for it.
func (c *Command) Run(ctx context.Context, in Input) (Output, error) {
	if err := cmp.Or(enforceable(c.script.Sandbox), safeArguments(c.argv[0], in.Args)); err != nil {
		return Output{}, err
	}
	if timeout := cmp.Or(c.script.Timeout, in.Timeout); timeout > 0 {
		var cancel context.CancelFunc
		late := fmt.Errorf("%s %w after %s; raise its timeout if it needs longer", c.Name, ErrTimeout, timeout)
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, late)
		defer cancel()
	}
	stdout, stderr := &stream{echo: in.Echo}, &stream{echo: in.Echo}
	process := exec.CommandContext(ctx, c.argv[0], slices.Concat(c.argv[1:], in.Args)...)
	process.Dir, process.WaitDelay = c.dir, pipeGrace
	process.Stdin, process.Stdout, process.Stderr = in.Stdin, stdout, stderr
	path := strings.Join(slices.Concat(in.Path, searchPath()), string(os.PathListSeparator))
	process.Env = slices.Concat(process.Environ(), []string{"PATH=" + path}, in.Env)
	killAsGroup(process)

	err := runConfined(process, c.script.Sandbox)
	output := Output{
		Code: process.ProcessState.ExitCode(), Stdout: stdout.kept, Stderr: stderr.kept, Cut: stdout.cut || stderr.cut,
	}
	switch {
	case err != nil && errors.Is(context.Cause(ctx), ErrTimeout):
		return output, context.Cause(ctx)
	case err != nil && ctx.Err() != nil:
		return output, errors.New(c.Name + " was interrupted")
	case process.ProcessState == nil:
		return output, fmt.Errorf("%s could not start: %w", c.Name, err)
	case c.broke(output.Code), output.lacksProgram():
		return output, output.Failure(fmt.Sprintf("%s failed (%s)", c.Name, process.ProcessState))
	}
	return output, nil
}

// The exit codes by which a shell says that a program did not run or was killed.
const cannotExecute, notFound, firstSignal, lastSignal = 126, 127, 129, 159

// broke reports whether an exit code means that the program failed, rather than the code that it checks.
func (c *Command) broke(code int) bool {
	if len(c.script.FindingCodes) > 0 {
		return code != 0 && !slices.Contains(c.script.FindingCodes, code)
	}
	return code < 0 || code == cannotExecute || code == notFound || firstSignal <= code && code <= lastSignal
}

// A stream keeps the start of what a process writes, and lets the rest go by.
type stream struct {
	echo io.Writer
	kept []byte
	cut  bool
}

func (s *stream) Write(data []byte) (int, error) {
	room := MaxOutput - len(s.kept)
	s.kept, s.cut = append(s.kept, data[:min(len(data), room)]...), s.cut || len(data) > room
	if s.echo != nil {
		_, _ = s.echo.Write(data) // a closed terminal must not fail the check
	}
	return len(data), nil
}
