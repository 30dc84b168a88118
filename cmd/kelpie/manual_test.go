package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"
)

const checkout = "../.."

// eachPage runs a test on the README, each page of docs and each example's README.
func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	for _, pattern := range []string{"README.md", "docs/*.md", "examples/*/README.md"} {
		paths, _ := filepath.Glob(filepath.Join(checkout, pattern))
		if len(paths) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			t.Run(strings.TrimPrefix(filepath.ToSlash(path), checkout+"/"), func(t *testing.T) {
				t.Parallel()
				test(t, path, readText(t, path))
			})
		}
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func codeBlocks(language, text string) (blocks []string) {
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}

// A reader is someone who tries the manual, in a repository and a home of their own.
type reader struct {
	t         *testing.T
	dir, home string
}

// newReader starts in a copy of an example or, given "", in an empty repository.
func newReader(t *testing.T, example string) reader {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the manual's commands are for a POSIX shell")
	}
	r := reader{t, t.TempDir(), t.TempDir()}
	if example != "" {
		if err := os.CopyFS(r.dir, os.DirFS(filepath.Join(checkout, "examples", example))); err != nil {
			t.Fatal(err)
		}
	}
	r.must("git init -q", "")
	return r
}

func (r reader) run(line, stdin string) (string, error) {
	shell := exec.Command("sh", "-c", line)
	shell.Dir, shell.Env, shell.Stdin = r.dir, append(homeVariables(r.home), "PATH="+os.Getenv("PATH")),
		strings.NewReader(stdin)
	output, err := shell.CombinedOutput()
	return string(output), err
}

func (r reader) must(line, stdin string) string {
	r.t.Helper()
	output, err := r.run(line, stdin)
	if err != nil {
		r.t.Errorf("%s: %v\n%s\n%s", line, err, output, stdin)
	}
	return output
}

func (r reader) save(path, text string) {
	r.must(fmt.Sprintf(`mkdir -p "$(dirname %[1]s)" && cat >%[1]s`, path), text)
}

// A console block runs in the example whose README it is in, or that its page named last.
func TestTheManualsConsoleBlocksAreWhatKelpiePrints(t *testing.T) {
	eachPage(t, func(t *testing.T, path, text string) {
		for _, block := range codeBlocks("console", text) {
			before, _, _ := strings.Cut(text, block)
			named := regexp.MustCompile(`examples/([a-z-]+)`).FindAllStringSubmatch(before+" "+filepath.ToSlash(path),
				-1)
			if named == nil {
				t.Fatalf("no example is named above\n%s", block)
			}
			r, got := newReader(t, named[len(named)-1][1]), ""
			for line := range strings.Lines(block) {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					output, _ := r.run(command, "")
					got += line + output
				}
			}
			if diff := cmp.Diff(block, got); diff != "" {
				t.Errorf("-shown +printed:\n%s", diff)
			}
		}
	})
}

// A yaml block holds rules, a test of one on the same page, or settings. Other programs' files are marked yml.
func TestTheManualsRulesCompileAndPassTheirTests(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		r := newReader(t, "")
		r.save(".kelpie/config.yml", "version: 1")
		external := map[any]bool{} // whose cases need a linter or a model
		for i, block := range codeBlocks("yaml", text) {
			var keys struct{ ID, Invalid, Run, Judge any }
			if err := yaml.Unmarshal([]byte(block), &keys); err != nil {
				t.Fatalf("%v\n%s", err, block)
			}
			switch {
			case keys.ID == nil:
				own := newReader(t, "")
				own.save("$XDG_CONFIG_HOME/kelpie/config.yml", block)
				// A pack from git is not fetched.
				if output, err := own.run("kelpie rule list 2>&1 >/dev/null", ""); err != nil &&
					!strings.Contains(output, "`kelpie pack ") {
					t.Errorf("%s\n%s", output, block)
				}
			case keys.Invalid == nil:
				r.save(fmt.Sprintf(".kelpie/rules/%d.yml", i), block)
				external[keys.ID] = keys.Run != nil || keys.Judge != nil
			case !external[keys.ID]:
				r.save(fmt.Sprintf(".kelpie/tests/%d.yml", i), block)
			}
		}
		r.must("kelpie test", "")
	})
}

func TestTheReadmesCorrectionIsWhatAnAgentReads(t *testing.T) {
	readme, r := readText(t, checkout+"/README.md"), newReader(t, "")
	r.save(".kelpie/rules/no-print.yml", codeBlocks("yaml", readme)[0])
	code := readText(t, checkout+"/examples/structural-rules/src/prices.py")
	event := fmt.Sprintf(`{"session_id": "s", "cwd": %q, "tool_name": "Write", "tool_input": {"file_path": %q, `+
		`"content": %q}, "hook_event_name": `,
		r.dir, filepath.Join(r.dir, "src", "prices.py"), code)
	r.must("kelpie hook --agent claude-code", event+`"PreToolUse"}`)
	r.save("src/prices.py", code)
	reply := r.must("kelpie hook --agent claude-code", event+`"PostToolUse"}`)
	if want := fmt.Sprintf("%q", strings.TrimSpace(codeBlocks("text", readme)[0])); !strings.Contains(reply,
		strings.TrimSuffix(want, `"`)) {
		t.Errorf("the reply is %s, without %s", reply, want)
	}
}

func TestEveryExamplePassesItsTests(t *testing.T) {
	examples, err := os.ReadDir(filepath.Join(checkout, "examples"))
	if err != nil {
		t.Fatal(err)
	}
	// This stand-in for a model objects to the one case that sets state in an effect.
	const judge = `found='{"rule": "no-derived-state", "quote": "useEffect(() => setFull(", "reason": "Derived."}'
grep -q '| *useEffect(() => setFull' || found=
echo "{\"violations\": [$found]}"`
	for _, example := range examples {
		t.Run(example.Name(), func(t *testing.T) {
			t.Parallel()
			r := newReader(t, example.Name())
			r.save("$XDG_CONFIG_HOME/kelpie/config.yml", fmt.Sprintf("judge: {command: [sh, -c, %q]}", judge))
			if output := r.must("kelpie test --trust", ""); !strings.HasPrefix(output, "ok ") {
				t.Errorf("no test ran:\n%s", output)
			}
		})
	}
}
