package names

import (
	"cmp"
	"path/filepath"
	"strings"
)

// answer gives the dotted name of a "package", which lies a folder up for each dot
// of the subject, or the "file" of a module as an import spells it.
func (p python) answer(r *Resolver, folder, verb, subject string) answer {
	rest := strings.TrimLeft(subject, ".")
	dots := len(subject) - len(rest)
	if verb == "package" {
		folder = filepath.Join(folder, strings.Repeat("../", dots))
		return answer{text: strings.Join(below(p.searchPath(r, folder)[0], folder), ".")}
	}
	roots := p.searchPath(r, folder)
	if dots > 0 {
		roots = []string{filepath.Join(folder, strings.Repeat("../", dots-1))}
	}
	first, _, _ := strings.Cut(rest, ".")
	for _, root := range roots {
		if found := p.moduleFile(r, root, rest); found != "" {
			return answer{text: filepath.ToSlash(found)}
		}
		if p.moduleFile(r, root, first) != "" { // a package hides those of its name further on
			break
		}
	}
	return answer{}
}

func (python) moduleFile(r *Resolver, root, module string) string {
	path := filepath.Join(root, strings.ReplaceAll(module, ".", "/"))
	if r.isFolder(path) {
		if found := r.firstFile(filepath.Join(path, "__init__.py"), filepath.Join(path, "__init__.pyi")); found != "" {
			return found
		}
	}
	if module == "" {
		return ""
	}
	return r.firstFile(path+".py", path+".pyi")
}

// searchPath lists the folders from which a folder's files import, first the one from which they are named.
func (p python) searchPath(r *Resolver, from string) []string {
	return once(r, "search path", from, func() (roots []string) {
		var packaged, project string
		for folder := range r.upward(from, true) {
			isPackage := p.moduleFile(r, folder, "") != ""
			if project == "" && filepath.Base(folder) == "src" && !isPackage {
				project = folder
			}
			if project == "" && isPackage {
				packaged = filepath.Dir(folder)
			}
			manifest := r.firstFile(filepath.Join(folder, "pyproject.toml"), filepath.Join(folder, "setup.py"))
			if project == "" && (folder == r.top || manifest != "" && !isPackage) {
				project = folder
			}
			if !isPackage && (folder != from || folder == r.top || folder == project) {
				roots = append(roots, folder, filepath.Join(folder, "src"))
			}
		}
		if packaged != "" {
			return append([]string{packaged}, roots...)
		}
		// A script finds the files beside it.
		return append(append([]string{cmp.Or(project, from)}, roots...), from)
	})
}
