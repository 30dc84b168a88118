// Package glob matches names and paths against patterns, and is the only code that does.
//
// A pattern has one of two meanings. In ast-grep's (New, NewText) it must match the whole text, and a wildcard crosses
// slashes. In gitignore's (NewPath, Ignore) a wildcard stays within a name, a bare name matches at any depth, and
// a folder takes in all that it holds.
package glob

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"kelpie/rules/fspath"
)

// A Glob matches slash-separated paths.
type Glob struct {
	Pattern  string
	FoldCase bool
	// WithinName keeps * and ? inside one path component.
	WithinName bool
	// Folder takes in all that lies below a match.
	Folder bool
}

// NewText checks a pattern for text that is not a path, such as a word of a command.
func NewText(pattern string) (Glob, error) {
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
	return Glob{Pattern: pattern}, nil
}

// New checks a pattern for a file's whole path, and drops a leading "./".
func New(pattern string) (Glob, error) {
	glob, err := NewText(pattern)
	glob.Pattern = strings.TrimPrefix(glob.Pattern, "./")
	return glob, err
}

// OrFolder lets a glob that ends in a plain name or a slash stand for a folder's files. One whose last name has a
// wildcard or a $MARK is left alone, or *.js would take in the README of a folder chart.js.
func (g Glob) OrFolder() Glob {
	_, name := path.Split(g.Pattern)
	g.Folder = !strings.ContainsAny(name, "*?$")
	return g
}

// Anywhere lets a glob match from any folder down.
func (g Glob) Anywhere() Glob {
	g.Pattern = "**/" + strings.TrimPrefix(g.Pattern, "**/")
	return g
}

// Match reports whether the glob takes in all of name.
func (g Glob) Match(name string) bool {
	pattern := g.Pattern
	if g.Folder {
		pattern = strings.TrimSuffix(pattern, "/") + "{,/**}"
	}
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

// Capture returns the least that a mark in the pattern can stand for in name, or "" if nothing fits.
func (g Glob) Capture(mark, name string) (part string) {
	before, after := g, g
	before.Pattern, after.Pattern, _ = strings.Cut(g.Pattern, mark)
	before.Folder = false
	start := -1
	for at := range len(name) + 1 {
		if start >= 0 && (part == "" || at-start < len(part)) && after.Match(name[at:]) {
			part = name[start:at]
		}
		if before.Match(name[:at]) {
			start = at
		}
	}
	return part
}

// NeverMatches says why a glob in a rule's files or ignores cannot mean what it seems to, or returns "".
func (g Glob) NeverMatches() (reason string) {
	switch {
	case strings.HasPrefix(g.Pattern, "!"):
		return "is no exception; list such files under the other of files and ignores"
	case strings.HasSuffix(g.Pattern, "/"):
		return "matches no file; end it with **"
	}
	return ""
}

// Globs match a path that any one of them matches.
type Globs []Glob

// Match reports whether any of the globs takes in name.
func (globs Globs) Match(name string) bool {
	return slices.ContainsFunc(globs, func(glob Glob) bool { return glob.Match(name) })
}

// Rooted are globs and the folder that they are relative to.
type Rooted struct {
	Root  string
	Globs Globs
}

// Match reports whether any of the globs takes in an absolute path.
func (g Rooted) Match(path string) bool { return g.Globs.Match(fspath.Relative(g.Root, path)) }

// Literally returns the pattern that matches only text.
func Literally(text string) string { return Escape(text, `\*?[]{}`) }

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
