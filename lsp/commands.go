package lsp

import (
	"errors"
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine"
	"kelpie/engine/author"
)

const (
	commandAgent     = "kelpie.fixWithAgent"   // takes an agentRequest
	commandPrompt    = "kelpie.writePrompt"    // takes an agentRequest, and answers with one
	commandOpenRule  = "kelpie.openRule"       // takes a place
	commandShow      = "kelpie.show"           // takes a place
	commandBan       = "kelpie.banCode"        // takes a place
	commandJudge     = "kelpie.judge"          // takes a place, whose range may be left out
	commandTrust     = "kelpie.trust"          // takes the place of a folder
	commandSetUp     = "kelpie.setUp"          // takes the place of a folder
	commandWorkspace = "kelpie.checkWorkspace" // needs nothing
)

var commands = []string{
	commandAgent, commandPrompt, commandOpenRule, commandShow, commandBan, commandJudge, commandTrust, commandSetUp,
	commandWorkspace,
}

type place struct {
	URI   uri.URI        `json:"uri"`
	Range protocol.Range `json:"range"`
}

func (s *server) executeCommand(params *protocol.ExecuteCommandParams) task {
	switch params.Command {
	case commandWorkspace:
		return s.checkWorkspace(params.WorkDoneToken)
	case commandAgent:
		return withArgument(params, s.fixWithAgent)
	case commandPrompt:
		return withArgument(params, s.writePrompt)
	case commandOpenRule, commandShow:
		return withArgument(params, s.showPlace)
	case commandTrust:
		return withArgument(params, s.trust)
	case commandSetUp:
		return withArgument(params, s.setUp)
	case commandBan:
		return s.withDocument(params, s.ban)
	case commandJudge:
		return s.withDocument(params, func(snap *snapshot, _ *part, _ protocol.Range) task {
			return s.judge(snap, params.WorkDoneToken)
		})
	}
	return refuse("unknown command %q", params.Command)
}

func withArgument[A any](params *protocol.ExecuteCommandParams, run func(A) task) task {
	var argument A
	if len(params.Arguments) != 1 || protocol.Unmarshal(params.Arguments[0], &argument) != nil {
		return refuse("%s takes the one argument that its code action gave", params.Command)
	}
	return run(argument)
}

// withDocument is for a command whose argument is a place in an open document.
func (s *server) withDocument(
	params *protocol.ExecuteCommandParams, run func(*snapshot, *part, protocol.Range) task,
) task {
	return withArgument(params, func(at place) task {
		if snap, here := s.find(at.URI); snap != nil {
			return run(snap, here, at.Range)
		}
		return refuse("%s is not open", at.URI)
	})
}

func (s *server) showPlace(at place) task {
	if _, open := s.find(at.URI); open != nil {
		at.URI = open.uri
	}
	return effect(func() {
		s.show(at, fmt.Sprintf("kelpie: see %s:%d", at.URI.FsPath(), at.Range.Start.Line+1))
	})
}

func refuse(format string, args ...any) task {
	return fail(jsonrpc2.Errorf(jsonrpc2.InvalidParams, format, args...))
}

// show opens a place in the editor or, if the editor will not, tells the user
// otherwise. It does not wait, since Emacs answers only after its own request ends.
func (s *server) show(at place, otherwise string) {
	if !s.client.showsDocuments {
		s.tell(protocol.MessageTypeInfo, otherwise)
		return
	}
	go func() {
		var result protocol.ShowDocumentResult
		params := &protocol.ShowDocumentParams{URI: at.URI, TakeFocus: new(true), Selection: &at.Range}
		_, err := s.conn.Call(s.ctx, protocol.MethodWindowShowDocument, params, &result)
		if err != nil || !result.Success {
			s.tell(protocol.MessageTypeInfo, otherwise)
		}
	}()
}

// ban drafts a rule against the selected code, and opens it.
func (s *server) ban(snap *snapshot, here *part, selected protocol.Range) task {
	if !snap.onDisk && len(snap.view.folders) == 0 {
		return refuse("open a folder first, for the rule to go in")
	}
	return effect(func() {
		afresh := engine.New(engine.Options{Config: s.Config, IgnoreBaseline: true}) // a draft may be seconds old
		path, err := author.Ban(s.ctx, afresh, snap.language(here), here.File, here.spanOf(selected))
		if banned, ok := errors.AsType[author.Banned](err); ok {
			s.tellf(protocol.MessageTypeInfo, "no rule was drafted: %v", err)
			if at, ok := snap.placeOf(banned.Rule); ok {
				s.show(at, "kelpie: the rule is at "+banned.Rule.Origin.String())
			}
			return
		}
		if err != nil {
			s.tellf(protocol.MessageTypeError, "no rule was drafted: %v", err)
			return
		}
		s.watcher.poke()
		s.show(place{URI: snap.view.uriOf(path)}, "kelpie: drafted "+path+" and its test; give it a message")
	})
}
