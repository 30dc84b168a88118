//go:build e2e && unix

// Package linters runs real linters as script rules, through each of the three doors.
package linters

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// A linter is tried on a file with one old finding. An edit then causes a new
// one, on a line that it does not touch.
type linter struct {
	rule          string
	others        map[string]string
	file          string
	before, after string
	old, fresh    string // words of each finding
	line          int    // of the new one
}

func ruff(run string) linter {
	return linter{
		rule: "language: python\nrun: " + run, others: map[string]string{"ruff.toml": "lint.select = ['F']\n"},
		file: "my app/main.py", before: "import os\nimport sys\n\nprint(sys.argv)\n", after: "import os\nimport sys\n\nprint(1)\n",
		old: "`os` imported but unused", fresh: "`sys` imported but unused", line: 2,
	}
}

func shellcheck(run string) linter {
	return linter{
		rule: "language: bash\nrun: " + run,
		file: "bin/deploy", before: "#!/bin/sh\nold=1\nnew=2\necho \"$new\"\n", after: "#!/bin/sh\nold=1\nnew=2\necho\n",
		old: "old appears unused", fresh: "new appears unused", line: 3,
	}
}

func linters() map[string]linter {
	return map[string]linter{
		"ruff":            ruff("ruff check --output-format concise"),
		"ruff-full":       ruff("ruff check"),
		"ruff-json":       ruff("ruff check --output-format json"),
		"ruff-sarif":      ruff("ruff check --output-format sarif --exit-zero"),
		"ruff-confined":   ruff("{command: ruff check -q --output-format concise, network: false, writes: project}"),
		"shellcheck":      shellcheck("shellcheck"),
		"shellcheck-gcc":  shellcheck("shellcheck --format gcc"),
		"shellcheck-json": shellcheck("shellcheck --format json1"),
		"tsc": {
			rule:   "language: typescript\nrun: {command: tsc --noEmit, pass: nothing, timeout: 2m}",
			others: map[string]string{"tsconfig.json": `{"compilerOptions": {"lib": ["es5"], "types": []}}`, "src/other.ts": "export const other: number = true;\n"},
			file:   "src/main.ts", before: "const n = 1;\nexport const a: number = n;\nexport const b: string = 1;\n",
			after: "const n = [1];\nexport const a: number = n;\nexport const b: string = 1;\n",
			old:   "to type 'string'", fresh: "Type 'number[]' is not assignable", line: 2,
		},
		"go-vet": {
			rule:   "language: go\nrun: {command: go vet, pass: folders, timeout: 2m}",
			others: map[string]string{"go.mod": "module m\n\ngo 1.22\n", "p/other.go": "package p\n\nfunc other(x int) { x = x }\n"},
			file:   "p/p.go", before: "package p\n\nimport \"fmt\"\n\nconst n = 1\n\nvar a = fmt.Sprintf(\"%d\", n)\nvar b = fmt.Sprintf(\"%s\")\n",
			after: "package p\n\nimport \"fmt\"\n\nconst n = \"1\"\n\nvar a = fmt.Sprintf(\"%d\", n)\nvar b = fmt.Sprintf(\"%s\")\n",
			old:   "%s reads arg #1", fresh: "%d has arg n of wrong type", line: 7,
		},
	}
}

type project struct {
	*testing.T
	linter
	dir string
	env []string
}

func TestLinters(t *testing.T) {
	tools := filepath.Join(cmp.Or(os.Getenv("KELPIE_TOOLS"), "/tmp/kelpie-tools"), "linters", "bin")
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	for name, linter := range linters() {
		t.Run(name, func(t *testing.T) {
			p := project{t, linter, t.TempDir(), []string{
				"HOME=" + t.TempDir(), "PATH=" + tools + ":" + os.Getenv("PATH"), "GOCACHE=" + strings.TrimSpace(string(goCache)), "GOFLAGS=-buildvcs=false",
				"GOTELEMETRY=off", "GOPROXY=off",
			}}
			p.write(".kelpie/rules/lint.yml", p.rule)
			p.write(p.file, p.before)
			for name, text := range p.others {
				p.write(name, text)
			}
			p.run("", "sh", "-c", "git init -q && git add -A && git -c user.name=dev -c user.email=dev@example.com commit -qm start")
			p.kelpie("", "trust")
			p.hooks()
			p.expect("check --since", p.kelpie("", "check", "--format", "agent", "--since", "HEAD"), false)
			p.expect("check", p.kelpie("", "check", "--format", "agent", p.file), true)
			p.expect("the editor", p.editor(), true)
			p.run("", "git", "add", p.file)
			p.write(p.file, p.before)
			p.expect("check --staged", p.kelpie("", "check", "--format", "agent", "--staged"), false)
		})
	}
}

func (p project) expect(door, said string, withOld bool) {
	p.Helper()
	place := fmt.Sprintf("%s:%d:", p.file, p.line)
	if !strings.Contains(said, p.fresh) || !strings.Contains(said, place) || strings.Contains(said, p.old) != withOld || strings.Contains(said, "other.") {
		p.Errorf("%s should give %q at %s, and the old finding: %t; it gave\n%s", door, p.fresh, place, withOld, said)
	}
}

func (p project) write(name, text string) {
	path := filepath.Join(p.dir, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		p.Fatal(err)
	}
}

func (p project) command(argv ...string) *exec.Cmd {
	command := exec.CommandContext(p.Context(), argv[0], argv[1:]...)
	command.Dir, command.Env = p.dir, p.env
	return command
}

// run lets a program exit 1, as kelpie does for findings.
func (p project) run(stdin string, argv ...string) string {
	p.Helper()
	command := p.command(argv...)
	command.Stdin = strings.NewReader(stdin)
	output, err := command.CombinedOutput()
	if err != nil && command.ProcessState.ExitCode() != 1 {
		p.Fatalf("%v: %v\n%s", argv, err, output)
	}
	return string(output)
}

func (p project) kelpie(stdin string, args ...string) string {
	p.Helper()
	return p.run(stdin, append([]string{os.Getenv("KELPIE")}, args...)...)
}

type object = map[string]any

// hooks makes the edit as Claude Code would, and then tries to stop.
func (p project) hooks() {
	send := func(event string) gjson.Result {
		payload, _ := json.Marshal(object{
			"session_id": "s", "cwd": p.dir, "hook_event_name": event, "tool_name": "Write", "tool_use_id": "t",
			"tool_input":    object{"file_path": filepath.Join(p.dir, p.file), "content": p.after},
			"tool_response": object{"type": "update", "originalFile": p.before},
		})
		return gjson.Parse(p.kelpie(string(payload), "hook", "--agent", "claude-code"))
	}
	send("SessionStart")
	send("PreToolUse")
	p.write(p.file, p.after)
	reply := send("PostToolUse")
	p.expect("the hook", reply.Get("hookSpecificOutput.additionalContext").Str+reply.Get("reason").Str+reply.Get("systemMessage").Str, false)
	p.expect("the stop", send("Stop").Get("reason").Str, false)
}

// editor opens and saves the file, and returns the first diagnostics that come.
func (p project) editor() (said string) {
	server := p.command(os.Getenv("KELPIE"), "lsp")
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		p.Fatal(err)
	}
	defer server.Wait() //nolint:errcheck // it is left without a shutdown
	defer in.Close()
	send := func(message object) {
		message["jsonrpc"] = "2.0"
		body, _ := json.Marshal(message)
		fmt.Fprintf(in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	document := object{"uri": (&url.URL{Scheme: "file", Path: filepath.Join(p.dir, p.file)}).String(), "languageId": "text", "version": 1, "text": p.after}
	send(object{"id": 1, "method": "initialize", "params": object{"rootUri": "file://" + p.dir, "capabilities": object{}}})
	for reader := bufio.NewReader(out); said == ""; {
		header, err := textproto.NewReader(reader).ReadMIMEHeader()
		length, _ := strconv.Atoi(header.Get("Content-Length"))
		body := make([]byte, length)
		if _, short := io.ReadFull(reader, body); err != nil || short != nil {
			p.Fatalf("the server went away: %v", cmp.Or(err, short))
		}
		message := gjson.ParseBytes(body)
		if message.Get("result.capabilities").Exists() {
			send(object{"method": "initialized", "params": object{}})
			send(object{"method": "textDocument/didOpen", "params": object{"textDocument": document}})
			send(object{"method": "textDocument/didSave", "params": object{"textDocument": document}})
		} else if message.Get("method").Str == "window/showMessage" {
			return message.Get("params.message").Str
		}
		for _, diagnostic := range message.Get("params.diagnostics").Array() {
			said += fmt.Sprintf("%s:%d: %s\n", p.file, diagnostic.Get("range.start.line").Int()+1, diagnostic.Get("message"))
		}
	}
	return said
}
