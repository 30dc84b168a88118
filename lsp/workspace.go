package lsp

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A scan is what the quick rules found in the workspace's saved files.
type scan struct {
	view    *view
	changes int               // how many the server had heard of when it began
	reports map[string]report // by path
	notices []finding.Notice
}

// follow starts to keep the files that are not open up to date. The caller holds the mutex.
func (s *server) follow() {
	if s.client.watches && !s.following {
		s.request(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{
			Registrations: []protocol.Registration{{
				ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
				RegisterOptions: protocol.LSPAny(`{"watchers":[{"globPattern":"**/*"}]}`),
			}},
		})
	}
	s.following = true
}

// rescan queues a scan for a client that does not ask for one. The caller holds the mutex.
func (s *server) rescan(path string, why reason) {
	if s.following && !s.client.pulls {
		s.scanQueue.add(path, why, settle)
	}
}

// scanQueued passes over a job of changes that no check would read.
func (s *server) scanQueued(ctx context.Context, job map[string]reason) {
	s.mutex.Lock()
	view, last := s.view, s.scanned
	s.mutex.Unlock()
	if last != nil && last.view == view && !slices.ContainsFunc(slices.Collect(maps.Keys(job)), view.reads) {
		return
	}
	defer restSince(ctx, time.Now())
	if s.scan(ctx, view, nil, last == nil) == nil {
		s.publishClosed()
	}
}

// pullWorkspace reports on the files that are not open. VS Code asks every few
// seconds, so a client that can report changed files is asked to, and is then
// answered from the last scan until it does.
func (s *server) pullWorkspace(params *protocol.WorkspaceDiagnosticParams) task {
	view, last := s.view, s.scanned
	fresh := s.client.watches && last != nil && last.view == view && last.changes == s.changes
	s.follow()
	return func(ctx context.Context) (any, error) {
		if !fresh {
			if err := s.scan(ctx, view, params.WorkDoneToken, last == nil); err != nil {
				return nil, err
			}
		}
		held := map[uri.URI]string{}
		for _, known := range params.PreviousResultIds {
			held[known.URI] = known.Value
		}
		s.mutex.Lock()
		defer s.mutex.Unlock()
		reports := s.closedReports(slices.Collect(maps.Keys(held)))
		var items [][]byte
		for _, location := range slices.Sorted(maps.Keys(reports)) {
			now, previous := reports[location], held[location]
			if s.shown.send(location, now, previous) {
				previous = ""
			}
			items = append(items, now.answer(fmt.Sprintf(`"uri":%s,"version":null,`, encode(location)), previous))
		}
		return jsonrpc2.RawMessage(fmt.Appendf(nil, `{"items":[%s]}`, bytes.Join(items, []byte(",")))), nil
	}
}

// checkWorkspace runs every rule of kelpie check on every file, and follows them from then on.
func (s *server) checkWorkspace(token protocol.ProgressToken) task {
	view := s.view
	s.follow()
	return func(ctx context.Context) (any, error) {
		if err := s.scan(ctx, view, token, true); err != nil {
			return nil, err
		}
		s.publishClosed()
		s.refresh(ctx)
		progress := s.beginProgress(ctx, nil, true, "Running script rules on the workspace")
		defer progress.end()
		for _, root := range view.roots() {
			s.closedQueue.add(root, outdated, 0)
		}
		for _, root := range view.roots() {
			if err := s.closedQueue.wait(ctx, root); err != nil {
				s.closedQueue.interrupt(root)
				return nil, err
			}
		}
		return nil, nil
	}
}

// closedReports returns the reports on files that are not open. It has an empty one for each text that
// has nothing to show, but may show something or is among those held. The caller holds the mutex.
func (s *server) closedReports(held []uri.URI) map[uri.URI]report {
	byPath := maps.Clone(s.view.broken)
	for path, found := range value(s.scanned).reports {
		byPath[path] = byPath[path].with(found)
	}
	for path, last := range s.runs {
		if !last.report.isEmpty() {
			byPath[path] = byPath[path].with(last.report)
		}
	}
	for _, open := range s.documents {
		if open.onDisk {
			delete(byPath, open.path)
		}
	}
	reports := map[uri.URI]report{}
	for _, location := range held {
		reports[location] = newReport(none)
	}
	for path, found := range byPath {
		reports[s.view.uriOf(path)] = found
	}
	s.shown.fill(reports)
	for _, open := range s.documents {
		for _, p := range open.parts {
			delete(reports, p.key)
			delete(reports, p.uri)
		}
	}
	return reports
}

// publishClosed pushes what has changed about the files that are not open, and about the folders.
func (s *server) publishClosed() {
	s.sending.Lock()
	defer s.sending.Unlock()
	defer s.reportFolders()
	if s.client.pulls {
		return
	}
	s.mutex.Lock()
	reports := s.closedReports(nil)
	maps.DeleteFunc(reports, func(location uri.URI, now report) bool {
		return !s.shown.send(location, now, s.shown.ids[location])
	})
	s.mutex.Unlock()
	// Clearing comes first, in case the client spells one file in two ways.
	for _, clearing := range []bool{true, false} {
		for location, now := range reports {
			if clearing == now.isEmpty() {
				params := around(`{"uri":%s,"diagnostics":`, now.items, encode(location))
				s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
			}
		}
	}
}

// scan runs the quick rules on every file of the workspace as it is on disk.
func (s *server) scan(ctx context.Context, view *view, token protocol.ProgressToken, visible bool) error {
	s.mutex.Lock()
	next := &scan{view: view, changes: s.changes, reports: map[string]report{}}
	s.mutex.Unlock()
	progress := s.beginProgress(ctx, token, visible, "Checking the workspace")
	defer progress.end()

	listing, done := view.List(ctx, view.roots()), 0
	next.notices = view.Scan(ctx, listing, func(findings []finding.Finding) {
		if len(findings) > 0 && !view.ignores(findings[0].Path()) { // as a whole workspace may be
			next.reports[findings[0].Path()] = s.reportOn(view, findings[0].File, findings, nil)
		}
		done++
		progress.report(done, listing.Count)
	})
	if s.crash.note(next.notices); ctx.Err() != nil {
		return ctx.Err()
	}
	for _, project := range view.Projects(listing) {
		s.inspect(view, project.Root)
	}
	for _, notice := range next.notices {
		if path := notice.Place.File; notice.Cause == rules.Unreadable && path != "" && !fspath.IsFolder(path) {
			unread := s.reportOn(view, source.New(path, nil), nil, []finding.Notice{notice})
			next.reports[path] = next.reports[path].with(unread)
		}
	}
	s.watchFoldersOf(slices.Collect(maps.Keys(next.reports)))
	s.announce(view, next.notices)
	s.mutex.Lock()
	if last := s.scanned; view == s.view && (last == nil || last.changes <= next.changes) {
		s.scanned = next
	}
	s.mutex.Unlock()
	if s.client.pulls {
		s.publishClosed()
	}
	return nil
}

// watchFoldersOf sees to it that a finding goes when its file is mended, though the client watches nothing.
func (s *server) watchFoldersOf(paths []string) {
	if s.client.watches {
		return
	}
	for i, path := range paths {
		paths[i] = filepath.Dir(path)
	}
	if _, err := s.watcher.follow(nil, paths); err != nil {
		s.tellOnce(protocol.MessageTypeWarning, fmt.Sprintf("kelpie: cannot watch the files with findings (%v)", err))
	}
}

// reportOnDisk checks one file that is not open.
func (s *server) reportOnDisk(view *view, location uri.URI) report {
	path, found := pathOf(location), newReport(none)
	if file := readOrNil(path); file != nil && !view.ignores(path) {
		said := view.checkText(file, nil)
		found = s.reportOn(view, file, said.Findings, said.Notices)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if broken, ok := view.broken[path]; ok {
		found = broken
	}
	if last := s.runs[path]; last != nil {
		found = found.with(last.report)
	}
	s.shown.closed(&part{key: location, uri: location})
	return found
}

// reportOn is for a file that is not open. Only the editor knows the URIs of a notebook's cells, so
// until it opens one, each diagnostic names its cell and has its place within that.
func (s *server) reportOn(view *view, file *source.File, findings []finding.Finding, notices []finding.Notice) report {
	location := view.uriOf(file.Path)
	var cells []*source.File
	var split [][]finding.Finding
	if s.client.notebooks {
		cells, split = cellsOf(file, findings)
	}
	if cells != nil {
		findings = nil
	}
	whole := newReport(diagnostics(location, newDiskMapper(file, s.client.encoding), findings, notices))
	for i, inCell := range split {
		for j := range inCell {
			inCell[j].Message = fmt.Sprintf("Code cell %d: %s", i+1, wordingOf(&inCell[j]).Message)
		}
		whole = whole.with(newReport(diagnostics(location, newMapper(cells[i], s.client.encoding), inCell, nil)))
	}
	return whole
}

func readOrNil(path string) *source.File {
	file, _ := source.Read(path, rules.DefaultLimits.SourceFile) // nil says enough
	return file
}
