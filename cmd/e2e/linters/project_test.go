//go:build e2e && unix

package linters

import (
	"bufio"
	"cmp"
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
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

// A project is a repository with a home of its own, and the real linters on PATH.
type project struct {
	*testing.T
	dir string
	env []string
}

func newProject(t *testing.T, files map[string]string) project {
	tools := cmp.Or(os.Getenv("KELPIE_TOOLS"), "/tmp/kelpie-tools")
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	home, noHome := os.UserHomeDir()
	if err = cmp.Or(err, noHome); err != nil {
		t.Fatal(err)
	}
	p := project{t, t.TempDir(), []string{
		"HOME=" + t.TempDir(), "PATH=" + tools + "/linters/bin:" + tools + "/bin:" + os.Getenv("PATH"),
		"GOCACHE=" + strings.TrimSpace(string(goCache)), "GOFLAGS=-buildvcs=false", "GOPROXY=off",
		"RUSTUP_HOME=" + cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup")),
	}}
	for name, text := range files {
		p.write(name, text)
	}
	p.run("", "git", "init", "-q")
	return p
}

func (p project) commit() {
	p.run("", "sh", "-c", "git add -A && git -c user.name=dev -c user.email=dev@example.com commit -qm start")
}

func (p project) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.dir, name)) // a file that is still to come is empty
	return string(text)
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

// hook sends an event as Claude Code would.
func (p project) hook(event string, fields object) gjson.Result {
	p.Helper()
	all := object{"session_id": "s", "cwd": p.dir, "hook_event_name": event}
	maps.Copy(all, fields)
	payload, _ := json.Marshal(all)
	return gjson.Parse(p.kelpie(string(payload), "hook", "--agent", "claude-code"))
}

// call has a tool take effect between its two hooks, and returns all that the agent and the person then read.
func (p project) call(tool string, input, response object, effect func()) string {
	p.Helper()
	fields := object{"tool_name": tool, "tool_use_id": "t", "tool_input": input}
	p.hook("PreToolUse", fields)
	effect()
	fields["tool_response"] = response
	reply := p.hook("PostToolUse", fields)
	return reply.Get("hookSpecificOutput.additionalContext").Str + reply.Get("reason").Str +
		reply.Get("systemMessage").Str
}

func (p project) agentWrites(name, text string) string {
	p.Helper()
	input := object{"file_path": filepath.Join(p.dir, name), "content": text}
	response := object{"type": "create"}
	if before := p.read(name); before != "" {
		response = object{"type": "update", "originalFile": before}
	}
	return p.call("Write", input, response, func() { p.write(name, text) })
}

// stop returns what holds the agent, and what the person reads.
func (p project) stop() string {
	reply := p.hook("Stop", nil)
	return reply.Get("reason").Str + reply.Get("systemMessage").Str
}

// editor opens and saves the file, and returns the first diagnostics that come.
func (p project) editor(name string) (said string) {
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
	uri := (&url.URL{Scheme: "file", Path: filepath.Join(p.dir, name)}).String()
	document := object{"uri": uri, "languageId": "text", "version": 1, "text": p.read(name)}
	workspace := object{"rootUri": "file://" + p.dir, "capabilities": object{}}
	send(object{"id": 1, "method": "initialize", "params": workspace})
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
			said += fmt.Sprintf("%s:%d: %s\n", name, line, diagnostic.Get("message"))
		}
	}
	return said
}
