package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Relative spells an absolute path as globs see it: from root, with slashes.
// A path outside root stays absolute.
func Relative(root, path string) string {
	if Within(root, path) {
		path = strings.TrimPrefix(path[len(root):], string(filepath.Separator))
	}
	return filepath.ToSlash(path)
}

// Within reports whether path is root or lies below it. Both must be clean.
func Within(root, path string) bool {
	rest, ok := strings.CutPrefix(path, root)
	return ok && root != "" && (rest == "" || rest[0] == filepath.Separator || root[len(root)-1] == filepath.Separator)
}

func withinAny(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return Within(folder, path) })
}

// ExpandHome puts the user's home in the place of a leading ~.
func ExpandHome(path string) string {
	if path != "~" && !strings.HasPrefix(path, "~/") {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path
	}
	return home + path[1:]
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Repository returns the top of the git work tree that holds dir, or "".
func Repository(dir string) string {
	for !exists(filepath.Join(dir, ".git")) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// GitFolders returns a work tree's own git folder and the one that it shares
// with its other work trees, without the cost of starting git.
func GitFolders(repo string) (own, common string) {
	follow := func(file, prefix, otherwise string) string {
		text, err := ReadFile(file, 1<<16, "")
		if err != nil {
			return otherwise
		}
		target := filepath.FromSlash(strings.TrimSpace(strings.TrimPrefix(string(text), prefix)))
		if !filepath.IsAbs(target) {
			target = fmt.Sprintf("%s%c%s", filepath.Dir(file), filepath.Separator, target)
		}
		return RealPath(target)
	}
	own = filepath.Join(repo, ".git")
	own = follow(own, "gitdir:", own)
	return own, follow(filepath.Join(own, "commondir"), "", own)
}
