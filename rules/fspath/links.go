package fspath

import (
	"os"
	"path/filepath"
)

// MaxPath is the longest path that Linux opens. Looking above each part of a far longer one takes minutes.
const MaxPath = 4096

// Real makes path absolute and follows its links, as far as it exists.
// Every door names files this way, so one file has one set of rules.
func Real(path string) string {
	if !filepath.IsAbs(path) {
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if len(path) > MaxPath {
		return filepath.Clean(path)
	}
	parent, name := filepath.Split(path)
	if parent = trimSeparator(parent); parent == path {
		return path
	}
	return filepath.Join(Real(parent), name)
}

// Written is the file that a write to path would reach. Unlike Real, it
// also follows a link to a file that is not there yet.
func Written(path string) string {
	const maxLinks = 40
	for range maxLinks {
		path = Real(path)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + string(filepath.Separator) + target
		}
		path = target
	}
	return path
}

// BrokenLink returns the link, at or above a path, that leads nowhere; or "".
func BrokenLink(path string) string {
	for ; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if !Exists(path) {
			continue
		}
		if _, err := os.Stat(path); err != nil {
			return path
		}
		break
	}
	return ""
}

// trimSeparator drops a final separator without cleaning, which would undo a
// ".." before the link in front of it is followed.
func trimSeparator(path string) string {
	if len(path) > len(filepath.VolumeName(path))+1 {
		return path[:len(path)-1]
	}
	return path
}
