package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"kelpie/engine"
	"kelpie/engine/finding"
)

// didSave runs the script rules. They take their time beside everything else,
// and a later save cuts them short.
func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) task {
	saved := s.documents[params.TextDocument.URI]
	if saved == nil || !saved.onDisk {
		return nil
	}
	if s.view.changes++; s.watcher.matters(saved.text.Path, true) {
		s.watcher.poke()
	}
	if s.client.Restricted {
		return nil
	}
	saved.stopScripts()
	running, stop := context.WithCancel(s.ctx)
	saved.stopScripts = stop
	return func(ctx context.Context) (any, error) {
		defer stop()
		file := readOrNil(saved.text.Path) // scripts see the disk's line ends, not the editor's
		if file == nil || !saved.project().HasExternal() {
			return nil, nil
		}
		result := saved.view.CheckExternal(running, []engine.Change{{After: file}}, engine.Occasion{At: engine.InEditor})
		if running.Err() == nil {
			s.announce(saved.view, result.Notices)
			s.amend(ctx, saved.document, func(next *state) { next.scripted = result.Findings })
		}
		return nil, nil
	}
}

// judge asks a model about the prose rules, which costs enough to need asking for.
func (s *server) judge(snap *snapshot, token protocol.ProgressToken) task {
	if s.client.Restricted {
		return refuse("prose rules are judged only in a workspace that you trust")
	}
	return func(ctx context.Context) (any, error) {
		progress := s.beginProgress(ctx, token, true, "Judging prose rules")
		defer progress.end()
		result := snap.view.CheckExternal(ctx, []engine.Change{{After: snap.text.File}}, engine.Occasion{At: engine.InEditor, Judge: true})
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		s.amend(ctx, snap.document, func(next *state) { next.judged = result.Findings })
		// The user asked just now, so even old news is an answer.
		if len(result.Notices) > 0 {
			s.tell(protocol.MessageTypeWarning, finding.Announce(result.Notices, snap.view.home()))
		} else {
			s.tell(protocol.MessageTypeInfo, "kelpie: the prose rules have "+finding.Plural(len(result.Findings), "finding")+" in this file")
		}
		return nil, nil
	}
}

// amend changes the state of a document that is still open, and shows the outcome.
func (s *server) amend(ctx context.Context, doc *document, change func(*state)) {
	s.mutex.Lock()
	now := s.documents[doc.key]
	if now == nil || now.document != doc {
		s.mutex.Unlock()
		return
	}
	next := now.state
	change(&next)
	now = s.advance(doc, next)
	s.mutex.Unlock()
	s.refresh(ctx, now)
}
