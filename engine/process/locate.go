package process

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Locate returns the file that a program's name stands for when run from dir.
func Locate(dir, name string) (string, error) {
	if filepath.Base(name) == name {
		for _, folder := range searchPath() {
			if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
				return path, nil
			}
		}
		return "", fmt.Errorf("%s is not installed; install it, or add its folder to PATH", name)
	}
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, name)
	}
	if found, err := exec.LookPath(path); err == nil {
		return found, nil
	} else if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%s does not exist in %s", name, dir)
	}
	return path, notExecutable(name)
}

// searchPath is PATH without its relative entries, through which any clone
// could supply its own "ruff".
func searchPath() []string {
	isRelative := func(folder string) bool { return !filepath.IsAbs(folder) }
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), isRelative)
}
