package gate

import (
	"os"
	"path/filepath"
	"runtime"

	"kelpie/rules/fspath"
)

// real is realPath for the many paths of one call, which share their folders:
// it asks the system about each name once.
func (j *judgement) real(path string) string {
	if found := j.reals[path]; found != "" {
		return found
	}
	var found string
	// Windows also has letter case, short names and junctions to resolve.
	if parent, name := filepath.Split(path); len(parent) > 1 && len(path) <= maxPath && runtime.GOOS != "windows" {
		found = filepath.Join(j.real(parent[:len(parent)-1]), name)
		if _, err := os.Readlink(found); err == nil {
			found = realPath(found)
		}
	} else {
		found = realPath(path)
	}
	j.reals[path] = found
	return found
}

const maxPath = 4096 // no system opens a longer one

// realPath is fspath.Written, in time that a path's length cannot stretch.
func realPath(path string) string {
	if len(path) > maxPath {
		path = filepath.Clean(path)
		return filepath.Clean(path[:min(len(path), maxPath)])
	}
	return fspath.Written(path)
}
