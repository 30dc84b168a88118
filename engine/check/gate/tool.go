package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"kelpie/engine/toolcall"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

func (j *judgement) toolHolds(rule *rules.Rule, s *subject) bool {
	tool := rule.Tool
	byPath := tool.Paths != nil || tool.Except != nil || tool.Outside || tool.Inside || rule.Files != nil || rule.Ignores != nil
	if byPath && s.path == "" || !byPath && s.incidental {
		return false
	}
	names := []string{string(j.call.Tool), j.call.Name}
	// Nothing says what an MCP tool does with its path, so it is taken to read what is there.
	if s.path != "" && (j.call.Tool != toolcall.MCP || exists(s.path)) {
		names = append(names, verbs(s.access)...)
	}
	if tool.Names != nil && !slices.ContainsFunc(names, tool.Names.Match) ||
		tool.Command != nil && (s.command == nil || !j.holds(tool.Command, s.command, 0)) ||
		(tool.Outside || tool.Inside) && fspath.Within(j.home.Top, s.path) != tool.Inside {
		return false
	}
	// A link's own name can only make a rule stricter.
	bySpelling := s.spelled != s.path && rule.Action != rules.Allow && !tool.Outside
	return !byPath || j.pathHolds(rule, s.path, s.folder) || bySpelling && j.pathHolds(rule, s.spelled, s.folder)
}

func (j *judgement) pathHolds(rule *rules.Rule, path string, folder bool) bool {
	root := rule.Origin.Root
	covers := func(glob rules.Glob) bool { return j.covers(glob, root, path) }
	reaches := func(glob rules.Glob) bool {
		return covers(glob) || folder && rule.Action != rules.Allow && j.liesBelow(glob, root, path)
	}
	return anyOrNone(rule.Tool.Paths, reaches) && !slices.ContainsFunc(rule.Tool.Except, covers) && rule.Covers(path)
}

// covers reports whether a glob names path or a folder that holds it.
func (j *judgement) covers(glob rules.Glob, root, path string) bool {
	if !isAbsolute(glob.Pattern) {
		if name, anywhere := strings.CutPrefix(glob.Pattern, "**/"); anywhere && lacks(path, name) {
			return false
		}
		glob.Pattern += "/**"
		return glob.Match(fspath.Relative(root, path))
	}
	base, rest := j.anchor(glob.Pattern, root)
	if rest == "" || !fspath.Within(base, path) {
		return fspath.Within(base, path)
	}
	glob.Pattern = rest + "/**"
	return glob.Match(fspath.Relative(base, path))
}

// lacks is a quick test that spares matching most paths against a plain name.
func lacks(path, name string) bool {
	return !strings.ContainsAny(name, `*?[{\`) && !strings.Contains(strings.ToLower(filepath.ToSlash(path)+"/"), strings.ToLower(name))
}

// liesBelow reports whether deleting a folder would take along a file that a
// glob names. A bare name is looked for only directly in a folder of the
// project.
func (j *judgement) liesBelow(glob rules.Glob, root, folder string) bool {
	if pattern, anywhere := strings.CutPrefix(glob.Pattern, "**/"); anywhere {
		inner, begun := strings.CutPrefix(pattern, filepath.Base(folder)+"/")
		return fspath.Within(root, folder) && hasMatch(folder, pattern) || begun && hasMatch(folder, inner)
	}
	base, rest := j.anchor(glob.Pattern, root)
	if fspath.Within(folder, base) {
		return exists(base) && (rest == "" || hasMatch(base, rest))
	}
	_, inner, _ := strings.Cut(rest, "/") // as in packages/*/uv.lock, when one package goes
	glob.Pattern = strings.TrimSuffix(rest, "/"+inner)
	return inner != "" && fspath.Within(base, folder) && glob.Match(fspath.Relative(base, folder)) && hasMatch(folder, inner)
}

// hasMatch reports whether a pattern names anything in a folder.
func hasMatch(folder, pattern string) bool {
	stop := func(string, os.DirEntry) error { return os.ErrExist }
	return doublestar.GlobWalk(os.DirFS(folder), pattern, stop, doublestar.WithNoFollow()) != nil
}

func isAbsolute(pattern string) bool {
	return strings.HasPrefix(pattern, "/") || pattern == "~" || strings.HasPrefix(pattern, "~/") || filepath.IsAbs(pattern)
}

// anchor splits a pattern into the real path that its fixed part leads to, and
// the rest.
func (j *judgement) anchor(pattern, root string) (base, rest string) {
	fixed, rest := doublestar.SplitPattern(pattern + "/*")
	rest = strings.TrimSuffix(strings.TrimSuffix(rest, "*"), "/")
	if fixed = fspath.ExpandHome(fixed); !isAbsolute(pattern) {
		fixed = filepath.Join(root, fixed)
	}
	return j.real(filepath.FromSlash(fixed)), rest
}
