//go:build e2e && unix

// Package linters runs real linters as script rules, through each of the three doors.
package linters

import (
	"bufio"
	"cmp"
	"encoding/json/v2"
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

	data "kelpie/rules/linter"
)

type project struct {
	*testing.T
	linter
	dir string
	env []string
}

func newProject(t *testing.T, l linter) project {
	tools := cmp.Or(os.Getenv("KELPIE_TOOLS"), "/tmp/kelpie-tools")
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	home, noHome := os.UserHomeDir()
	if err = cmp.Or(err, noHome); err != nil {
		t.Fatal(err)
	}
	p := project{t, l, t.TempDir(), []string{
		"HOME=" + t.TempDir(), "PATH=" + tools + "/linters/bin:" + tools + "/bin:" + os.Getenv("PATH"),
		"GOCACHE=" + strings.TrimSpace(string(goCache)), "GOFLAGS=-buildvcs=false", "GOPROXY=off",
		"RUSTUP_HOME=" + cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")),
	}}
	p.write(p.file, p.before)
	for name, text := range p.others {
		p.write(name, text)
	}
	p.run("", "git", "init", "-q")
	return p
}

func (p project) commit() {
	p.run("", "sh", "-c", "git add -A && git -c user.name=dev -c user.email=dev@example.com commit -qm start")
}

// TestKnownLinters has init find each linter and prove it.
func TestKnownLinters(t *testing.T) {
	all := known()
	for _, name := range data.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, all[name])
			p.commit()
			if said := p.kelpie("", "init", "--linters", "--baseline=false"); !strings.Contains(said, name+" works") {
				t.Fatalf("init said:\n%s", said)
			}
			p.write(".kelpie/config.yml", "")
			p.write(
				".kelpie/rules/"+name+".yml",
				"run: {linter: "+name+"}",
			) // a busy machine may have moved it to the stop
			p.commit()
			said := p.kelpie("", "doctor")
			if !strings.Contains(said, `"`+name+`" found`) || strings.Contains(said, "FAULT") {
				t.Errorf("doctor said:\n%s", said)
			}
			if litter := p.run("", "git", "status", "--short", "--ignored"); litter != "" {
				t.Errorf("init and doctor left:\n%s", litter)
			}
			p.everyDoor()
			// No cache may keep what was said of another text or of a copy.
			if said := p.run("", "sh", "-c", p.byHand+" || true"); !strings.Contains(said, p.old) ||
				strings.Contains(said, p.fresh) || strings.Contains(said, "/copies/") {
				t.Errorf("by hand, it now says:\n%s", said)
			}
		})
	}
}

func TestCommandsOfOnesOwn(t *testing.T) {
	for name, l := range commands() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, l)
			p.write(".kelpie/rules/lint.yml", p.rule)
			p.commit()
			p.kelpie("", "trust")
			p.everyDoor()
		})
	}
}

// everyDoor ends with the file as it was.
func (p project) everyDoor() {
	p.hooks()
	p.expect("check --since", p.kelpie("", "check", "--format", "agent", "--since", "HEAD"), false)
	p.expect("check", p.kelpie("", "check", "--format", "agent", p.file), true)
	p.expect("the editor", p.editor(), true)
	if text, _ := os.ReadFile(filepath.Join(p.dir, p.file)); string(text) != p.after {
		p.Errorf("the file now holds:\n%s", text)
	}
	p.run("", "git", "add", p.file)
	p.write(p.file, p.before)
	p.expect("check --staged", p.kelpie("", "check", "--format", "agent", "--staged"), false)
	p.run("", "git", "add", p.file)
	if litter := p.run("", "git", "status", "--short"); litter != "" {
		p.Errorf("the checks left:\n%s", litter)
	}
}

func (p project) expect(door, said string, withOld bool) {
	p.Helper()
	place := fmt.Sprintf("%s:%d:", p.file, p.line)
	if !strings.Contains(said, p.fresh) || !strings.Contains(said, place) || strings.Contains(said, p.old) != withOld ||
		strings.Contains(said, "other.") || strings.Contains(said, "could not check") {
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
	said := reply.Get("hookSpecificOutput.additionalContext").Str + reply.Get("reason").Str
	p.expect("the hook", said+reply.Get("systemMessage").Str, false)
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
	document := object{
		"uri":        (&url.URL{Scheme: "file", Path: filepath.Join(p.dir, p.file)}).String(),
		"languageId": "text",
		"version":    1,
		"text":       p.after,
	}
	send(
		object{
			"id":     1,
			"method": "initialize",
			"params": object{"rootUri": "file://" + p.dir, "capabilities": object{}},
		},
	)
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
			line := diagnostic.Get("range.start.line").Int() + 1
			said += fmt.Sprintf("%s:%d: %s\n", p.file, line, diagnostic.Get("message"))
		}
	}
	return said
}
