package rules

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// After `kelpie init --private`, the file PrivateMark holds PrivateText. It hides
// the baseline, which is the one file that cannot go in .kelpie/local.
const (
	PrivateMark = ".kelpie/.gitignore"
	PrivateText = "# From `kelpie init --private`. Delete this file to share the baseline.\n/.gitignore\n/baseline.json\n"
)

// IsPrivate reports whether the set-up in a folder is to stay out of git's sight.
func IsPrivate(root string) bool {
	text, _ := ReadFile(filepath.Join(root, PrivateMark), len(PrivateText), "")
	return string(text) == PrivateText
}

// Committed reports whether a file in one of the person's private places came
// with the repository: git tracks it, or a link to it. Anyone can force such a
// file in. Where git's index cannot be read, the file is not taken on faith.
func Committed(repo, path string) bool { return trackedIn(repo, path).holds(path) }

// tracked is what one reading of the index says of a file or folder.
type tracked struct {
	repo, folder string
	entries      []string
	unknown      bool
}

func trackedIn(repo, folder string) tracked {
	if !Within(repo, folder) {
		return tracked{}
	}
	entries, err := indexed(repo, Relative(repo, folder))
	return tracked{repo, folder, entries, err != nil}
}

func (t tracked) holds(path string) bool {
	name := Relative(t.repo, path)
	return t.unknown || slices.ContainsFunc(t.entries, func(entry string) bool {
		if !related([]byte(entry), []byte(name)) {
			return false
		}
		if strings.Count(entry, "/") >= strings.Count(name, "/") {
			return true
		}
		if resolved := RealPath(path); resolved != path { // a link above it, which may lead to the person's files
			return !Within(t.repo, resolved) || Committed(t.repo, resolved)
		}
		submodule := filepath.Join(t.repo, entry)
		return !exists(filepath.Join(submodule, ".git")) || Committed(submodule, path)
	})
}

// scopeOf gives the team a local file that came with the repository.
func (l *layer) scopeOf(file string, scope Scope) Scope {
	if scope != ScopeLocal || !exists(file) {
		return scope
	}
	if !Within(l.tracked.folder, file) {
		l.tracked = trackedIn(l.Repo, filepath.Dir(file))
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
	maps.DeleteFunc(l.read, func(path string, _ bool) bool { return Within(folder, path) })
	l.taken = slices.DeleteFunc(slices.Clone(l.taken), func(taken string) bool { return Within(taken, folder) || Within(folder, taken) })
}
