package lsp

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/rules/fspath"
	"kelpie/rules/layer"
	"kelpie/rules/load"
	"kelpie/rules/packs"
)

// A view is the rules and the workspace's folders from one reload to the next.
type view struct {
	*engine.Engine
	folders []folder

	// inspecting is held for the whole of an inspection, so that whoever finds a
	// folder inspected finds its problems too. It is taken before the server's locks.
	inspecting sync.Mutex
	inspected  map[string]bool // folders whose rules are watched
	projects   map[*engine.Project]bool
	problems   map[string][]finding.Notice // by rule file

	// The server's mutex guards the rest.
	broken    map[string]report // the problems, as diagnostics
	scanned   map[string]report // by source file; nil before the first scan
	changes   int               // how often files on disk have changed
	scannedAt int               // what changes was when the last scan began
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
		Engine: engine.New(engine.Options{Config: s.Config, Cache: true}), folders: folders,
		inspected: map[string]bool{}, projects: map[*engine.Project]bool{},
		problems: map[string][]finding.Notice{}, broken: map[string]report{},
	}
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
		return fspath.StateHome()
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

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) task {
	added := foldersOf(params.Event.Added)
	gone := append(foldersOf(params.Event.Removed), added...)
	kept := slices.DeleteFunc(slices.Clone(s.view.folders), func(f folder) bool { return slices.Contains(gone, f) })
	return s.reload(append(kept, added...))
}

func (s *server) didChangeFiles(params *protocol.DidChangeWatchedFilesParams) task {
	for _, change := range params.Changes {
		path := pathOf(change.URI)
		names := strings.Split(path, string(filepath.Separator))
		switch {
		case slices.Contains(names, ".git"):
		case slices.ContainsFunc(names, load.IsMarker), s.watcher.matters(path, change.Type != protocol.FileChangeTypeChanged):
			return s.reload(s.view.folders)
		default:
			s.view.changes++
		}
	}
	return nil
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
		snapshots[i], dirs = s.advance(old.document, next), append(dirs, filepath.Dir(old.text.Path))
	}
	return func(ctx context.Context) (any, error) {
		s.inspect(view, dirs...)
		s.publishClosed()
		s.refresh(ctx, snapshots...)
		return nil, nil
	}
}

// inspect starts to watch the rules of some folders, and reports the broken ones.
func (s *server) inspect(view *view, dirs ...string) {
	view.inspecting.Lock()
	defer view.inspecting.Unlock()
	var problems finding.Result
	for _, dir := range dirs {
		project := view.Project(dir)
		var sources []string
		if !view.projects[project] {
			view.projects[project] = true
			sources = s.sourcesOf(project)
			problems.Notify(project.Verify()...)
		}
		if !view.inspected[dir] {
			view.inspected[dir] = true
			s.watch(project, dir, sources, view.ancestors(project, dir))
		}
	}
	if len(problems.Notices) > 0 {
		s.recordProblems(view, problems.Notices)
		s.publishClosed()
		s.announce(view, problems.Notices)
	}
}

// sourcesOf lists where a project's rules, tests and baseline are, or would be.
func (s *server) sourcesOf(project *engine.Project) []string {
	sources := slices.Concat(project.Sources, project.BaselineFiles(), []string{fspath.ConfigHome()})
	if s.Config != "" {
		sources = append(sources, fspath.Real(s.Config))
	}
	for _, tests := range project.Tests {
		if !packs.IsBuiltin(tests.Path) {
			_, folders, _ := layer.YAMLFiles(tests.Path)
			sources = append(append(sources, tests.Path), folders...)
		}
	}
	return sources
}

// ancestors lists the folders in which a new configuration would reach dir.
func (v *view) ancestors(project *engine.Project, dir string) (folders []string) {
	tops := append(v.roots(), project.Top)
	for slices.ContainsFunc(tops, func(top string) bool { return fspath.Within(top, dir) }) {
		folders = append(folders, dir)
		if dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return folders
}

func (s *server) watch(project *engine.Project, dir string, sources, folders []string) {
	grew, err := s.watcher.follow(sources, folders)
	if err != nil {
		s.tellOnce(protocol.MessageTypeWarning, fmt.Sprintf("kelpie: cannot watch the rule files (%v); they reload only when this editor saves them", err))
	}
	// What changed between the reading and the watching raised no event.
	if grew {
		if now := engine.New(engine.Options{Config: s.Config}).Project(dir); now.Digest != project.Digest || !slices.Equal(now.Sources, project.Sources) {
			s.watcher.poke()
		}
	}
}

func (s *server) recordProblems(view *view, problems []finding.Notice) {
	byFile := map[string]*finding.Result{}
	for _, problem := range problems {
		path := problem.Place.File
		if byFile[path] == nil {
			byFile[path] = &finding.Result{Notices: view.problems[path]}
		}
		byFile[path].Notify(problem)
	}
	for path, result := range byFile {
		if file := readOrNil(path); file != nil {
			report := s.reportOn(view, file, result)
			s.mutex.Lock()
			view.problems[path], view.broken[path] = result.Notices, report
			s.mutex.Unlock()
		}
	}
}
