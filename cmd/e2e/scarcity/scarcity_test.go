//go:build e2e && linux

// Package scarcity runs kelpie short of memory, and on disks that are full or
// read-only, which it mounts in a namespace of its own.
package scarcity

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kelpie/cmd/e2e/scripttest"
)

func TestScripts(t *testing.T) {
	if os.Getenv("KELPIE_IN_NAMESPACE") == "" {
		again := exec.CommandContext(t.Context(), "unshare",
			append([]string{"--map-root-user", "--mount"}, os.Args...)...)
		again.Env = append(os.Environ(), "KELPIE_IN_NAMESPACE=1")
		if out, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	commands := map[string]func(*testscript.TestScript, bool, []string){"disk": disk, "fill": fill, "freeze": freeze}
	scripttest.Run(t, commands, "PATH="+filepath.Dir(os.Getenv("KELPIE"))+":"+os.Getenv("PATH"))
}

// disk FOLDER moves a folder onto a disk of 1 MiB.
func disk(ts *testscript.TestScript, _ bool, args []string) {
	folder := ts.MkAbs(args[0])
	ts.Check(os.Rename(folder, folder+".old"))
	ts.Check(os.Mkdir(folder, 0o755))
	ts.Check(syscall.Mount("tmpfs", folder, "tmpfs", 0, "size=1m"))
	ts.Defer(func() { _ = syscall.Unmount(folder, syscall.MNT_DETACH) })
	ts.Check(os.CopyFS(folder, os.DirFS(folder+".old")))
}

// fill FOLDER [PAGES] leaves such a disk with that much room, or with none.
func fill(ts *testscript.TestScript, _ bool, args []string) {
	filler := filepath.Join(ts.MkAbs(args[0]), "filler")
	if os.WriteFile(filler, make([]byte, 2<<20), 0o644) == nil {
		ts.Fatalf("the disk is not full")
	}
	if len(args) > 1 {
		pages, err := strconv.Atoi(args[1])
		ts.Check(err)
		info, err := os.Stat(filler)
		ts.Check(err)
		ts.Check(os.Truncate(filler, info.Size()-int64(pages*os.Getpagesize())))
	}
}

// freeze FOLDER makes such a disk read-only.
func freeze(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(syscall.Mount("", ts.MkAbs(args[0]), "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
}
