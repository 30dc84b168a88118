package load

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/layer"
	"kelpie/rules/peer/byor"
)

// A level is a layer, and what only the loader needs to know of it.
type level struct {
	*layer.Layer
	byor       byor.Global
	tree       fspath.WorkTree
	standalone bool // its settings say to leave out the configurations above

	outerProblems, outerRemarks int // how many it began with
}

// userLevel reads the user's own settings and rules.
func (l *Loader) userLevel(top, repo string) *level {
	user := &level{Layer: layer.New(top, repo, l.options)}
	if !user.Shared {
		user.tree = fspath.WorkTreeAt(repo)
	}
	if home := fspath.ConfigHome(); !user.Shared && mayExist(home) {
		user.readFolder(home, rules.ScopeGlobal, home)
	}
	if home := byor.Home(); !user.Shared && fspath.Exists(home) {
		user.byor = byor.ReadGlobal(user.Layer, home)
	}
	user.outerProblems, user.outerRemarks = len(user.Problems), len(user.Remarks) // no repository chose these files
	return user.done()
}

// mayExist is also true of a folder that is out of reach, or behind a link that leads nowhere.
func mayExist(folder string) bool {
	_, err := os.Lstat(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return fspath.BrokenLink(folder) != ""
	}
	return !errors.Is(err, syscall.ENOTDIR)
}

func (l *level) extend(root string) *level {
	return &level{
		Layer: l.Extend(root), byor: l.byor, tree: l.tree, outerProblems: len(l.Problems), outerRemarks: len(l.Remarks),
	}
}

func (l *level) done() *level {
	l.redact(l.Problems[l.outerProblems:])
	l.redact(l.Remarks[l.outerRemarks:])
	l.Done()
	l.SourceReader = l
	return l
}
