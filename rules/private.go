package rules

import (
	"maps"
	"path/filepath"
	"slices"

	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// After `kelpie init --private`, the file PrivateMark holds PrivateText. It hides
// the baseline, which is the one file that cannot go in .kelpie/local.
const (
	PrivateMark = ".kelpie/.gitignore"
	PrivateText = "# From `kelpie init --private`. Delete this file to share the baseline.\n/.gitignore\n/baseline.json\n"
)

// IsPrivate reports whether the set-up in a folder is to stay out of git's sight.
func IsPrivate(root string) bool {
	text, _ := bounded.ReadFile(filepath.Join(root, PrivateMark), len(PrivateText), "")
	return string(text) == PrivateText
}

// A Provenance returns a test of whether a file in folder came with the
// repository. Anyone can force such a file into one of the person's private places.
type Provenance func(repo, folder string) func(path string) bool

// WithProvenance has a loader that has read nothing yet give such files to the team.
func (l *Loader) WithProvenance(provenance Provenance) *Loader {
	l.provenance = provenance
	return l
}

// tracked is a Provenance's answer for one folder.
type tracked struct {
	folder string
	holds  func(path string) bool
}

// scopeOf gives the team a local file that came with the repository.
func (l *layer) scopeOf(file string, scope Scope) Scope {
	if scope != ScopeLocal || l.provenance == nil || !fspath.Exists(file) {
		return scope
	}
	if !fspath.Within(l.tracked.folder, file) {
		l.tracked = tracked{filepath.Dir(file), l.provenance(l.Repo, filepath.Dir(file))}
	}
	if !l.tracked.holds(file) {
		return scope
	}
	l.remark(Place{File: file}, "git tracks it, so it counts as the project's; if it is yours alone, untrack it with `git rm --cached`")
	return ScopeProject
}

// reclaim lets the person's folder be read as theirs, though the repository's
// settings listed it as one of their own.
func (l *layer) reclaim(folder string) {
	maps.DeleteFunc(l.read, func(path string, _ bool) bool { return fspath.Within(folder, path) })
	l.taken = slices.DeleteFunc(slices.Clone(l.taken), func(taken string) bool { return fspath.Within(taken, folder) || fspath.Within(folder, taken) })
}
