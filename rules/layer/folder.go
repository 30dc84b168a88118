package layer

import (
	"errors"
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
		if err != nil {
			problem, absent := notLoaded(folder, err)
			if absent {
				return
			}
			problems = append(problems, problem)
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
				info, err := os.Stat(path)
				target := fspath.Real(path)
				if err != nil || info.IsDir() && !linked[target] && !fspath.Within(target, fspath.Real(folder)) {
					linked[target] = true
					visit(path) // which names a link that leads nowhere
				}
			}
		}
	}
	visit(folder)
	return files, folders, problems
}

// notLoaded words the failure to read a path, unless nothing is there. That is not so of what lies behind a link that
// leads nowhere, as into a submodule that was not fetched.
func notLoaded(path string, err error) (problem rules.Problem, absent bool) {
	reason := bounded.WithoutPath(err).Error()
	if errors.Is(err, fs.ErrNotExist) {
		if path = fspath.BrokenLink(path); path == "" {
			return problem, true
		}
		reason = "it is a link that leads nowhere; fetch what it stands for, or delete it"
	}
	return rules.Problem{Place: rules.Place{File: path}, Message: "not loaded: " + reason}, false
}
