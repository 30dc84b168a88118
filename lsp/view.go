package lsp

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/engine/store"
	"kelpie/rules/fspath"
)

// A view is the rules and the workspace's folders from one reload to the next.
type view struct {
	*checker
	folders []folder

	// inspecting is held for the whole of an inspection, so that whoever finds a
	// folder inspected finds its problems too. It is taken before the server's locks.
	inspecting sync.Mutex
	inspected  map[string]bool             // folders whose rules are watched
	problems   map[string][]finding.Notice // by rule file

	// The server's mutex guards the rest.
	projects       map[*engine.Project][]finding.Notice // those inspected, with what keeps their rules from running
	broken         map[string]report                    // the problems, as diagnostics
	programNotices []finding.Notice                     // from the last run on files that are not open
}

// A folder is a workspace folder, by the client's path and by its real one.
type folder struct{ given, real string }

func foldersOf(listed []protocol.WorkspaceFolder) (folders []folder) {
	for _, item := range listed {
		if path := pathOf(item.URI); path != "" {
			folders = append(folders, folder{item.URI.FsPath(), path})
		}
	}
	return folders
}

func (s *server) newView(folders []folder) *view {
	return &view{
		checker: s.newChecker(), folders: folders,
		inspected: map[string]bool{}, projects: map[*engine.Project][]finding.Notice{},
		problems: map[string][]finding.Notice{}, broken: map[string]report{},
	}
}

func (s *server) currentView() *view {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.view
}

func (v *view) roots() (paths []string) {
	for _, folder := range v.folders {
		paths = append(paths, folder.real)
	}
	return paths
}

// home is the folder of a text that has no file. Without a workspace, it is
// one where only the user's own rules hold.
func (v *view) home() string {
	if len(v.folders) == 0 {
		return store.Home()
	}
	return v.folders[0].real
}

// uriOf names a real path as the client knows it, which may be through a link.
func (v *view) uriOf(path string) uri.URI {
	for _, folder := range v.folders {
		if fspath.Within(folder.real, path) {
			return uri.File(filepath.Join(folder.given, path[len(folder.real):]))
		}
	}
	return uri.File(path)
}

// lineOf is the start of a line, counted from 1.
func (v *view) lineOf(path string, line int) place {
	start := protocol.Position{Line: uint32(max(line-1, 0))}
	return place{v.uriOf(path), protocol.Range{Start: start, End: start}}
}

func (v *view) inWorkspace(path string) bool {
	return slices.ContainsFunc(v.folders, func(f folder) bool { return fspath.Within(f.real, path) })
}

// reads reports whether a check of the workspace could read a path.
func (v *view) reads(path string) bool { return v.inWorkspace(path) && !v.ignores(path) }

// filesAt lists the files at and below some paths that a check of the workspace reads.
func (v *view) filesAt(ctx context.Context, paths []string) (files []string) {
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return !fspath.Exists(path) || !v.reads(path) && !slices.Contains(v.roots(), path)
	})
	for entry := range v.List(ctx, paths).Files {
		if !v.ignores(entry.Path) {
			files = append(files, entry.Path)
		}
	}
	return files
}
