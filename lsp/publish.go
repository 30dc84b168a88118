package lsp

import (
	"context"
	"fmt"
	"strconv"

	"github.com/zeebo/xxh3"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// publish pushes a snapshot's diagnostics, unless it has gone stale or the client pulls.
func (s *server) publish(ctx context.Context, snap *snapshot) {
	if s.client.pulls {
		return
	}
	result, err := snap.check(ctx)
	if err != nil {
		return
	}
	params := around(`{"uri":%s,"version":%d,"diagnostics":`, diagnostics(snap.uri, snap.text, result), encode(snap.uri), snap.version)
	s.sending.Lock()
	if s.latest(snap.document) == snap {
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
	s.sending.Unlock()
	s.announceOthers(snap, result)
}

// pull answers for the newest text, since the client has no use for an older one.
func (s *server) pull(params *protocol.DocumentDiagnosticParams) task {
	snap, view := s.documents[params.TextDocument.URI], s.view
	return func(ctx context.Context) (any, error) {
		if snap == nil {
			return s.reportOnDisk(view, params.TextDocument.URI).answer("", value(params.PreviousResultID)), nil
		}
		for ; snap != nil && ctx.Err() == nil; snap = s.latest(snap.document) {
			if result, err := snap.check(ctx); err == nil {
				s.announceOthers(snap, result)
				return newReport(diagnostics(snap.uri, snap.text, result)).answer("", value(params.PreviousResultID)), nil
			}
		}
		return newReport(none).answer("", ""), ctx.Err()
	}
}

// refresh shows new results for texts that did not change.
func (s *server) refresh(ctx context.Context, snapshots ...*snapshot) {
	if s.client.pulls && s.client.refreshes {
		s.request(protocol.MethodWorkspaceDiagnosticRefresh, nil)
	}
	for _, snap := range snapshots {
		s.publish(ctx, snap)
	}
}

// A report is one file's diagnostics, under an id that changes when they do.
type report struct {
	id    string
	items encoded
}

func newReport(items encoded) report {
	return report{strconv.FormatUint(xxh3.Hash(items), 36), items}
}

func (r report) isEmpty() bool { return len(r.items) == len(none) }

// answer gives the report to a client that holds the one with the id previous.
// members are any that come before the report's own, each with its comma.
func (r report) answer(members, previous string) jsonrpc2.RawMessage {
	if r.id == previous {
		return fmt.Appendf(nil, `{%s"kind":"unchanged","resultId":"%s"}`, members, r.id)
	}
	return around(`{%s"kind":"full","resultId":"%s","items":`, r.items, members, r.id)
}

// around makes the JSON object that begins as format says and ends with items.
func around(format string, items encoded, args ...any) jsonrpc2.RawMessage {
	object := fmt.Appendf(make([]byte, 0, len(items)+512), format, args...)
	return append(append(object, items...), '}')
}
