package layer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
	"kelpie/rules/packs"
	"kelpie/rules/yamltext"
)

// YAMLFiles lists the YAML files below a folder, in order, and the folders
// that it went through. It follows links, and enters each folder once.
func YAMLFiles(folder string) (files, folders []string, problems []rules.Problem) {
	if packs.IsBuiltin(folder) {
		return packs.YAMLFiles(folder), nil, nil
	}
	linked := map[string]bool{}
	var visit func(folder string)
	visit = func(folder string) {
		entries, err := os.ReadDir(folder)
		if errors.Is(err, fs.ErrNotExist) {
			return
		} else if err != nil {
			problems = append(problems,
				rules.Problem{
					Place: rules.Place{File: folder}, Message: fmt.Sprintf("not loaded: %v", bounded.WithoutPath(err)),
				})
		}
		folders = append(folders, folder)
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			switch {
			case entry.IsDir():
				visit(path)
			case strings.HasPrefix(entry.Name(), ".#"), strings.HasPrefix(entry.Name(), "._"):
				// Emacs's locks and macOS's resource forks only look like YAML.
			case yamltext.IsYAML(path):
				files = append(files, path)
			case entry.Type()&fs.ModeSymlink != 0:
				if target := fspath.Real(path); fspath.IsFolder(target) && !linked[target] &&
					!fspath.Within(target, fspath.Real(folder)) {
					linked[target] = true
					visit(path)
				}
			}
		}
	}
	visit(folder)
	return files, folders, problems
}
