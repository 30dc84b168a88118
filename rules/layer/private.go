package layer

import (
	"maps"
	"path/filepath"
	"slices"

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
	l.Remark(rules.Place{File: file},
		"git tracks it, so it counts as the project's; if it is yours alone, untrack it with `git rm --cached`")
	return rules.ScopeProject
}

// Reclaim lets the person's folder be read as theirs, though the repository's
// settings listed it as one of their own.
func (l *Layer) Reclaim(folder string) {
	maps.DeleteFunc(l.Seen, func(path string, _ bool) bool { return fspath.Within(folder, path) })
	l.Taken = slices.DeleteFunc(slices.Clone(l.Taken), func(taken string) bool {
		return fspath.Within(taken, folder) || fspath.Within(folder, taken)
	})
}
