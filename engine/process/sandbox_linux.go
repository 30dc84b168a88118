package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"kelpie/rules"
	"kelpie/rules/fspath"
)

// minLandlock is the first version that also stops a file being truncated.
const minLandlock = 3

func enforceable(sandbox rules.Sandbox) error {
	if sandbox.Writable != nil {
		version, _, failed := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
		if failed != 0 || version < minLandlock {
			return errors.New("limiting its writes needs Landlock, as in Linux 6.2 or later, so it was not started; " +
				"remove writes to run it unconfined")
		}
	}
	if sandbox.NoNetwork {
		if _, err := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0); err != nil || auditArchitecture() == 0 {
			return errors.New("closing its network needs seccomp on x86-64 or ARM64, so it was not started; " +
				"remove network to run it unconfined")
		}
	}
	return nil
}

// runConfined starts the process from a thread of its own. Landlock and seccomp
// bind one thread and its children, so the rest of kelpie stays free; and the
// thread ends with its goroutine, because it is never unlocked.
func runConfined(process *exec.Cmd, sandbox rules.Sandbox) error {
	process.SysProcAttr.Pdeathsig = syscall.SIGKILL
	var writable []string
	if sandbox.Writable != nil {
		scratch, err := os.MkdirTemp("", "kelpie-scratch-")
		if err != nil {
			return err
		}
		defer RemoveAtExit(scratch)()
		defer os.RemoveAll(scratch)
		process.Env, writable = append(process.Env, "TMPDIR="+scratch), []string{scratch}
		for _, folder := range sandbox.Writable {
			if folder = fspath.ExpandHome(folder); !filepath.IsAbs(folder) {
				folder = filepath.Join(process.Dir, folder)
			}
			writable = append(writable, folder)
		}
	}
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		if err := confineThread(sandbox.NoNetwork, writable); err != nil {
			done <- fmt.Errorf("the system refused to confine it: %w", err)
			return
		}
		done <- runToEnd(process)
	}()
	return <-done
}

func confineThread(noNetwork bool, writable []string) error {
	if !noNetwork && writable == nil {
		return nil
	}
	err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if err == nil && writable != nil {
		err = limitWrites(writable)
	}
	if err == nil && noNetwork {
		err = closeNetwork()
	}
	return err
}

const (
	changeFile   = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	changeFolder = changeFile | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SYM |
		unix.LANDLOCK_ACCESS_FS_MAKE_SOCK | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO
	makeDevice = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK
)

// limitWrites makes its own system calls: the Landlock library restricts every
// thread, and costs each start of kelpie the set-up for doing so.
func limitWrites(folders []string) error {
	handled := unix.LandlockRulesetAttr{Handled_access_fs: changeFolder | makeDevice}
	ruleset, _, failed := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)),
		unsafe.Sizeof(handled), 0)
	if failed != 0 {
		return failed
	}
	defer unix.Close(int(ruleset))
	err := allow(ruleset, os.DevNull, changeFile)
	for _, folder := range folders {
		err = errors.Join(err, allow(ruleset, folder, changeFolder))
	}
	if err != nil {
		return err
	}
	if _, _, failed := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); failed != 0 {
		return failed
	}
	return nil
}

func allow(ruleset uintptr, path string, access uint64) error {
	file, err := os.OpenFile(path, unix.O_PATH, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	beneath := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(file.Fd())}
	_, _, failed := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH,
		uintptr(unsafe.Pointer(&beneath)), 0, 0, 0)
	if failed != 0 {
		return fmt.Errorf("%s: %w", path, failed)
	}
	return nil
}

// closeNetwork refuses every socket but a Unix one. Unlike a network
// namespace, this works in containers and where users may make no namespaces.
func closeNetwork() error {
	const (
		number, architecture, firstArgument = 0, 4, 16 // offsets in struct seccomp_data

		load    = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		equals  = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		atLeast = unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K
		x32     = 0x40000000
	)
	// A jump counts the instructions that it skips. Calls of another ABI, and
	// io_uring, could open a socket without passing the test below them.
	return filterCalls([]unix.SockFilter{
		{Code: load, K: architecture},
		{Code: equals, K: auditArchitecture(), Jf: 7},
		{Code: load, K: number},
		{Code: atLeast, K: x32, Jt: 5},
		{Code: equals, K: unix.SYS_IO_URING_SETUP, Jt: 4},
		{Code: equals, K: unix.SYS_SOCKET, Jf: 2},
		{Code: load, K: firstArgument},
		{Code: equals, K: unix.AF_UNIX, Jf: 1},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
	})
}

func filterCalls(filter []unix.SockFilter) error {
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, failed := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program)))
	if failed != 0 {
		return failed
	}
	return nil
}

func auditArchitecture() uint32 {
	switch runtime.GOARCH {
	case "amd64":
		return unix.AUDIT_ARCH_X86_64
	case "arm64":
		return unix.AUDIT_ARCH_AARCH64
	}
	return 0
}
