package lsp

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A publication is the diagnostics that were last pushed for a part.
type publication struct {
	part *part
	id   string
}

// publish shows a snapshot's result, unless it has gone stale. A client that pulls hears only of the status.
func (s *server) publish(ctx context.Context, snap *snapshot) {
	defer s.reportStatus(ctx, snap.document)
	if s.client.pulls {
		return
	}
	checked, err := snap.check(ctx)
	if err != nil {
		return
	}
	parts := snap.code()
	reports := make([]report, len(parts))
	for i, p := range parts {
		reports[i] = snap.reportFor(p, checked)
	}
	s.sending.Lock()
	if s.latest(snap.document) == snap {
		before := snap.published
		snap.published = map[uri.URI]publication{}
		for i, p := range parts {
			if snap.published[p.key] = (publication{p, reports[i].id}); snap.published[p.key] != before[p.key] {
				params := around(`{"uri":%s,"version":%d,"diagnostics":`, reports[i].items, encode(p.uri), p.version)
				s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
			}
		}
	}
	s.sending.Unlock()
	s.announceOthers(snap, checked)
}

// reportFor puts what is said of a whole notebook on its first cell.
func (s *snapshot) reportFor(p *part, checked *result) report {
	notices := checked.notices
	if len(notices) > 0 && slices.Index(s.code(), p) != 0 {
		notices = nil
	}
	return newReport(diagnostics(p.uri, p.mapper, checked.findings[p], notices))
}

// pull answers for the newest text, since the client has no use for an older one.
func (s *server) pull(params *protocol.DocumentDiagnosticParams) task {
	location, previous, view := params.TextDocument.URI, value(params.PreviousResultID), s.view
	snap, _ := s.find(location)
	return func(ctx context.Context) (any, error) {
		for ; snap != nil && snap.part(location) != nil && ctx.Err() == nil; snap = s.latest(snap.document) {
			if checked, err := snap.check(ctx); err == nil {
				s.announceOthers(snap, checked)
				return snap.reportFor(snap.part(location), checked).answer("", previous), nil
			}
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return s.reportOnDisk(view, location).answer("", previous), nil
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

func (r report) isEmpty() bool { return len(r.items) <= len(none) }

// with returns the diagnostics of both reports, either of which may be the zero value.
func (r report) with(other report) report {
	if r.isEmpty() {
		return other
	} else if other.isEmpty() {
		return r
	}
	return newReport(slices.Concat(r.items[:len(r.items)-1], encoded(","), other.items[1:]))
}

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
