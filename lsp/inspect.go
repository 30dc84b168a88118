package lsp

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"kelpie/engine"
	"kelpie/engine/author"
	"kelpie/engine/finding"
	"kelpie/engine/trust"
	"kelpie/rules/fspath"
	"kelpie/rules/layer"
	"kelpie/rules/packs"
)

// inspect starts to watch the rules of some folders, and reports the broken ones.
func (s *server) inspect(view *view, dirs ...string) {
	view.inspecting.Lock()
	defer view.inspecting.Unlock()
	var problems finding.Result
	fresh := map[*engine.Project][]finding.Notice{}
	for _, dir := range dirs {
		project := view.Project(dir)
		var sources []string
		_, known := view.projects[project] // which only an inspection writes
		if _, twice := fresh[project]; !known && !twice {
			sources = s.sourcesOf(project)
			fresh[project] = project.Verify()
			problems.Notify(fresh[project]...)
		}
		if !view.inspected[dir] {
			view.inspected[dir] = true
			s.watch(project, dir, sources, view.ancestors(project, dir))
		}
	}
	if len(fresh) == 0 {
		return
	}
	for project := range fresh {
		for _, request := range untrusted(project) {
			fresh[project] = append(fresh[project], finding.Untrusted(request.Rule, request.Err()))
		}
	}
	s.recordProblems(view, problems.Notices)
	s.mutex.Lock()
	maps.Copy(view.projects, fresh)
	s.mutex.Unlock()
	s.publishClosed()
	s.announce(view, problems.Notices)
	s.background("reading the tests", func() { s.inspectTests(view, slices.Collect(maps.Keys(fresh))) })
}

// inspectTests reports the workspace's tests that cannot run. They fail no check, so they are only diagnostics.
func (s *server) inspectTests(view *view, projects []*engine.Project) {
	var faults []finding.Notice
	for _, project := range projects {
		// A configuration further down may leave out the rules of the tests that it inherits.
		for _, fault := range author.TestFaults(s.ctx, view.Engine, project) {
			if view.inWorkspace(fault.Place.File) && view.ProjectOf(fault.Place.File) == project {
				faults = append(faults, fault)
			}
		}
	}
	if len(faults) > 0 {
		view.inspecting.Lock()
		s.recordProblems(view, faults)
		view.inspecting.Unlock()
		s.publishClosed()
	}
}

// sourcesOf lists where a project's rules, tests and baseline are, or would be.
func (s *server) sourcesOf(project *engine.Project) []string {
	sources := slices.Concat(project.Sources, project.BaselineFiles())
	sources = append(sources, fspath.ConfigHome(), trust.Folder(project.Set))
	if project.Repo != "" {
		_, common := fspath.GitFolders(project.Repo)
		sources = append(sources, filepath.Join(common, "info", "exclude"))
	}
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
		s.tellOnce(protocol.MessageTypeWarning,
			fmt.Sprintf("kelpie: cannot watch the rule files (%v); they reload only when this editor saves them", err))
	}
	// What changed between the reading and the watching raised no event.
	if grew {
		now := engine.New(engine.Options{Config: s.Config}).Project(dir)
		if now.Digest != project.Digest || !slices.Equal(now.Sources, project.Sources) {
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
			report := s.reportOn(view, file, nil, result.Notices)
			s.mutex.Lock()
			view.problems[path], view.broken[path] = result.Notices, report
			s.mutex.Unlock()
		}
	}
}
