package lsp

import (
	"context"
	"errors"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.uber.org/zap"
)

func (e *editor) refusal(method string, params any) int {
	e.Helper()
	refused, ok := errors.AsType[*jsonrpc2.Error](e.answer(e.ask(method, params)).err)
	if !ok {
		e.Fatalf("%s was not refused", method)
	}
	return int(refused.Code)
}

func TestLifecycleIsEnforced(t *testing.T) {
	e := newEditor(t, noLog)
	e.connect("")
	e.equal(e.refusal("textDocument/hover", object{}), -32002)
	e.open("early.js", "console.log(1)")
	e.initialize(`{}`, nil)
	e.equal(e.refusal("initialize", object{}), -32600)
	e.call("shutdown", nil)
	e.equal(e.refusal("textDocument/hover", object{}), -32600)
	e.notify("exit", nil)
	e.must(<-e.served)
	e.equal(len(e.drain(publishMethod)), 0)
}

func TestExitWithoutShutdownIsAnError(t *testing.T) {
	e := start(t, noLog, `{}`)
	e.notify("exit", nil)
	if <-e.served == nil {
		t.Error("Serve returned no error")
	}
}

func TestBadMessagesLeaveTheServerUp(t *testing.T) {
	e := start(t, noLog, `{}`)
	e.notify("$/custom", object{})
	e.notify("textDocument/didOpen", nil)
	e.notify("textDocument/didChange", []int{1})
	e.notify("$/cancelRequest", object{"id": "unknown"})
	e.change("never-opened.js", object{"text": ""})
	e.close("never-opened.js")
	e.equal(e.refusal("custom/request", nil), -32601)
	e.equal(e.refusal("textDocument/hover", object{"position": "here"}), -32602)
	e.equal(e.refusal("workspace/executeCommand", object{"command": commandBan}), -32602)
	e.equal(e.refusal("workspace/executeCommand", object{"command": "other", "arguments": []object{{}}}), -32602)
	e.open("a.js", "console.log(1)")
	e.expect("a.js", "no-log 0:0-0:14")
}

func TestPanicIsToldToTheUser(t *testing.T) {
	e := newEditor(t, "")
	near, far := jsonrpc2.NewChannelStreamPair(1)
	e.arrived = make(chan struct{}, 1)
	go e.listen(far, e.arrived)
	defer near.Close()
	s := &server{Log: zap.NewNop(), ctx: t.Context(), conn: jsonrpc2.NewConn(near, jsonrpc2.WithCodec(codec{}))}
	if _, err := s.run(t.Context(), "hover", func(context.Context) (any, error) { panic("boom") }); err == nil {
		t.Error("the panic gave no error")
	}
	e.contains(e.message(), "internal error in hover: boom")
}

func TestRootURIServesAsTheWorkspace(t *testing.T) {
	e := newEditor(t, noLog)
	e.connect("")
	e.initialize(`{}`, object{"workspaceFolders": nil, "rootUri": e.uri(".")})
	e.openAs("untitled:Untitled-1", "javascript", "console.log(1)")
	e.expect("untitled:Untitled-1", "no-log 0:0-0:14")
}
