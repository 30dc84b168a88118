package lsp

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine/author"
)

const (
	commandAgent     = "kelpie.fixWithAgent"   // takes an agentRequest
	commandOpenRule  = "kelpie.openRule"       // takes a place
	commandBan       = "kelpie.banCode"        // takes a place
	commandJudge     = "kelpie.judge"          // takes a place, whose range may be left out
	commandWorkspace = "kelpie.checkWorkspace" // needs nothing
)

var commands = []string{commandAgent, commandOpenRule, commandBan, commandJudge, commandWorkspace}

type place struct {
	URI   uri.URI        `json:"uri"`
	Range protocol.Range `json:"range"`
}

func (s *server) executeCommand(params *protocol.ExecuteCommandParams) task {
	if params.Command == commandWorkspace {
		return s.checkWorkspace(params.WorkDoneToken)
	}
	var at place
	var request agentRequest
	if len(params.Arguments) != 1 || errors.Join(protocol.Unmarshal(params.Arguments[0], &at), protocol.Unmarshal(params.Arguments[0], &request)) != nil {
		return refuse("%s takes the one argument that its code action gave", params.Command)
	}
	switch snap := s.documents[at.URI]; {
	case params.Command == commandAgent:
		return s.fixWithAgent(request)
	case params.Command == commandOpenRule:
		return effect(func() {
			s.show(at, fmt.Sprintf("kelpie: the rule is at %s:%d", at.URI.FsPath(), at.Range.Start.Line+1))
		})
	case params.Command != commandBan && params.Command != commandJudge:
		return refuse("unknown command %q", params.Command)
	case snap == nil:
		return refuse("%s is not open", at.URI)
	case params.Command == commandBan:
		return s.ban(snap, at.Range)
	case s.client.Restricted:
		return refuse("prose rules are judged only in a workspace that you trust")
	default:
		return s.judge(snap, params.WorkDoneToken)
	}
}

func refuse(format string, args ...any) task {
	return func(context.Context) (any, error) {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, format, args...)
	}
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
		if _, err := s.conn.Call(s.ctx, protocol.MethodWindowShowDocument, params, &result); err != nil || !result.Success {
			s.tell(protocol.MessageTypeInfo, otherwise)
		}
	}()
}

// ban drafts a rule against the selected code, and opens it.
func (s *server) ban(snap *snapshot, selected protocol.Range) task {
	if !snap.onDisk && len(snap.view.folders) == 0 {
		return refuse("open a folder first, for the rule to go in")
	}
	return effect(func() {
		path, err := author.Ban(s.ctx, snap.view.Engine, snap.language(), snap.text.File, snap.text.spanOf(selected))
		if err != nil {
			s.tell(protocol.MessageTypeError, "kelpie: no rule was drafted: "+err.Error())
			return
		}
		s.watcher.poke()
		s.show(place{URI: snap.view.uriOf(path)}, fmt.Sprintf("kelpie: drafted %s and its test; give it a message", path))
	})
}
