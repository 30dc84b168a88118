package layer

import (
	"maps"
	"path/filepath"

	"kelpie/rules"
	"kelpie/rules/fspath"
)

// A Provenance returns a test of whether a file in folder came with the
// repository. Anyone can force such a file into one of the person's private places.
type Provenance func(repo, folder string) func(path string) bool

// tracked is a Provenance's answer for one folder.
type tracked struct {
	folder string
	holds  func(path string) bool
}

// ScopeOf gives the team a local file that came with the repository.
func (l *Layer) ScopeOf(file string, scope rules.Scope) rules.Scope {
	if scope != rules.ScopeLocal || l.Provenance == nil || !fspath.Exists(file) {
		return scope
	}
	if !fspath.Within(l.tracked.folder, file) {
		l.tracked = tracked{filepath.Dir(file), l.Provenance(l.Repo, filepath.Dir(file))}
	}
	if !l.tracked.holds(file) {
		return scope
	}
	l.digest("committed", file)
	l.Remark(rules.Place{File: file},
		"git tracks it, so it counts as the project's; if it is yours alone, untrack it with `git rm --cached`")
	return rules.ScopeProject
}

// Borrow has read take in the local folder of the main work tree. What is committed there belongs to the branch that
// is checked out there, and a rule that is read afterwards may take the place of one from it.
func (l *Layer) Borrow(main, folder string, read func()) {
	if l.Provenance != nil {
		l.passOver = l.Provenance(main, folder)
	}
	read()
	l.passOver = nil
	maps.DeleteFunc(l.ids, func(id ownedID, _ *rules.Rule) bool { return id.scope == rules.ScopeLocal })
}
