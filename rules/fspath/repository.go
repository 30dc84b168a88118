package fspath

import (
	"fmt"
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
	follow := func(file, prefix, otherwise string) string {
		text, err := bounded.ReadFile(file, 1<<16, "")
		if err != nil {
			return otherwise
		}
		target := filepath.FromSlash(strings.TrimSpace(strings.TrimPrefix(string(text), prefix)))
		if !filepath.IsAbs(target) {
			target = fmt.Sprintf("%s%c%s", filepath.Dir(file), filepath.Separator, target)
		}
		return Real(target)
	}
	own = filepath.Join(repo, ".git")
	own = follow(own, "gitdir:", own)
	return own, follow(filepath.Join(own, "commondir"), "", own)
}
