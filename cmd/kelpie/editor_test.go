package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"kelpie/engine/source"
)

// An editor is the client of one `kelpie lsp`, with one document.
type editor struct {
	ts      *testscript.TestScript
	uri     string
	in      io.Writer
	out     *bufio.Reader
	close   func()
	shown   []diagnostic // nil until the server has published
	notices string
}

type diagnostic struct {
	Code, Message string
	Range         struct{ Start, End struct{ Line, Character int } }
}

// openEditor opens a file in a server whose workspace is the working folder.
func openEditor(ts *testscript.TestScript, name string) *editor {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	server := exec.CommandContext(ctx, "kelpie", "lsp")
	server.Env = append(homeVariables(ts.Getenv("HOME")), "PATH="+ts.Getenv("PATH"), "TMPDIR="+ts.Getenv("TMPDIR"))
	in, err := server.StdinPipe()
	ts.Check(err)
	out, err := server.StdoutPipe()
	ts.Check(err)
	ts.Check(server.Start())
	address := func(name string) string {
		return (&url.URL{Scheme: "file", Path: "/" +
			strings.TrimPrefix(filepath.ToSlash(ts.MkAbs(name)), "/")}).String()
	}
	e := &editor{ts: ts, uri: address(name), in: in, out: bufio.NewReader(out), close: func() {
		_ = in.Close()
		_, _ = io.Copy(io.Discard, out)
		_ = server.Wait()
		cancel()
	}}
	e.send(fields{"id": 1, "method": "initialize", "params": fields{"rootUri": address("."), "capabilities": fields{}}})
	e.send(fields{"method": "initialized", "params": fields{}})
	text := strings.TrimPrefix(ts.ReadFile(name), source.BOM) // as editors do
	e.send(fields{"method": "textDocument/didOpen",
		"params": fields{"textDocument": fields{"uri": e.uri, "languageId": "", "version": 1, "text": text}}})
	return e
}

func (e *editor) send(message fields) {
	message["jsonrpc"] = "2.0"
	text, _ := json.Marshal(message) // only strings and maps are in it
	fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(text), text)
}

// await reads the server's messages until it has published, or said that it stops, and done holds.
func (e *editor) await(done func() bool) {
	for e.shown == nil && !strings.Contains(e.notices, "the server stops") || !done() {
		header, err := textproto.NewReader(e.out).ReadMIMEHeader()
		if err != nil {
			e.ts.Fatalf("the server ended (%v) with the notices %q and the diagnostics %.2000s", err, e.notices,
				fmt.Sprint(e.shown))
		}
		size, _ := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
		body, _ := io.ReadAll(io.LimitReader(e.out, size))
		var message struct {
			Method string
			Params struct {
				URI, Message string
				Diagnostics  []diagnostic
			}
		}
		e.ts.Check(json.Unmarshal(body, &message))
		if message.Method == "window/showMessage" {
			e.notices += message.Params.Message + "\n"
		} else if message.Params.URI == e.uri {
			e.shown = message.Params.Diagnostics
		}
	}
}

// diagnose FILE LINE:RULE... opens and saves a file in `kelpie lsp`, and waits
// until the server shows exactly those diagnostics.
func diagnose(ts *testscript.TestScript, _ bool, args []string) {
	e := openEditor(ts, args[0])
	defer e.close()
	e.send(fields{"method": "textDocument/didSave", "params": fields{"textDocument": fields{"uri": e.uri}}})
	e.await(func() bool {
		var shown []string
		for _, diagnostic := range e.shown {
			shown = append(shown, fmt.Sprintf("%d:%s", diagnostic.Range.Start.Line+1, diagnostic.Code))
		}
		slices.Sort(shown)
		return slices.Equal(shown, slices.Sorted(slices.Values(args[1:])))
	})
}
