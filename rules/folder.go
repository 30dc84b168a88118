package rules

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// IsYAML reports whether a file's name is that of a YAML file.
func IsYAML(path string) bool {
	extension := filepath.Ext(path)
	return strings.EqualFold(extension, ".yml") || strings.EqualFold(extension, ".yaml")
}

// YAMLFiles lists the YAML files below a folder, in order, and the folders
// that it went through. It follows links, and enters each folder once.
func YAMLFiles(folder string) (files, folders []string, problems []Problem) {
	if IsBuiltin(folder) {
		return builtinYAMLFiles(folder), nil, nil
	}
	linked := map[string]bool{}
	var visit func(folder string)
	visit = func(folder string) {
		entries, err := os.ReadDir(folder)
		if errors.Is(err, fs.ErrNotExist) {
			return
		} else if err != nil {
			problems = append(problems, Problem{Place: Place{File: folder}, Message: fmt.Sprintf("not loaded: %v", bounded.WithoutPath(err))})
		}
		folders = append(folders, folder)
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			switch {
			case entry.IsDir():
				visit(path)
			case strings.HasPrefix(entry.Name(), ".#"), strings.HasPrefix(entry.Name(), "._"):
				// Emacs's locks and macOS's resource forks only look like YAML.
			case IsYAML(path):
				files = append(files, path)
			case entry.Type()&fs.ModeSymlink != 0:
				if target := fspath.Real(path); fspath.IsFolder(target) && !linked[target] && !fspath.Within(target, fspath.Real(folder)) {
					linked[target] = true
					visit(path)
				}
			}
		}
	}
	visit(folder)
	return files, folders, problems
}
