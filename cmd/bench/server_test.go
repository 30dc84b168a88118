//go:build unix

package bench

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// A server is a language server's process.
type server struct {
	*workbench
	in  io.Writer
	out *textproto.Reader
}

func (w *workbench) serve(program string) server {
	command := w.command(program, "lsp")
	in, err := command.StdinPipe()
	w.check(err)
	out, err := command.StdoutPipe()
	w.check(err)
	w.check(command.Start())
	w.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })
	return server{w, in, textproto.NewReader(bufio.NewReader(out))}
}

// exchange sends a message, and times the wait for one that satisfies done.
func (s server) exchange(label string, message object, done func(reply gjson.Result) bool) (reply gjson.Result) {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	s.check(err)
	start := time.Now()
	_, err = fmt.Fprintf(s.in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	s.check(err)
	for done != nil {
		header, err := s.out.ReadMIMEHeader()
		s.check(err)
		length, _ := strconv.Atoi(header.Get("Content-Length"))
		body = make([]byte, length)
		_, err = io.ReadFull(s.out.R, body)
		s.check(err)
		took := time.Since(start)
		if reply = gjson.ParseBytes(body); reply.Get("id").Exists() && reply.Get("method").Exists() {
			s.exchange("", object{"id": reply.Get("id").Value(), "result": nil}, nil)
		} else if done(reply) {
			s.runs[label], done = append(s.runs[label], took), nil
		}
	}
	return reply
}

// typeInto adds one violation after another, and times each until its diagnostic arrives.
func (w *workbench) typeInto(name, label, program string) {
	root, uri, text := "file://"+w.dir, "file://"+filepath.Join(w.dir, name), w.read(name)
	s := w.serve(program)
	hello := object{
		"rootUri": root, "capabilities": object{}, "workspaceFolders": []object{{"uri": root, "name": "bench"}},
	}
	sync := s.exchange("", object{"id": 1, "method": "initialize", "params": hello},
		func(reply gjson.Result) bool { return reply.Get("id").Exists() }).Get("result.capabilities.textDocumentSync")
	s.exchange("", object{"method": "initialized", "params": object{}}, nil)
	count := s.exchange("", object{"method": "textDocument/didOpen", "params": object{
		"textDocument": object{"uri": uri, "languageId": "go", "version": 1, "text": text},
	}}, func(reply gjson.Result) bool { return reply.Get("params.diagnostics").Exists() }).
		Get("params.diagnostics.#").Int()
	for round := range 25 {
		end := object{"line": strings.Count(text, "\n"), "character": 0}
		text += violation(round)
		change := object{"text": text}
		if sync.Int() == 2 || sync.Get("change").Int() == 2 {
			change = object{"range": object{"start": end, "end": end}, "text": violation(round)}
		}
		count++
		s.exchange(label, object{"method": "textDocument/didChange", "params": object{
			"textDocument": object{"uri": uri, "version": round + 2}, "contentChanges": []object{change},
		}}, func(reply gjson.Result) bool { return reply.Get("params.diagnostics.#").Int() == count })
	}
}

func BenchmarkServerChange(b *testing.B) {
	for _, name := range []string{"cookie.go", "server.go"} { // about 600 and 4,000 lines
		b.Run(name, func(b *testing.B) {
			w := newWorkbench(b, 20)
			w.write(name, w.library("net/http/"+name))
			for w.Loop() {
				w.typeInto(name, "ast-grep", w.astGrep)
				w.typeInto(name, "kelpie", w.kelpie)
			}
			w.report()
		})
	}
}
