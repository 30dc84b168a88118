package process

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"kelpie/rules"
)

// TestMain lets the test binary stand in for a tool that opens a connection.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "dial" {
		if _, err := net.Dial(os.Args[2], os.Args[3]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// confined runs a script, or else makes sure that it was refused for a reason.
func confined(t *testing.T, dir string, s *rules.Script) (output Output, ran bool) {
	t.Helper()
	output, err := Run(t.Context(), dir, s, Input{})
	if err != nil && (enforceable(s.Sandbox) == nil || !strings.Contains(err.Error(), "was not started")) {
		t.Fatal(err)
	}
	return output, err == nil
}

func TestNoNetwork(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	self, _ := os.Executable()
	for _, network := range []string{"tcp", "udp"} {
		for _, closed := range []bool{true, false} { // the second shows that kelpie itself stayed free
			s := &rules.Script{
				Words:   []string{self, "dial", network, listener.Addr().String()},
				Sandbox: rules.Sandbox{NoNetwork: closed},
			}
			if output, ran := confined(t, t.TempDir(), s); ran && (output.Code != 0) != closed {
				t.Errorf("%s with the network closed=%t: %q", network, closed, output.Text())
			}
		}
	}
}

func TestWritesStayInTheProject(t *testing.T) {
	top := project(t, map[string]string{"in/a": "", "out/kept": "kept", "extra/a": ""})
	if err := os.Symlink(filepath.Join(top, "out"), filepath.Join(top, "in", "link")); err != nil {
		t.Fatal(err)
	}
	for line, allowed := range map[string]bool{
		"echo >new && mkdir d && mv new d && rm -r d": true,
		`echo >"$TMPDIR/x" && echo >/dev/null`:        true,
		"echo >../extra/new":                          true,
		"cat ../out/kept":                             true,
		"echo >../out/new":                            false,
		"echo >link/kept":                             false,
		"rm -f ../out/kept":                           false,
		"mv ../out/kept .":                            false,
		"ln ../out/kept hard":                         false,
	} {
		s := &rules.Script{
			Line:    line,
			Sandbox: rules.Sandbox{NoNetwork: true, Writable: []string{".", "../extra", "./absent"}},
		}
		if output, ran := confined(t, filepath.Join(top, "in"), s); ran && (output.Code == 0) != allowed {
			t.Errorf("%s: exit %d: %s", line, output.Code, output.Text())
		}
	}
	if kept, _ := os.ReadFile(filepath.Join(top, "out", "kept")); string(kept) != "kept" {
		t.Errorf("a file outside now holds %q", kept)
	}
	if err := os.WriteFile(filepath.Join(top, "out", "own"), nil, 0o600); err != nil {
		t.Errorf("kelpie itself was confined: %v", err)
	}
}

func TestAScriptThatCannotBeConfinedDoesNotRun(t *testing.T) {
	dir := t.TempDir()
	runtime.LockOSThread() // for good: on this thread, the kernel seems to lack Landlock
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	if err := filterCalls([]unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_LANDLOCK_CREATE_RULESET, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
	}); err != nil {
		t.Fatal(err)
	}
	script := &rules.Script{Line: "echo >ran", Sandbox: rules.Sandbox{Writable: []string{"."}}}
	_, err := Run(t.Context(), dir, script, Input{})
	_, missing := os.Stat(filepath.Join(dir, "ran"))
	if missing == nil || err == nil || !strings.Contains(err.Error(), "needs Landlock") {
		t.Errorf("got %v", err)
	}
}
