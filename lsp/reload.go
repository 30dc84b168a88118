package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"kelpie/engine/store"
	"kelpie/rules/load"
)

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) task {
	added := foldersOf(params.Event.Added)
	gone := append(foldersOf(params.Event.Removed), added...)
	kept := slices.DeleteFunc(slices.Clone(s.view.folders), func(f folder) bool { return slices.Contains(gone, f) })
	return s.reload(append(kept, added...))
}

func (s *server) didChangeFiles(params *protocol.DidChangeWatchedFilesParams) task {
	reloads := false
	for _, change := range params.Changes {
		path := pathOf(change.URI)
		names := strings.Split(path, string(filepath.Separator))
		if path == "" || slices.Contains(names, ".git") {
			continue
		}
		s.changedOnDisk(path)
		reloads = reloads || slices.ContainsFunc(names, load.IsMarker) ||
			s.watcher.matters(path, change.Type != protocol.FileChangeTypeChanged)
	}
	if reloads {
		return s.reload(s.view.folders)
	}
	return nil
}

// fileChanged is the watcher's way in for any file.
func (s *server) fileChanged(path string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.phase == running && filepath.Base(path) != ".git" {
		s.changedOnDisk(path)
	}
}

// changedOnDisk has a file or folder checked again. The caller holds the mutex.
func (s *server) changedOnDisk(path string) {
	if !store.Holds(path) && s.view.inWorkspace(path) || s.openAt(path) != nil {
		s.changes++
		s.rescan(path, changed)
		s.enqueue(path, changed, settle)
		s.recheckQueue.add(path, changed, settle)
	}
}

// recheckOpen checks the open documents again once other files have changed, since a finding may
// rest on those: on where an import leads, or on a list that is kept elsewhere.
func (s *server) recheckOpen(ctx context.Context, job map[string]reason) {
	defer restSince(ctx, time.Now())
	view := s.currentView()
	paths := slices.DeleteFunc(slices.Collect(maps.Keys(job)), func(path string) bool { return !view.reads(path) })
	var renewed []*snapshot
	s.mutex.Lock()
	for _, old := range slices.Collect(maps.Values(s.documents)) {
		if slices.ContainsFunc(paths, func(path string) bool { return path != old.path }) {
			renewed = append(renewed, s.advance(old.document, old.state))
		}
	}
	s.mutex.Unlock()
	if renewed != nil {
		s.refresh(ctx, renewed...)
	}
}

// rulesChanged is the watcher's way in.
func (s *server) rulesChanged() {
	s.mutex.Lock()
	work := answer(nil)
	if s.phase == running {
		work = s.reload(s.view.folders)
	}
	s.mutex.Unlock()
	_, _ = s.run(s.ctx, "reloading the rules", work) // run reports its only error, a panic
}

// reload puts every open document under the rules now on disk. The caller holds the mutex.
func (s *server) reload(folders []folder) task {
	view := s.newView(folders)
	s.view = view
	s.told.age()
	dirs, snapshots := view.roots(), slices.Collect(maps.Values(s.documents))
	for i, old := range snapshots {
		next := old.state
		next.view = view
		snapshots[i], dirs = s.advance(old.document, next), append(dirs, filepath.Dir(old.path))
		if old.onDisk {
			s.openQueue.add(old.path, outdated, 0)
		}
	}
	for path := range s.runs {
		if s.openAt(path) == nil {
			s.closedQueue.add(path, outdated, settle)
		}
	}
	s.rescan(view.home(), outdated)
	return func(ctx context.Context) (any, error) {
		s.inspect(view, dirs...)
		s.publishClosed()
		s.refresh(ctx, snapshots...)
		return nil, nil
	}
}
