package manage

import (
	"os"
	"path/filepath"
	"strings"

	"kelpie/rules"
	"kelpie/rules/fspath"
)

// Anchor respells the globs of a spec from where they were typed to where the
// rule will read them, the folder of its configuration. A global rule is for no
// one repository, so its paths stay.
func (w *Workspace) Anchor(spec *Spec, scope rules.Scope) {
	root := w.Project().Root
	for i, glob := range spec.Tool.Paths {
		if scope == rules.ScopeGlobal || isBare(glob) {
			continue
		}
		if spec.Tool.Paths[i] = w.fromRoot(root, glob); isBare(spec.Tool.Paths[i]) {
			spec.Tool.Paths[i] = "./" + spec.Tool.Paths[i]
		}
	}
	for _, globs := range [][]string{spec.Files, spec.Ignores} {
		for i, glob := range globs {
			if scope != rules.ScopeGlobal {
				glob = w.fromRoot(root, glob)
			}
			// These must match a file's whole path, which a folder's name does not.
			if info, err := os.Stat(filepath.Join(root, glob)); strings.HasSuffix(glob, "/") || err == nil && info.IsDir() {
				glob = strings.TrimSuffix(glob, "/") + "/**"
			}
			globs[i] = glob
		}
	}
}

// isBare reports whether a tool rule's path would match at any depth.
func isBare(glob string) bool {
	return !strings.Contains(strings.TrimSuffix(filepath.ToSlash(glob), "/"), "/") && glob != "." && glob != "~"
}

// fromRoot changes only a glob that is absolute, or that starts with something
// that the working folder has and root lacks.
func (w *Workspace) fromRoot(root, glob string) string {
	path := glob
	if first, _, _ := strings.Cut(filepath.ToSlash(glob), "/"); !filepath.IsAbs(glob) {
		if first != "." && first != ".." && (exists(filepath.Join(root, first)) || !exists(filepath.Join(w.dir, first))) {
			return glob
		}
		path = filepath.Join(w.dir, glob)
	}
	if path = filepath.Clean(path); !fspath.Within(root, path) {
		path = fspath.Real(path)
	}
	switch {
	case path == root:
		return "**"
	case !fspath.Within(root, path) && filepath.IsAbs(glob):
		return glob
	case strings.HasSuffix(glob, "/"):
		return fspath.Relative(root, path) + "/"
	}
	return fspath.Relative(root, path)
}
