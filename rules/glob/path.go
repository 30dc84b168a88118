package glob

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"kelpie/rules/fspath"
)

// IsBare reports whether a pattern is a lone name, which gitignore looks for at any depth.
func IsBare(pattern string) bool {
	name := strings.TrimRight(pattern, "/")
	return !strings.Contains(name, "/") && name != "" && name != "~"
}

// NewPath checks a pattern for the paths that a tool touches. One that starts with / or ~/ is not relative to the
// project.
func NewPath(pattern string) (Glob, error) {
	if trimmed := strings.TrimRight(pattern, "/"); trimmed != "" {
		pattern = trimmed
	}
	if IsBare(pattern) {
		pattern = "**/" + pattern
	}
	glob, err := New(pattern)
	// Letter case is no way round a rule where the file system ignores it.
	glob.WithinName, glob.FoldCase = true, true
	return glob, err
}

// Covers reports whether a glob from NewPath names an absolute path or a folder that holds it. resolve follows links.
func (g Glob) Covers(root, path string, resolve func(string) string) bool {
	if !isAbsolute(g.Pattern) {
		if name, anywhere := strings.CutPrefix(g.Pattern, "**/"); anywhere && lacks(path, name) {
			return false
		}
		g.Pattern += "/**"
		return g.Match(fspath.Relative(root, path))
	}
	base, rest := anchor(g.Pattern, root, resolve)
	if rest == "" || !fspath.Within(base, path) {
		return fspath.Within(base, path)
	}
	g.Pattern = rest + "/**"
	return g.Match(fspath.Relative(base, path))
}

// lacks is a quick test that spares matching most paths against a plain name.
func lacks(path, name string) bool {
	return !strings.ContainsAny(name, `*?[{\`) &&
		!strings.Contains(strings.ToLower(filepath.ToSlash(path)+"/"), strings.ToLower(name))
}

// LiesBelow reports whether deleting a folder would take along a file that a
// glob names. A bare name is looked for only directly in a folder of the
// project.
func (g Glob) LiesBelow(root, folder string, resolve func(string) string) bool {
	if pattern, anywhere := strings.CutPrefix(g.Pattern, "**/"); anywhere {
		inner, begun := strings.CutPrefix(pattern, filepath.Base(folder)+"/")
		return fspath.Within(root, folder) && hasMatch(folder, pattern) || begun && hasMatch(folder, inner)
	}
	base, rest := anchor(g.Pattern, root, resolve)
	if fspath.Within(folder, base) {
		return fspath.Exists(base) && (rest == "" || hasMatch(base, rest))
	}
	_, inner, _ := strings.Cut(rest, "/") // as in packages/*/uv.lock, when one package goes
	g.Pattern = strings.TrimSuffix(rest, "/"+inner)
	return inner != "" && fspath.Within(base, folder) && g.Match(fspath.Relative(base, folder)) &&
		hasMatch(folder, inner)
}

// hasMatch reports whether a pattern names anything in a folder.
func hasMatch(folder, pattern string) bool {
	stop := func(string, os.DirEntry) error { return os.ErrExist }
	return doublestar.GlobWalk(os.DirFS(folder), pattern, stop, doublestar.WithNoFollow()) != nil
}

func isAbsolute(pattern string) bool {
	return strings.HasPrefix(pattern, "/") || pattern == "~" || strings.HasPrefix(pattern, "~/") ||
		filepath.IsAbs(pattern)
}

// anchor splits a pattern into the real path that its fixed part leads to, and
// the rest.
func anchor(pattern, root string, resolve func(string) string) (base, rest string) {
	fixed, rest := doublestar.SplitPattern(pattern + "/*")
	rest = strings.TrimSuffix(strings.TrimSuffix(rest, "*"), "/")
	if fixed = fspath.ExpandHome(fixed); !isAbsolute(pattern) {
		fixed = filepath.Join(root, fixed)
	}
	return resolve(filepath.FromSlash(fixed)), rest
}
