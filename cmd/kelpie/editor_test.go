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
)

// diagnose FILE LINE:RULE... opens and saves a file in `kelpie lsp`, and waits
// until the server shows exactly those diagnostics.
func diagnose(ts *testscript.TestScript, _ bool, args []string) {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	server := exec.CommandContext(ctx, "kelpie", "lsp")
	server.Env = append(homeVariables(ts.Getenv("HOME")), "PATH="+ts.Getenv("PATH"), "TMPDIR="+ts.Getenv("TMPDIR"))
	in, err := server.StdinPipe()
	ts.Check(err)
	out, err := server.StdoutPipe()
	ts.Check(err)
	ts.Check(server.Start())
	defer func() { _, _ = in.Close(), server.Wait() }()

	send := func(message fields) {
		message["jsonrpc"] = "2.0"
		text, _ := json.Marshal(message) // only strings and maps are in it
		fmt.Fprintf(in, "Content-Length: %d\r\n\r\n%s", len(text), text)
	}
	address := func(name string) string {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(ts.MkAbs(name)), "/")}).String()
	}
	document := fields{"textDocument": fields{"uri": address(args[0]), "languageId": "", "version": 1, "text": ts.ReadFile(args[0])}}
	send(fields{"id": 1, "method": "initialize", "params": fields{"rootUri": address("."), "capabilities": fields{}}})
	send(fields{"method": "initialized", "params": fields{}})
	send(fields{"method": "textDocument/didOpen", "params": document})
	send(fields{"method": "textDocument/didSave", "params": document})

	want, shown := slices.Sorted(slices.Values(args[1:])), []string{"nothing yet"}
	for reader := bufio.NewReader(out); !slices.Equal(shown, want); {
		header, err := textproto.NewReader(reader).ReadMIMEHeader()
		if err != nil {
			ts.Fatalf("the server shows %v, want %v (%v)", shown, want, err)
		}
		size, _ := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
		body, _ := io.ReadAll(io.LimitReader(reader, size))
		var message struct {
			Params struct {
				URI         string
				Diagnostics []struct {
					Code  string
					Range struct{ Start struct{ Line int } }
				}
			}
		}
		if json.Unmarshal(body, &message) != nil || message.Params.URI != address(args[0]) {
			continue
		}
		shown = nil
		for _, diagnostic := range message.Params.Diagnostics {
			shown = append(shown, fmt.Sprintf("%d:%s", diagnostic.Range.Start.Line+1, diagnostic.Code))
		}
		slices.Sort(shown)
	}
}
