//go:build e2e

// Package e2e drives real editors against the built kelpie.
//
// Each editor runs with a throwaway home, in namespaces of its own: its network
// is only loopback, and whatever it started ends with it.
package e2e

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// fixed is the line of orders.py after its fix. The emoji in front would shift a miscounted edit.
const fixed = `    order.icon = "🚚"; log.info(f"shipping {order.id}")` + "\n"

// prompt is what the agent prompt for that line must hold.
var prompt = []string{"no-print", "orders.py:7:23", `print(f"shipping {order.id}")`, "this module's logger"}

// A desk is a copy of the test project, in a home of its own.
type desk struct {
	*testing.T
	home, project string
	editors       string // the folder of the editors' set-ups
	tools         string
	env           []string
}

func newDesk(t *testing.T) *desk {
	kelpie, tools := os.Getenv("KELPIE"), os.Getenv("KELPIE_TOOLS")
	if kelpie == "" || tools == "" {
		t.Fatal("KELPIE and KELPIE_TOOLS are not set; run make e2e")
	}
	editors, err := filepath.Abs("..")
	d := &desk{T: t, home: t.TempDir(), editors: editors, tools: filepath.Join(tools, "editors", "bin")}
	d.must(err)
	d.project = filepath.Join(d.home, "shop")
	d.must(os.CopyFS(d.project, os.DirFS("testdata/project")))
	d.env = []string{
		"HOME=" + d.home, "LANG=C.UTF-8", "TERM=xterm-256color", "EDITORS=" + editors,
		"PATH=" + filepath.Dir(kelpie) + ":" + d.toolsPath(),
		"KELPIE_SCREENSHOTS=" + os.Getenv("KELPIE_SCREENSHOTS"),
	}
	d.run("git", "init", "--quiet")
	return d
}

func (d *desk) toolsPath() string { return d.tools + ":" + os.Getenv("PATH") + ":/usr/sbin:/sbin" }

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) command(words ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(d.Context(), 20*time.Minute)
	d.Cleanup(cancel)
	isolated := []string{
		"--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child",
		"sh", "-c", `ip link set lo up && exec "$@"`, "sh",
	}
	command := exec.CommandContext(ctx, "unshare", append(isolated, words...)...)
	command.Dir, command.Env = d.project, d.env
	return command
}

func (d *desk) run(words ...string) {
	d.Helper()
	command, output := d.command(words...), d.Output()
	command.Stdout, command.Stderr = output, output
	if err := command.Run(); err != nil {
		d.Fatalf("%s: %v", words[0], err)
	}
}

// holds checks a file, by its path from the home.
func (d *desk) holds(name string, parts ...string) {
	d.Helper()
	text, err := os.ReadFile(filepath.Join(d.home, name))
	d.must(err)
	for _, part := range parts {
		if !strings.Contains(string(text), part) {
			d.Errorf("%s lacks %q:\n%s", name, part, text)
		}
	}
}

func TestNeovim(t *testing.T) {
	d := newDesk(t)
	d.run("nvim", "--headless", "-i", "NONE", "--cmd", "lua vim.opt.runtimepath:append(vim.env.EDITORS .. '/neovim')",
		"orders.py", "-c", "luafile "+filepath.Join(d.editors, "e2e", "neovim.lua"))
	d.holds("prompt.txt", prompt...)
	d.holds("shop/orders.py", fixed)
}

func TestEmacs(t *testing.T) {
	d := newDesk(t)
	d.run("emacs", "--batch", "--directory", filepath.Join(d.editors, "emacs"),
		"--load", filepath.Join(d.editors, "e2e", "emacs.el"))
	d.holds("prompt.txt", prompt...)
	d.holds("shop/orders.py", fixed)
}

// TestVSCode has only the extension, as a newcomer does. Its scenes are in the folder vscode.
func TestVSCode(t *testing.T) {
	d := newDesk(t)
	extensions, err := filepath.Glob(filepath.Join(d.editors, "..", "dist", "kelpie-*.vsix"))
	if d.must(err); len(extensions) != 1 {
		t.Fatalf("dist holds %d extensions with the program inside; run make dist", len(extensions))
	}
	browser, err := exec.LookPath(cmp.Or(os.Getenv("KELPIE_CHROMIUM"), "chromium"))
	d.must(err)
	d.env = append(d.env, "PATH="+d.toolsPath(), "KELPIE="+os.Getenv("KELPIE"), "VSIX="+extensions[0],
		"KELPIE_CHROMIUM="+browser)
	node, err := exec.LookPath("node") // not the older one that comes with code-server
	d.must(err)
	d.run(node, "--test-reporter=spec", filepath.Join(d.editors, "e2e", "vscode", "main.ts"))
	d.holds("prompt.txt", prompt...)
	d.holds("shop/orders.py", fixed)
}

// TestHelix types at a terminal. Helix has no plug-in, so the server shows the prompt.
func TestHelix(t *testing.T) {
	d := newDesk(t)
	d.must(os.CopyFS(filepath.Join(d.home, ".config", "helix"), os.DirFS(filepath.Join(d.editors, "helix"))))
	socket := filepath.Join(d.home, "tmux")
	terminal := d.command("tmux", "-S", socket, "-u", "-D")
	d.must(terminal.Start())
	defer func() { _, _ = terminal.Process.Kill(), terminal.Wait() }()

	tmux := func(words ...string) (string, error) {
		words = append([]string{"-N", "-u", "-S", socket}, words...)
		client := exec.CommandContext(t.Context(), filepath.Join(d.tools, "tmux"), words...)
		client.Dir, client.Env = d.project, d.env
		screen, err := client.CombinedOutput()
		return string(screen), err
	}
	// until repeats a tmux command until it works and prints want.
	until := func(want string, words ...string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
			if screen, err := tmux(words...); err == nil && strings.Contains(screen, want) {
				return
			} else if time.Now().After(deadline) {
				t.Fatalf("%q never showed (%v):\n%s", want, err, screen)
			}
		}
	}
	press := func(want string, keys ...string) {
		t.Helper()
		until("", append([]string{"send-keys"}, keys...)...)
		until(want, "capture-pane", "-p")
	}
	until("", "new-session", "-d", "-x", "120", "-y", "30", "hx", "orders.py:7:25")
	press("Log instead of printing.")
	press("For an agent", "Space", "k")
	press("Fix no-print with an agent", "Space", "a")
	press("orders.py:7:23", "Down", "Enter")
	press("def ship", ":open orders.py:7:25", "Enter")
	press("Fix no-print: replace", "Space", "a")
	press("log.info(", "Enter")
	press("written", ":write", "Enter")
	d.holds("shop/orders.py", fixed)

	d.must(os.WriteFile(filepath.Join(d.project, "notes.txt"), []byte("add-on\n"), 0o644))
	press("Call it a plugin.", ":open notes.txt", "Enter")
}
