package manage

import (
	"path/filepath"
	"strings"

	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/glob"
)

// Anchor respells the globs of a spec from where they were typed to where the
// rule will read them, the folder of its configuration. A global rule is for no
// one repository, so its paths stay.
func (w *Workspace) Anchor(spec *Spec, scope rules.Scope) {
	root := w.Project().Root
	for i, pattern := range spec.Tool.Paths {
		if scope == rules.ScopeGlobal || isBare(pattern) {
			continue
		}
		if spec.Tool.Paths[i] = w.fromRoot(root, pattern); isBare(spec.Tool.Paths[i]) {
			spec.Tool.Paths[i] = "./" + spec.Tool.Paths[i]
		}
	}
	for _, globs := range [][]string{spec.Files, spec.Ignores} {
		for i, pattern := range globs {
			if scope != rules.ScopeGlobal {
				pattern = w.fromRoot(root, pattern)
			}
			// These must match a file's whole path, which a folder's name does not.
			if strings.HasSuffix(pattern, "/") || fspath.IsFolder(filepath.Join(root, pattern)) {
				pattern = strings.TrimSuffix(pattern, "/") + "/**"
			}
			globs[i] = pattern
		}
	}
}

// isBare reports whether a tool rule's path, as it was typed, would match at any depth.
func isBare(typed string) bool { return typed != "." && glob.IsBare(filepath.ToSlash(typed)) }

// fromRoot changes only a glob that is absolute, or that starts with something
// that the working folder has and root lacks.
func (w *Workspace) fromRoot(root, pattern string) string {
	path := pattern
	if first, _, _ := strings.Cut(filepath.ToSlash(pattern), "/"); !filepath.IsAbs(pattern) {
		if first != "." && first != ".." &&
			(exists(filepath.Join(root, first)) || !exists(filepath.Join(w.dir, first))) {
			return pattern
		}
		path = filepath.Join(w.dir, pattern)
	}
	if path = filepath.Clean(path); !fspath.Within(root, path) {
		path = fspath.Real(path)
	}
	switch {
	case path == root:
		return "**"
	case !fspath.Within(root, path) && filepath.IsAbs(pattern):
		return pattern
	case strings.HasSuffix(pattern, "/"):
		return fspath.Relative(root, path) + "/"
	}
	return fspath.Relative(root, path)
}
