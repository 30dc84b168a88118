package fspath

import (
	"path/filepath"
	"strings"

	"kelpie/rules/bounded"
)

// Repository returns the top of the git work tree that holds dir, or "".
func Repository(dir string) string {
	for !IsRepository(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// IsRepository reports whether a folder is the top of a git work tree. Like git, it takes more than the name .git.
func IsRepository(dir string) bool {
	if !Exists(filepath.Join(dir, ".git")) {
		return false
	}
	own, common := GitFolders(dir)
	return Exists(filepath.Join(own, "HEAD")) && Exists(filepath.Join(common, "objects")) &&
		Exists(filepath.Join(common, "refs"))
}

// GitFolders returns a work tree's own git folder and the one that it shares
// with its other work trees, without the cost of starting git.
func GitFolders(repo string) (own, common string) {
	own = filepath.Join(repo, ".git")
	own = follow(own, "gitdir:", own)
	return own, follow(filepath.Join(own, "commondir"), "", own)
}

// A WorkTree is the top of a git work tree, and how it stands to the others of its repository.
type WorkTree struct {
	Top string
	// Common is the git folder that a linked work tree shares, and Main the top of the main one. Both are empty unless
	// the tree is linked, and Main if the repository is bare.
	Common, Main string
}

// WorkTreeAt describes the work tree whose top is given. Any archive can hold a .git file that points at another
// repository, so a tree counts as linked only if that repository lists it too.
func WorkTreeAt(top string) WorkTree {
	tree, marker := WorkTree{Top: top}, filepath.Join(top, ".git")
	if top == "" || IsFolder(marker) {
		return tree
	}
	own, common := GitFolders(top)
	if filepath.Dir(own) != filepath.Join(common, "worktrees") ||
		follow(filepath.Join(own, "gitdir"), "", "") != marker {
		return tree
	}
	if tree.Common = common; filepath.Base(common) == ".git" {
		tree.Main = filepath.Dir(common)
	}
	return tree
}

// InMain returns the counterpart of one of the tree's paths in the main work tree, or "".
func (t WorkTree) InMain(path string) string {
	if t.Main == "" || !Within(t.Top, path) {
		return ""
	}
	return filepath.Join(t.Main, path[len(t.Top):])
}

// follow reads a file in which git names a path.
func follow(file, prefix, otherwise string) string {
	text, err := bounded.ReadFile(file, 1<<16, "")
	if err != nil {
		return otherwise
	}
	target := filepath.FromSlash(strings.TrimSpace(strings.TrimPrefix(string(text), prefix)))
	if !filepath.IsAbs(target) {
		target = filepath.Dir(file) + string(filepath.Separator) + target
	}
	return Real(target)
}
