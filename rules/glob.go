package rules

import (
	"fmt"
	"path/filepath"
	"strings"

	"kelpie/rules/fspath"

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

// newGlob checks a pattern and drops a leading "./".
func newGlob(pattern string) (Glob, error) {
	if !doublestar.ValidatePattern(pattern) {
		return Glob{}, fmt.Errorf("glob %q is malformed; close each [ and {, or escape it with a backslash", pattern)
	}
	const maxWays = 10_000 // a match may try each
	ways := 1
	for group := range strings.SplitSeq(strings.ReplaceAll(pattern, "**/", "{,"), "{") {
		if ways *= 1 + strings.Count(group, ","); ways > maxWays {
			return Glob{}, fmt.Errorf("glob %.60q has more than %d alternatives; use a wildcard", pattern, maxWays)
		}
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
func (g RootedGlobs) Match(path string) bool { return g.Globs.Match(fspath.Relative(g.Root, path)) }

// escape puts a backslash before those of text's characters that are among special.
func escape(text, special string) string {
	var escaped strings.Builder
	for _, char := range text {
		if strings.ContainsRune(special, char) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(char)
	}
	return escaped.String()
}

// Literally returns the glob that matches only text.
func Literally(text string) string { return escape(text, `\*?[]{}`) }

var globShape = shape{"glob", []string{"glob", "caseInsensitive"}}

// ignores reads the globs of the setting, in which a folder takes in all that
// it holds. A leading slash is the root, unless root's own path follows.
func (r *reader) ignores(node *yaml.Node, root string) (globs Globs) {
	for _, item := range r.list(node) {
		for _, glob := range r.globs(item) {
			if strings.HasPrefix(glob.Pattern, "!") {
				r.fail(item, "%q is no exception, so nothing is ignored; list only what to leave out", glob.Pattern)
			}
			glob.Pattern = strings.Trim(strings.TrimPrefix(fspath.ExpandHome(glob.Pattern), filepath.ToSlash(root)+"/"), "/")
			if globs = append(globs, glob); !strings.HasSuffix(glob.Pattern, "*") {
				glob.Pattern += "/**"
				globs = append(globs, glob)
			}
		}
	}
	return globs
}

// neverMatches says why a glob in a rule's files or ignores, which is read as
// ast-grep reads it, cannot mean what it seems to.
func (g Glob) neverMatches() (reason string) {
	switch {
	case strings.HasPrefix(g.Pattern, "!"):
		return "is no exception; list such files under the other of files and ignores"
	case strings.HasSuffix(g.Pattern, "/"):
		return "matches no file; end it with **"
	}
	return ""
}

func (r *reader) globs(node *yaml.Node) (globs Globs) {
	for _, item := range r.list(node) {
		pattern, foldCase := item, false
		if item.Kind == yaml.MappingNode {
			fields := r.fields(item, globShape)
			pattern, foldCase = fields.need("glob"), r.flag(fields.get("caseInsensitive"))
		}
		glob, err := newGlob(r.text(pattern))
		r.check(item, err)
		glob.FoldCase = foldCase
		globs = append(globs, glob)
	}
	return globs
}
