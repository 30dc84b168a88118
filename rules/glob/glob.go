// Package glob matches names and paths against patterns.
package glob

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"kelpie/rules/fspath"
)

// NewText is newGlob for text that is not a path, where "./" counts.
func NewText(pattern string) (Glob, error) {
	_, err := New(pattern)
	return Glob{Pattern: pattern}, err
}

// A Glob matches slash-separated paths.
type Glob struct {
	Pattern  string
	FoldCase bool
	// WithinName keeps * and ? inside one path component. Without it they
	// cross slashes, as they do in ast-grep's files and ignores.
	WithinName bool
}

// New checks a pattern and drops a leading "./".
func New(pattern string) (Glob, error) {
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

// Rooted are globs and the folder that they are relative to.
type Rooted struct {
	Root  string
	Globs Globs
}

// Match reports whether any of the globs takes in an absolute path.
func (g Rooted) Match(path string) bool { return g.Globs.Match(fspath.Relative(g.Root, path)) }

// Escape puts a backslash before those of text's characters that are among special.
func Escape(text, special string) string {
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
func Literally(text string) string { return Escape(text, `\*?[]{}`) }

// NeverMatches says why a glob in a rule's files or ignores, which is read as
// ast-grep reads it, cannot mean what it seems to.
func (g Glob) NeverMatches() (reason string) {
	switch {
	case strings.HasPrefix(g.Pattern, "!"):
		return "is no exception; list such files under the other of files and ignores"
	case strings.HasSuffix(g.Pattern, "/"):
		return "matches no file; end it with **"
	}
	return ""
}

// NewPath reads a glob over the paths that a tool touches, as .gitignore
// would: a bare name matches at any depth, and a folder takes in all that it
// holds. A pattern that starts with / or ~/ is not relative to the project.
func NewPath(pattern string) (Glob, error) {
	if trimmed := strings.TrimRight(pattern, "/"); trimmed != "" {
		pattern = trimmed
	}
	if !strings.Contains(pattern, "/") && pattern != "~" {
		pattern = "**/" + pattern
	}
	glob, err := New(pattern)
	// Letter case is no way round a rule where the file system ignores it.
	glob.WithinName, glob.FoldCase = true, true
	return glob, err
}
