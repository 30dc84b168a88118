// Package fspath spells and compares paths, follows links, and finds the folders of git and of the user.
package fspath

import (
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

// WithinAny is Within for several roots.
func WithinAny(folders []string, path string) bool {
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

// Exists reports whether anything has the path, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFolder reports whether a path is a folder, or leads to one.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
