package lsp

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

// pullWorkspace reports on the files that are not open. VS Code asks every few
// seconds, so a client that can report changed files is asked to, and is then
// answered from the last scan until it does.
func (s *server) pullWorkspace(params *protocol.WorkspaceDiagnosticParams) task {
	view := s.view
	first, fresh := view.scanned == nil, s.watching && view.scanned != nil && view.scannedAt == view.changes
	if s.client.watches && !s.watching {
		s.watching = true
		s.request(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: []protocol.Registration{{
			ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: protocol.LSPAny(`{"watchers":[{"globPattern":"**/*"}]}`),
		}}})
	}
	return func(ctx context.Context) (any, error) {
		if !fresh {
			if err := s.scan(ctx, view, params.WorkDoneToken, first); err != nil {
				return nil, err
			}
		}
		previous := map[uri.URI]string{}
		for _, known := range params.PreviousResultIds {
			previous[known.URI] = known.Value
		}
		s.mutex.Lock()
		reports := s.closedReports(view, previous)
		s.mutex.Unlock()
		var items [][]byte
		for _, location := range slices.Sorted(maps.Keys(reports)) {
			items = append(items, reports[location].answer(fmt.Sprintf(`"uri":%s,"version":null,`, encode(location)), previous[location]))
		}
		return jsonrpc2.RawMessage(slices.Concat([]byte(`{"items":[`), bytes.Join(items, []byte(",")), []byte("]}"))), nil
	}
}

// checkWorkspace gives the same to a client that does not pull.
func (s *server) checkWorkspace(token protocol.ProgressToken) task {
	view := s.view
	return func(ctx context.Context) (any, error) {
		if err := s.scan(ctx, view, token, true); err != nil {
			return nil, err
		}
		s.publishClosed()
		s.refresh(ctx)
		return nil, nil
	}
}

// closedReports returns the reports on files that are not open, with an empty
// one for each file in shown that has nothing to show. The caller holds the mutex.
func (s *server) closedReports(view *view, shown map[uri.URI]string) map[uri.URI]report {
	reports, empty := map[uri.URI]report{}, newReport(none)
	for location := range shown {
		reports[location] = empty
	}
	for _, byPath := range []map[string]report{view.scanned, view.broken} {
		for path, report := range byPath {
			reports[view.uriOf(path)] = report
		}
	}
	for _, open := range s.documents {
		delete(reports, open.key)
		delete(reports, open.uri)
	}
	return reports
}

// publishClosed pushes what has changed about the files that are not open.
func (s *server) publishClosed() {
	if s.client.pulls {
		return
	}
	s.sending.Lock()
	defer s.sending.Unlock()
	s.mutex.Lock()
	reports := s.closedReports(s.view, s.pushed)
	for location, now := range reports {
		switch {
		case now.isEmpty():
			delete(s.pushed, location)
		case now.id == s.pushed[location]:
			delete(reports, location)
		default:
			s.pushed[location] = now.id
		}
	}
	s.mutex.Unlock()
	// Clearing comes first, in case the client spells one file in two ways.
	for _, clearing := range []bool{true, false} {
		for location, now := range reports {
			if clearing == now.isEmpty() {
				s.notify(protocol.MethodTextDocumentPublishDiagnostics, around(`{"uri":%s,"diagnostics":`, now.items, encode(location)))
			}
		}
	}
}

// scan checks every file of the workspace as it is on disk.
func (s *server) scan(ctx context.Context, view *view, token protocol.ProgressToken, visible bool) error {
	s.mutex.Lock()
	began := view.changes
	s.mutex.Unlock()
	progress := s.beginProgress(ctx, token, visible, "Checking the workspace")
	defer progress.end()

	listing, scanned, done := view.List(ctx, view.roots()), map[string]report{}, 0
	notices := view.Scan(ctx, listing, func(findings []finding.Finding) {
		if len(findings) > 0 {
			scanned[findings[0].Path()] = s.reportOn(view, findings[0].File, &finding.Result{Findings: findings})
		}
		done++
		progress.report(done, listing.Count)
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, project := range view.Projects(listing) {
		s.inspect(view, project.Root)
	}
	s.announce(view, notices)
	s.mutex.Lock()
	view.scanned, view.scannedAt = scanned, began
	s.mutex.Unlock()
	return nil
}

// reportOnDisk checks one file that is not open.
func (s *server) reportOnDisk(view *view, location uri.URI) report {
	file := readOrNil(pathOf(location))
	if file == nil {
		return newReport(none)
	}
	return s.reportOn(view, file, new(view.Check(file)))
}

func (s *server) reportOn(view *view, file *source.File, result *finding.Result) report {
	return newReport(diagnostics(view.uriOf(file.Path), newDiskMapper(file, s.client.encoding), result))
}

func readOrNil(path string) *source.File {
	file, _ := source.Read(path, rules.DefaultLimits.SourceFile) // nil says enough
	return file
}
