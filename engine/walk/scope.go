package walk

import (
	"path/filepath"
	"sync"

	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
	"kelpie/rules/glob"
)

// A scope is what a folder inherits from those above it.
type scope struct {
	home     string
	tree     fspath.WorkTree
	git, dot *glob.Ignore
	tracked  func(path string) bool // nil outside a repository
	ignored  bool                   // git ignores the folder, so only what it tracks there counts
	hidden   bool                   // an .ignore file leaves the folder out
	guarded  func(home string) bool // may be nil
}

// enter adds what a folder holds to the scope that it inherits.
func (w *walker) enter(s scope, folder string, holds func(name string) bool) scope {
	if holds(".git") && fspath.IsRepository(folder) { // a repository starts afresh
		_, common := fspath.GitFolders(folder)
		s.tree = fspath.WorkTreeAt(folder)
		s.git = withFile(nil, folder, git.Open(folder).ExcludesFile(w.ctx))
		s.git = withFile(s.git, folder, filepath.Join(common, "info", "exclude"))
		s.tracked, s.ignored = w.trackedIn(folder), false
	}
	if holds(".gitignore") {
		s.git = withFile(s.git, folder, filepath.Join(folder, ".gitignore"))
	}
	if holds(".ignore") {
		s.dot = withFile(s.dot, folder, filepath.Join(folder, ".ignore"))
	}
	return s
}

func withFile(chain *glob.Ignore, folder, path string) *glob.Ignore {
	const limit = 100 << 20 // past which git, too, passes over such a file
	text, err := bounded.ReadFile(path, limit, "")
	if err != nil {
		return chain // checking too much is the safe side
	}
	return chain.With(folder, string(text))
}

// trackedIn starts git only once something is ignored.
func (w *walker) trackedIn(repo string) func(path string) bool {
	ask := sync.OnceValue(func() func(string) bool {
		holds, err := git.Open(repo).Tracked(w.ctx)
		if err != nil && w.ctx.Err() == nil {
			w.notices = append(w.notices, finding.Notice{
				Cause: rules.Dubious, Place: rules.Place{File: repo},
				Message: "all that .gitignore lists is left out, even what git tracks: " + err.Error(),
			})
		}
		return holds
	})
	return func(path string) bool { return ask()(path) }
}

// admit reports whether an entry of the scope's folder is to be visited, and gives the scope that it inherits.
func (s scope) admit(path, name string, isFolder bool) (_ scope, ok bool) {
	if name == ".git" || name == ".hg" || name == ".svn" || name == ".jj" {
		return s, false
	}
	ignored, decided := s.dot.Verdict(path, name, isFolder)
	if ignored && !s.hidden && (s.guarded == nil || !s.guarded(s.home)) {
		return s, false
	}
	if s.hidden = s.hidden || ignored; (s.hidden || !decided) && !s.ignored {
		s.ignored, _ = s.git.Verdict(path, name, isFolder)
	}
	return s, !s.ignored || s.tracked != nil && s.tracked(path)
}
