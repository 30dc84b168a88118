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
	// tracked holds the files that git tracks in spite of its ignore rules, and the folders above them. It is asked
	// only once something is ignored, and is nil outside a repository.
	tracked func() map[string]bool
	ignored bool // git ignores the folder, so only what it tracks there counts
}

// enter adds what a folder holds to the scope that it inherits.
func (w *walker) enter(s scope, folder string, holds func(name string) bool) scope {
	if holds(".git") && fspath.IsRepository(folder) { // a repository starts afresh
		_, common := fspath.GitFolders(folder)
		s.tree = fspath.WorkTreeAt(folder)
		s.git = withFile(nil, folder, git.Open(folder).ExcludesFile(w.ctx))
		s.git = withFile(s.git, folder, filepath.Join(common, "info", "exclude"))
		s.tracked, s.ignored = sync.OnceValue(func() map[string]bool { return w.trackedIn(folder) }), false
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

func (w *walker) trackedIn(repo string) map[string]bool {
	paths, err := git.Open(repo).TrackedThoughIgnored(w.ctx)
	if err != nil && w.ctx.Err() == nil {
		w.notices = append(w.notices, finding.Notice{
			Cause: rules.Dubious, Place: rules.Place{File: repo},
			Message: "all that .gitignore lists is left out, even what git tracks: " + err.Error(),
		})
	}
	tracked := map[string]bool{}
	for _, path := range paths {
		for ; !tracked[path] && path != repo; path = filepath.Dir(path) {
			tracked[path] = true
		}
	}
	return tracked
}

// admit reports whether an entry of the scope's folder is to be visited, and gives the scope that it inherits.
func (s scope) admit(path, name string, isFolder bool) (_ scope, ok bool) {
	if name == ".git" || name == ".hg" || name == ".svn" || name == ".jj" {
		return s, false
	}
	ignored, decided := s.dot.Verdict(path, name, isFolder)
	if ignored {
		return s, false
	}
	if !decided && !s.ignored {
		s.ignored, _ = s.git.Verdict(path, name, isFolder)
	}
	return s, !s.ignored || s.tracked != nil && s.tracked()[path]
}
