package lsp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// methodStatus tells a client that asked for it whether a file or a workspace folder was checked.
const methodStatus = "kelpie/status"

// The states. Only the first says that a text without diagnostics is clean.
const (
	stateChecked       = "checked"
	stateRunning       = "running"
	stateNoRules       = "noRules"
	stateIgnored       = "ignored"
	stateAwaitsTrust   = "awaitsTrust"
	stateCouldNotCheck = "couldNotCheck"
)

type status struct {
	State  string `json:"state"`
	Detail string `json:"detail,omitzero"` // plain text, of any number of lines
	Next   step   `json:"next,omitzero"`
}

// A step is one of the server's commands, with its one argument.
type step struct {
	Title    string `json:"title"`
	Command  string `json:"command"`
	Argument place  `json:"argument"`
}

type statusParams struct {
	URI    uri.URI `json:"uri"`
	Folder bool    `json:"folder,omitzero"`
	State  string  `json:"state"`
	Detail string  `json:"detail,omitzero"`
	Next   step    `json:"next,omitzero"`
}

func (s *server) sendStatus(location uri.URI, folder bool, now status) {
	s.notify(methodStatus, &statusParams{location, folder, now.State, now.Detail, now.Next})
}

// reportStatus sends a document's status, if that has changed.
func (s *server) reportStatus(ctx context.Context, doc *document) {
	if !s.client.Status {
		return
	}
	snap := s.latest(doc)
	if snap == nil {
		return
	}
	checked, err := snap.check(ctx)
	if err != nil {
		return // the next snapshot has its turn
	}
	s.sending.Lock()
	defer s.sending.Unlock()
	if now := s.statusOf(snap, checked); now != doc.status && s.latest(doc) == snap {
		doc.status = now
		s.sendStatus(doc.uri, false, now)
	}
}

func (s *server) statusOf(snap *snapshot, checked *result) status {
	isRules, covered := snap.owner() != nil, snap.coverage()
	if snap.ignored() && !isRules {
		return status{State: stateIgnored, Detail: "An ignore file, such as .gitignore, leaves this file out."}
	}
	notices := slices.DeleteFunc(slices.Clone(checked.notices), snap.showsInText)
	current := snap.ran != nil && snap.ran.view == snap.view
	if covered.programs && current {
		notices = append(notices, snap.ran.Notices...)
	}
	s.mutex.Lock()
	running := snap.running || !current
	s.mutex.Unlock()
	if held, ok := snap.view.blockedStatus(notices, snap.project()); ok {
		return held
	}
	switch {
	case covered.programs && s.client.Restricted:
		return status{State: stateAwaitsTrust, Detail: "Script rules do not run until you trust this workspace."}
	case covered.programs && running:
		return status{State: stateRunning, Detail: "Script rules are running on this file."}
	case covered.programs && snap.ran.digest == 0 && !covered.text:
		return status{State: stateCouldNotCheck, Detail: "Script rules run once this file is saved."}
	case covered.programs:
		return status{State: stateChecked, Detail: "Script rules see this file as it was last saved."}
	case covered.text, isRules:
		return status{State: stateChecked}
	case covered.model:
		return status{State: stateNoRules, Detail: "Only prose rules cover this file, and they run when you ask."}
	case !snap.project().Configured && snap.view.inWorkspace(snap.path):
		return snap.view.notSetUp(snap.project())
	}
	return status{State: stateNoRules, Detail: "No rule covers this file."}
}

// showsInText reports whether a notice is a diagnostic at its place in this text.
func (s *snapshot) showsInText(notice finding.Notice) bool {
	return notice.Place.File == s.path && notice.Place.Line > 0
}

// blockedStatus returns the status for notices that kept something from being checked, if any did.
func (v *view) blockedStatus(notices []finding.Notice, project *engine.Project) (status, bool) {
	var failing finding.Result
	failing.Notify(slices.DeleteFunc(slices.Clone(notices), func(n finding.Notice) bool { return !n.Fails() })...)
	if len(failing.Notices) == 0 {
		return status{}, false
	}
	faults := slices.DeleteFunc(slices.Clone(failing.Notices), awaitsTrust)
	if len(faults) == 0 {
		return status{
			State:  stateAwaitsTrust,
			Detail: "These rules run a command, and wait for your consent: " + namesIn(failing.Notices),
			Next:   v.trustStep(project),
		}, true
	}
	held := status{State: stateCouldNotCheck, Detail: summarise(faults, v.home())}
	at := faults[0].Place
	if rule := project.Rule(faults[0].RuleID); at.File == "" && rule != nil {
		at = rule.Origin.Place
	}
	if fspath.Exists(at.File) && !fspath.IsFolder(at.File) && faults[0].Cause != rules.Unreadable {
		held.Next = step{"Open " + fspath.Relative(v.home(), at.File), commandShow, v.lineOf(at.File, at.Line)}
	} else if len(faults) < len(failing.Notices) {
		held.Next = v.trustStep(project)
	}
	return held, true
}

func awaitsTrust(notice finding.Notice) bool { return notice.Cause == rules.Untrusted }

func namesIn(notices []finding.Notice) string {
	var ids []string
	for _, notice := range notices {
		ids = append(ids, finding.OneLine(notice.RuleID))
	}
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), ", ")
}

func (v *view) trustStep(project *engine.Project) step {
	return step{"Review and trust the rules' commands", commandTrust, place{URI: v.uriOf(project.Root)}}
}

func (v *view) setUpStep(project *engine.Project) step {
	folder := project.Top // outside a repository, that is only the file's own folder
	i := slices.IndexFunc(v.roots(), func(root string) bool { return fspath.Within(root, folder) })
	if i >= 0 && project.Repo == "" {
		folder = v.roots()[i]
	}
	return step{"Set kelpie up in this project", commandSetUp, place{URI: v.uriOf(folder)}}
}

func (v *view) notSetUp(project *engine.Project) status {
	return status{State: stateNoRules, Detail: "This project has no rules yet.", Next: v.setUpStep(project)}
}

// reportFolders sends the status of each workspace folder whose status has changed. The caller holds the sending lock.
func (s *server) reportFolders() {
	if !s.client.Status {
		return
	}
	s.mutex.Lock()
	view, last, following := s.view, s.scanned, s.following
	projects, later := maps.Clone(view.projects), view.programNotices
	s.mutex.Unlock()
	scanning := following && (last == nil || last.view != view)
	if !scanning {
		later = slices.Concat(later, value(last).notices)
	}
	for _, folder := range view.folders {
		now, ok := s.folderStatus(view, folder.real, projects, later)
		if ok && scanning && now.State == stateChecked {
			now = status{State: stateRunning, Detail: "The workspace is being checked."}
		}
		if location := uri.File(folder.given); ok && now != s.folderStates[location] {
			s.folderStates[location] = now
			s.sendStatus(location, true, now)
		}
	}
}

// folderStatus has no answer until the folder's rules are inspected.
func (s *server) folderStatus(
	view *view, root string, projects map[*engine.Project][]finding.Notice, later []finding.Notice,
) (status, bool) {
	own := view.Project(root)
	notices, inspected := projects[own]
	hasRules := len(own.Rules) > 0
	for project, faults := range projects {
		if project != own && fspath.Within(root, project.Root) {
			notices, hasRules = slices.Concat(notices, faults), hasRules || len(project.Rules) > 0
		}
	}
	notices = slices.Concat(notices, slices.DeleteFunc(slices.Clone(later), func(notice finding.Notice) bool {
		return !fspath.Within(root, notice.Place.File) && fspath.WithinAny(view.roots(), notice.Place.File)
	}))
	slices.SortFunc(notices, func(a, b finding.Notice) int { return strings.Compare(a.Error(), b.Error()) })
	if held, ok := view.blockedStatus(notices, own); ok {
		return held, inspected
	}
	switch {
	case !hasRules && !own.Configured:
		return view.notSetUp(own), inspected
	case !hasRules:
		return status{State: stateNoRules, Detail: "No rule is in force in this folder."}, inspected
	}
	return status{State: stateChecked}, inspected
}
