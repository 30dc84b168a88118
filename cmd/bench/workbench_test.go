//go:build unix

// Package bench times the built binary through the interfaces that users call,
// beside ast-grep where that does the same job. `make bench` runs it.
package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A workbench is a project and a home, both thrown away afterwards.
type workbench struct {
	*testing.B
	dir, home       string
	kelpie, astGrep string
	runs            map[string][]time.Duration
}

func newWorkbench(b *testing.B, ruleCount int) *workbench {
	w := &workbench{B: b, dir: b.TempDir(), home: b.TempDir(), runs: map[string][]time.Duration{},
		kelpie: os.Getenv("KELPIE"), astGrep: filepath.Join(os.Getenv("KELPIE_TOOLS"), "peers", "ast-grep")}
	if w.kelpie == "" {
		b.Fatal("run the benchmarks with `make bench`")
	}
	w.write("sgconfig.yml", "ruleDirs: [rules]\ntestConfigs: [{testDir: tests}]\n")
	w.writeRules(ruleCount)
	return w
}

func (w *workbench) check(err error) {
	if err != nil {
		w.Fatal(err)
	}
}

func (w *workbench) write(name, text string) {
	path := filepath.Join(w.dir, name)
	w.check(os.MkdirAll(filepath.Dir(path), 0o755))
	w.check(os.WriteFile(path, []byte(text), 0o644))
}

func (w *workbench) commit() {
	for _, step := range []string{
		"init -q", "add -A", "-c user.name=dev -c user.email=dev@example.com -c gc.auto=0 commit -qm work",
	} {
		w.time("", "", "git", strings.Fields(step)...)
	}
}

func (w *workbench) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = w.dir, []string{"HOME=" + w.home, "PATH=" + os.Getenv("PATH")}
	return command
}

// memory reports a process's peak memory, where /proc tells it. The figure in
// a child's resource usage would count this process's memory too.
func (w *workbench) memory(label, program string, args ...string) {
	command := w.command(program, args...)
	w.check(command.Start())
	for peak := regexp.MustCompile(`VmHWM:\s*(\d+)`); ; time.Sleep(time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
		found := peak.FindSubmatch(status)
		if found == nil {
			break
		}
		kib, _ := strconv.ParseFloat(string(found[1]), 64)
		w.ReportMetric(kib/1024, label+"-MiB")
	}
	_ = command.Wait() // the timed runs have checked its exit code
}

// time runs a whole process, files its time under label and returns the start
// of its output. Its streams are files, so reading them is not timed.
func (w *workbench) time(label, stdin, program string, args ...string) string {
	inPath, outPath := filepath.Join(w.home, "stdin"), filepath.Join(w.home, "stdout")
	w.check(os.WriteFile(inPath, []byte(stdin), 0o600))
	in, err := os.Open(inPath)
	w.check(err)
	defer in.Close()
	out, err := os.Create(outPath)
	w.check(err)
	defer out.Close()
	command := w.command(program, args...)
	command.Stdin, command.Stdout, command.Stderr = in, out, out
	start := time.Now()
	err = command.Run()
	took := time.Since(start)
	head := make([]byte, 1<<16)
	size, _ := out.ReadAt(head, 0)
	if code := command.ProcessState.ExitCode(); code != 0 && code != 1 {
		w.Fatalf("%s %v: %v\n%s", program, args, err, head[max(size-1000, 0):size])
	}
	w.runs[label] = append(w.runs[label], took)
	return string(head[:size])
}

// hook sends one Claude Code event.
func (w *workbench) hook(label, event string, fields map[string]any) string {
	payload := map[string]any{"session_id": "s", "cwd": w.dir, "hook_event_name": event}
	maps.Copy(payload, fields)
	var text bytes.Buffer
	w.check(json.NewEncoder(&text).Encode(payload))
	return w.time(label, text.String(), w.kelpie, "hook", "--agent", "claude-code")
}

// want keeps a fast wrong answer from counting.
func (w *workbench) want(output, part string) {
	if !strings.Contains(output, part) {
		w.Fatalf("want %q in:\n%.2000s", part, output)
	}
}

// report gives the median time under each label.
func (w *workbench) report() {
	w.ReportMetric(0, "ns/op")
	for label, runs := range w.runs {
		if slices.Sort(runs); label != "" {
			w.ReportMetric(runs[len(runs)/2].Seconds()*1e3, label+"-ms")
		}
	}
}
