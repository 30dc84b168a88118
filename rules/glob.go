package rules

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"
)

// A Glob matches slash-separated paths.
type Glob struct {
	Pattern  string
	FoldCase bool
	// WithinName keeps * and ? inside one path component. Without it they
	// cross slashes, as they do in ast-grep's files and ignores.
	WithinName bool
}

// NewGlob checks a pattern and drops a leading "./".
func NewGlob(pattern string) (Glob, error) {
	if !doublestar.ValidatePattern(pattern) {
		return Glob{}, fmt.Errorf("glob %q is malformed; close each [ and {, or escape it with a backslash", pattern)
	}
	return Glob{Pattern: strings.TrimPrefix(pattern, "./")}, nil
}

// Match reports whether the glob takes in all of name.
func (g Glob) Match(name string) bool {
	pattern := g.Pattern
	if g.FoldCase {
		pattern, name = strings.ToLower(pattern), strings.ToLower(name)
	}
	if !g.WithinName {
		// With the slashes disguised, doublestar lets every wildcard cross them.
		pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "**/", "{,*/}"), "/", "\x00")
		name = strings.ReplaceAll(name, "/", "\x00")
	}
	return doublestar.MatchUnvalidated(pattern, name)
}

// Globs match a path that any one of them matches.
type Globs []Glob

// Match reports whether any of the globs takes in name.
func (globs Globs) Match(name string) bool {
	for _, glob := range globs {
		if glob.Match(name) {
			return true
		}
	}
	return false
}

// RootedGlobs are globs and the folder that they are relative to.
type RootedGlobs struct {
	Root  string
	Globs Globs
}

// Match reports whether any of the globs takes in an absolute path.
func (g RootedGlobs) Match(path string) bool { return g.Globs.Match(Relative(g.Root, path)) }

// Relative spells an absolute path as globs see it: from root, with slashes.
// A path outside root stays absolute.
func Relative(root, path string) string {
	if Within(root, path) {
		path = strings.TrimPrefix(path[len(root):], string(filepath.Separator))
	}
	return filepath.ToSlash(path)
}

// Within reports whether path is root or lies below it. Both must be clean.
func Within(root, path string) bool {
	rest, ok := strings.CutPrefix(path, root)
	return ok && root != "" && (rest == "" || rest[0] == filepath.Separator || root[len(root)-1] == filepath.Separator)
}

var globShape = shape{"glob", []string{"glob", "caseInsensitive"}}

func (r *reader) globs(node *yaml.Node) (globs Globs) {
	for _, item := range r.list(node) {
		pattern, foldCase := item, false
		if item.Kind == yaml.MappingNode {
			fields := r.fields(item, globShape)
			pattern, foldCase = fields.need("glob"), r.flag(fields.get("caseInsensitive"))
		}
		glob, err := NewGlob(r.text(pattern))
		r.check(item, err)
		glob.FoldCase = foldCase
		globs = append(globs, glob)
	}
	return globs
}
