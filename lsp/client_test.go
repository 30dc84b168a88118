package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"go.uber.org/zap"

	"kelpie/rules/hometest"
)

// timeout is how long a test waits for a message before it fails.
const timeout = 60 * time.Second

type object = map[string]any

// noLog is the rule that most tests use.
const noLog = `
-- .kelpie/rules/no-log.yml --
id: no-log
language: JavaScript
severity: error
message: Use the logger.
prompt: Pass $$$A to log.info instead.
rule: {pattern: console.log($$$A)}
fix: log.info($$$A)
`

// An editor is a client that speaks to a server through pipes, in plain JSON.
type editor struct {
	testing.TB
	root     string // the workspace; the user's folders lie beside it
	stream   jsonrpc2.Stream
	served   chan error
	encoding protocol.PositionEncodingKind
	texts    map[string]string // by name, as the editor holds them
	versions map[string]int
	lastID   int64
	options  Options // of the server

	mutex   sync.Mutex
	inbox   []message // not yet taken by a test
	arrived chan struct{}
}

// A message is a request or notification with its parameters, or an answer.
type message struct {
	method string
	id     jsonrpc2.ID
	body   gjson.Result
	err    error

	question jsonrpc2.ID // of a request that the test answers
}

// newEditor unpacks a txtar archive into a repository, under a throwaway home.
func newEditor(t testing.TB, archive string) *editor {
	home := hometest.New(t)
	e := &editor{TB: t, root: filepath.Join(home, "work"), texts: map[string]string{}, versions: map[string]int{}}
	for _, name := range []string{"HEAD", "objects/keep", "refs/keep"} {
		e.write(".git/"+name, "")
	}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		e.write(file.Name, string(file.Data))
	}
	return e
}

// start is newEditor with a running server, for a client with the capabilities given in JSON.
func start(t testing.TB, archive, capabilities string) *editor {
	e := newEditor(t, archive)
	e.connect("")
	e.initialize(capabilities, nil)
	return e
}

// startWith is start with initialization options.
func startWith(t testing.TB, archive, capabilities string, options object) *editor {
	e := newEditor(t, archive)
	e.connect("")
	e.initialize(capabilities, object{"initializationOptions": options})
	return e
}

func (e *editor) connect(config string) {
	serverIn, out, err := os.Pipe()
	e.must(err)
	in, serverOut, err := os.Pipe()
	e.must(err)
	stream, served, arrived := jsonrpc2.NewStream(pipes{in, out}), make(chan error, 1), make(chan struct{}, 1)
	e.stream, e.served, e.arrived = stream, served, arrived
	options := e.options
	options.Config, options.Log = config, zap.NewNop()
	go func() {
		served <- Serve(context.Background(), serverIn, serverOut, options)
		close(served)
		_, _ = serverIn.Close(), serverOut.Close()
	}()
	go func() {
		defer in.Close()
		e.listen(stream, arrived)
	}()
	e.Cleanup(func() { _, _ = out.Close(), <-served })
}

func (e *editor) listen(stream jsonrpc2.Stream, arrived chan struct{}) {
	for {
		received, _, err := stream.Read(context.Background())
		if err != nil {
			return
		}
		var next message
		switch m := received.(type) {
		case *jsonrpc2.Response:
			next = message{id: m.ID(), body: gjson.ParseBytes(m.Result()), err: m.Err()}
		case jsonrpc2.RequestMessage:
			next = message{method: strings.Clone(m.Method()), body: gjson.ParseBytes(m.Params())}
			if call, ok := m.(*jsonrpc2.Call); ok && next.method == questionMethod {
				next.question = call.ID()
			} else if ok {
				success := jsonrpc2.NewResponse(call.ID(), []byte(`{"success":true}`), nil)
				go stream.Write(context.Background(), success) //nolint:errcheck // the test may be over
			}
		}
		e.mutex.Lock()
		e.inbox = append(e.inbox, next)
		e.mutex.Unlock()
		select {
		case arrived <- struct{}{}:
		default:
		}
	}
}

// initialize opens the workspace, and returns the server's capabilities. more overrides parameters.
func (e *editor) initialize(capabilities string, more object) gjson.Result {
	params := object{"capabilities": json.RawMessage(capabilities), "workspaceFolders": e.folders(".")}
	maps.Copy(params, more)
	offered := e.call("initialize", params).Get("capabilities")
	e.encoding = protocol.PositionEncodingKind(offered.Get("positionEncoding").Str)
	e.notify("initialized", object{})
	return offered
}

func (e *editor) folders(names ...string) (folders []object) {
	for _, name := range names {
		folders = append(folders, object{"uri": e.uri(name), "name": name})
	}
	return folders
}

func (e *editor) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *editor) equal(got, want any) {
	e.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		e.Fatalf("(-want +got):\n%s", diff)
	}
}

func (e *editor) contains(text string, parts ...string) {
	e.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			e.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func (e *editor) path(name string) string { return filepath.Join(e.root, name) }

// uri leaves alone a name that is already one.
func (e *editor) uri(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return string(uri.File(e.path(name)))
}

func (e *editor) document(name string) object { return object{"uri": e.uri(name)} }

func (e *editor) write(name, text string) {
	e.must(os.MkdirAll(filepath.Dir(e.path(name)), 0o755))
	e.must(os.WriteFile(e.path(name), []byte(text), 0o644))
}

func (e *editor) read(name string) string {
	e.Helper()
	text, err := os.ReadFile(e.path(name))
	e.must(err)
	return string(text)
}

func (e *editor) send(build func(jsonrpc2.RawMessage) jsonrpc2.Message, params any) {
	raw, err := json.Marshal(params)
	e.must(err)
	_, err = e.stream.Write(context.Background(), build(raw))
	e.must(err)
}

func (e *editor) notify(method string, params any) {
	e.send(func(raw jsonrpc2.RawMessage) jsonrpc2.Message { return jsonrpc2.NewNotification(method, raw) }, params)
}

// ask sends a request without waiting for its answer.
func (e *editor) ask(method string, params any) int64 {
	e.lastID++
	e.send(func(raw jsonrpc2.RawMessage) jsonrpc2.Message {
		return jsonrpc2.NewCall(jsonrpc2.NewNumberID(e.lastID), method, raw)
	}, params)
	return e.lastID
}

func (e *editor) answer(id int64) message {
	e.Helper()
	return e.take(fmt.Sprint("answer ", id), func(m message) bool { return m.id == jsonrpc2.NewNumberID(id) })
}

func (e *editor) call(method string, params any) gjson.Result {
	e.Helper()
	answer := e.answer(e.ask(method, params))
	e.must(answer.err)
	return answer.body
}

// take waits for the first message that is wanted, and takes it out of the inbox.
func (e *editor) take(what string, wanted func(message) bool) message {
	e.Helper()
	for deadline := time.After(timeout); ; {
		e.mutex.Lock()
		if i := slices.IndexFunc(e.inbox, wanted); i >= 0 {
			defer e.mutex.Unlock()
			found := e.inbox[i]
			e.inbox = slices.Delete(e.inbox, i, i+1)
			return found
		}
		left := slices.Clone(e.inbox)
		e.mutex.Unlock()
		select {
		case <-e.arrived:
		case <-deadline:
			e.Fatalf("no %s came; what did: %.3000s", what, fmt.Sprint(left))
		}
	}
}

func (m message) String() string { return fmt.Sprintf("\n%s %s %v", m.method, m.body.Raw, m.err) }

func (e *editor) await(method string) gjson.Result {
	e.Helper()
	return e.take(method, func(m message) bool { return m.method == method }).body
}

// drain takes every message of a method that has come so far.
func (e *editor) drain(method string) (bodies []gjson.Result) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.inbox = slices.DeleteFunc(e.inbox, func(m message) bool {
		if m.method == method {
			bodies = append(bodies, m.body)
		}
		return m.method == method
	})
	return bodies
}

func (e *editor) message() string { return e.await("window/showMessage").Get("message").Str }

const (
	publishMethod  = "textDocument/publishDiagnostics"
	questionMethod = "window/showMessageRequest"
)

// question waits for the server to ask the person something, and returns that and the way to press a button.
func (e *editor) question() (string, func(button string)) {
	e.Helper()
	asked := e.take("question", func(m message) bool { return m.method == questionMethod })
	return asked.body.Get("message").Str, func(button string) {
		chosen := asked.body.Get(fmt.Sprintf("actions.#(title==%q)", button)).Raw
		_, err := e.stream.Write(context.Background(), jsonrpc2.NewResponse(asked.question, []byte(chosen), nil))
		e.must(err)
	}
}

func (e *editor) execute(command string, argument any) gjson.Result {
	e.Helper()
	return e.call("workspace/executeCommand", object{"command": command, "arguments": []any{argument}})
}

// eventually tries until got gives want, for what no message announces.
func eventually[T any](e *editor, got func() T, want T) {
	e.Helper()
	for deadline := time.Now().Add(timeout); !cmp.Equal(got(), want); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			e.equal(got(), want)
		}
	}
}

// published waits for the diagnostics of a document's current version, or of a file that is not open.
func (e *editor) published(name string) gjson.Result {
	e.Helper()
	location := e.uri(name)
	return e.take("diagnostics of "+name, func(m message) bool {
		return m.method == publishMethod && m.body.Get("uri").Str == location &&
			int(m.body.Get("version").Int()) == e.versions[name]
	}).body.Get("diagnostics")
}

// expect takes the next diagnostics of a file, which must be want.
func (e *editor) expect(name string, want ...string) {
	e.Helper()
	e.equal(summary(e.published(name)), want)
}

// settles waits for diagnostics that are want, since a change on disk may be seen in steps.
func (e *editor) settles(name string, want ...string) {
	e.Helper()
	for {
		got := e.published(name)
		if slices.Equal(summary(got), want) {
			return
		}
		e.Logf("passing over %q", summary(got))
	}
}

// summary gives each diagnostic's code and range.
func summary(diagnostics gjson.Result) (lines []string) {
	for _, item := range diagnostics.Array() {
		at := rangeIn(item.Get("range"))
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %d:%d-%d:%d",
			item.Get("code").Str, at.Start.Line, at.Start.Character, at.End.Line, at.End.Character)))
	}
	return lines
}

func rangeIn(r gjson.Result) protocol.Range {
	get := func(path string) uint32 { return uint32(r.Get(path).Uint()) }
	return between(get("start.line"), get("start.character"), get("end.line"), get("end.character"))
}

func between(line, character, endLine, endCharacter uint32) protocol.Range {
	return protocol.Range{
		Start: protocol.Position{Line: line, Character: character},
		End:   protocol.Position{Line: endLine, Character: endCharacter},
	}
}

func at(line, character uint32) protocol.Range { return between(line, character, line, character) }

func (e *editor) open(name, text string) { e.openAs(name, "plaintext", text) }

// openSaved opens a text that the disk holds too.
func (e *editor) openSaved(name, text string) {
	e.write(name, text)
	e.open(name, text)
}

func (e *editor) openAs(name, language, text string) {
	e.texts[name], e.versions[name] = text, 1
	e.notify("textDocument/didOpen", object{
		"textDocument": object{"uri": e.uri(name), "languageId": language, "version": 1, "text": text},
	})
}

func (e *editor) change(name string, changes ...object) {
	e.versions[name]++
	e.notify("textDocument/didChange", object{
		"textDocument": object{"uri": e.uri(name), "version": e.versions[name]}, "contentChanges": changes,
	})
}

func (e *editor) retype(name, text string) {
	e.texts[name] = text
	e.change(name, object{"text": text})
}

func (e *editor) save(name string) {
	e.write(name, e.texts[name])
	e.notify("textDocument/didSave", object{"textDocument": e.document(name)})
}

func (e *editor) close(name string) {
	delete(e.versions, name)
	e.notify("textDocument/didClose", object{"textDocument": e.document(name)})
}

func (e *editor) actions(name string, where protocol.Range, only ...string) gjson.Result {
	e.Helper()
	return e.call("textDocument/codeAction", object{
		"textDocument": e.document(name), "range": where, "context": object{"diagnostics": []any{}, "only": only},
	})
}

func (e *editor) hover(name string, line, character uint32) string {
	e.Helper()
	params := object{"textDocument": e.document(name), "position": at(line, character).Start}
	return e.call("textDocument/hover", params).Get("contents.value").Str
}

// choose does as an editor does with the action whose title begins so: it makes the edit or sends the command.
func (e *editor) choose(name string, where protocol.Range, title string) gjson.Result {
	e.Helper()
	actions := e.actions(name, where)
	action := actions.Get(fmt.Sprintf("#(title%%%q)", title+"*"))
	if !action.Exists() {
		e.Fatalf("no action %q among %s", title, actions.Get("#.title"))
	}
	if action.Get("edit").Exists() {
		e.retype(name, e.edited(name, action))
	}
	if command := action.Get("command"); command.Exists() {
		e.call("workspace/executeCommand", json.RawMessage(command.Raw))
	}
	return action
}

// edited is a text with an action's edit made.
func (e *editor) edited(name string, action gjson.Result) string {
	text, offsets := e.texts[name], map[protocol.Position]int{}
	for offset, position := range positions(text, e.encoding) {
		offsets[position] = offset
	}
	for _, edit := range slices.Backward(action.Get("edit.changes").Map()[e.uri(name)].Array()) {
		r := rangeIn(edit.Get("range"))
		text = text[:offsets[r.Start]] + edit.Get("newText").Str + text[offsets[r.End]:]
	}
	return text
}
