//go:build e2e && linux

// Package agenttest runs real coding agents against a scripted model.
//
// An agent gets a throwaway home, an empty environment, a dummy key and a
// network that holds only loopback, so it can reach nothing but the model here.
package agenttest

import (
	"cmp"
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// A Session is one agent, with a home and a git repository of its own.
type Session struct {
	*testing.T
	Agent     Agent
	Home, Dir string
	// Env is the whole environment. Its PATH holds kelpie and the agent.
	Env []string
	// Aside answers a request that is not the task's, such as a judge's or a
	// subagent's. It gets all of the request's text. By default it says "Done.".
	Aside func(request string) Step

	model   *model
	url     string
	bin     string // the folder on PATH
	removed bool   // kelpie is no longer there
}

// isolated marks the copy of the test binary that runs inside the namespace.
const isolated = "KELPIE_E2E_ISOLATED"

// With runs a test's body with an agent. It starts the test binary again in a
// new network namespace, so call it once in a test or subtest, and do the
// test's work inside body.
func With(t *testing.T, agent Agent, body func(*Session)) {
	t.Helper()
	if os.Getenv(isolated) == "" {
		rerunIsolated(t)
		return
	}
	if err := raiseLoopback(); err != nil {
		t.Fatalf("cannot bring loopback up: %v", err)
	}
	// Not t.TempDir: its name would be in every request, and too long for a socket.
	root, err := os.MkdirTemp("", "e2e") //nolint:usetesting // as said
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	s := &Session{T: t, Agent: agent, Home: filepath.Join(root, "home"), Dir: filepath.Join(root, "project")}
	s.model = &model{session: s}
	server := httptest.NewServer(s.model)
	t.Cleanup(server.Close)
	s.url = server.URL

	tools := filepath.Join(cmp.Or(os.Getenv("KELPIE_TOOLS"), "/tmp/kelpie-tools"), "agents")
	s.bin = filepath.Join(root, "bin")
	s.link(os.Getenv("KELPIE"), filepath.Join(s.bin, "kelpie"))
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	s.link(node, filepath.Join(s.bin, "node"))
	s.link(filepath.Join(tools, agent.binary), filepath.Join(s.bin, agent.program))
	s.Write(filepath.Join(root, "tmp", ".keep"), "")
	s.Write(filepath.Join(s.Home, ".gitconfig"), "[user]\nname = dev\nemail = dev@example.com\n")
	s.Env = []string{
		"PATH=" + s.bin + ":/usr/bin:/bin", "HOME=" + s.Home, "TMPDIR=" + filepath.Join(root, "tmp"), "LANG=C.UTF-8",
	}
	s.Write("README.md", "A project.\n")
	agent.configure(s)
	s.Exec("git", "init", "--quiet")
	body(s)
}

func rerunIsolated(t *testing.T) {
	t.Helper()
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	test := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run", pattern)
	test.Env = append(os.Environ(), isolated+"=1")
	test.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := test.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("in the network namespace: %v\n%s", err, output)
	}
	t.Logf("%v of processor time\n%s", test.ProcessState.UserTime()+test.ProcessState.SystemTime(), output)
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}

// link puts the one file that pattern matches at path.
func (s *Session) link(pattern, path string) {
	s.Helper()
	matches, _ := filepath.Glob(pattern)
	if len(matches) == 0 {
		s.Fatalf("%s: nothing at %q; run make e2e", filepath.Base(path), pattern)
	}
	s.check(os.MkdirAll(filepath.Dir(path), 0o755))
	s.check(os.Symlink(matches[0], path))
}

func (s *Session) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// Path makes a name in the repository absolute.
func (s *Session) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Dir, name)
}

// Write makes a file and its folders.
func (s *Session) Write(name, text string) {
	s.Helper()
	s.check(os.MkdirAll(filepath.Dir(s.Path(name)), 0o755))
	s.check(os.WriteFile(s.Path(name), []byte(text), 0o644))
}

// Read returns a file's text, and whether it exists.
func (s *Session) Read(name string) (string, bool) {
	text, err := os.ReadFile(s.Path(name))
	return string(text), err == nil
}

// Commit commits everything in the repository.
func (s *Session) Commit() {
	s.Helper()
	s.Exec("git", "add", "--all")
	s.Exec("git", "commit", "--quiet", "--message", "Work")
}

// Install runs kelpie install for the agent, with any further flags.
func (s *Session) Install(flags ...string) {
	s.Helper()
	s.Exec(append([]string{"kelpie", "install", "--agent", s.Agent.Name}, flags...)...)
}

// RemoveKelpie takes kelpie off the session's PATH.
func (s *Session) RemoveKelpie() {
	s.Helper()
	s.check(os.Remove(filepath.Join(s.bin, "kelpie")))
	s.removed = true
}

// Exec runs a program from the session's PATH in the repository, and returns
// all that it printed. The program must succeed.
func (s *Session) Exec(argv ...string) string {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
	defer cancel()
	output, err := s.command(ctx, argv).CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", strings.Join(argv, " "), err, output)
	}
	return string(output)
}

func (s *Session) command(ctx context.Context, argv []string) *exec.Cmd {
	command := exec.CommandContext(ctx, "/usr/bin/env", argv...)
	command.Dir, command.Env, command.WaitDelay = s.Dir, s.Env, 10*time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}

// Play gives the agent a task and has the model take the steps, one for each
// request. After the last, the model says "Done." to every request.
func (s *Session) Play(steps ...Step) Transcript {
	s.Helper()
	s.model.begin(steps)
	output := s.Agent.run(s)
	return Transcript{Requests: s.model.taskRequests(), Output: output, t: s.T}
}

// A Transcript is what the model and the person saw during a Play.
type Transcript struct {
	// Requests holds the text of each request of the task: Requests[n] is what
	// the model knew after n steps.
	Requests []string
	Output   string

	t *testing.T
}

// HeardAfter fails the test unless the model first saw text right after it had
// taken that many steps.
func (tr Transcript) HeardAfter(steps int, text string) {
	tr.t.Helper()
	if first := tr.firstHeard(text); first != steps {
		tr.t.Errorf("the model first heard %q after %d steps (-1 is never), want %d\n%s", text, first, steps, tr)
	}
}

// NeverHeard fails the test if the model saw text.
func (tr Transcript) NeverHeard(text string) {
	tr.t.Helper()
	tr.HeardAfter(-1, text)
}

func (tr Transcript) firstHeard(text string) int {
	for steps, request := range tr.Requests {
		if strings.Contains(request, text) {
			return steps
		}
	}
	return -1
}

// String shows the lines that each request added, and the agent's output.
func (tr Transcript) String() string {
	var text strings.Builder
	for steps := 1; steps < len(tr.Requests); steps++ {
		fmt.Fprintf(&text, "-- after %d steps\n", steps)
		for line := range strings.Lines(tr.Requests[steps]) {
			if !strings.Contains(tr.Requests[steps-1], line) {
				fmt.Fprintf(&text, "%.300s\n", strings.TrimSuffix(line, "\n"))
			}
		}
	}
	return text.String() + "-- output\n" + tr.Output
}
