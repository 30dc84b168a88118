package gate

import (
	"context"
	"slices"
	"time"

	"kelpie/engine/git"
	"kelpie/engine/toolcall"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

func (j *judgement) toolHolds(rule *rules.Rule, s *subject) bool {
	tool := rule.Tool
	byPath := tool.Paths != nil || tool.Except != nil || tool.Outside || tool.Inside ||
		tool.Ignored || tool.Unignored || rule.Files != nil || rule.Ignores != nil
	if byPath && s.path == "" || !byPath && s.incidental {
		return false
	}
	names := []string{string(j.call.Tool), j.call.Name}
	// Nothing says what an MCP tool does with its path, so it is taken to read what is there.
	if s.path != "" && (j.call.Tool != toolcall.MCP || fspath.Exists(s.path)) {
		names = append(names, verbs(s.access)...)
	}
	if tool.Names != nil && !slices.ContainsFunc(names, tool.Names.Match) ||
		tool.Command != nil && (s.command == nil || !j.Holds(tool.Command, s.command)) ||
		(tool.Outside || tool.Inside) && fspath.Within(j.home.Top, s.path) != tool.Inside {
		return false
	}
	// A link's own name can only make a rule stricter.
	bySpelling := s.spelled != s.path && rule.Action != rules.Allow && !tool.Outside
	if byPath && !j.pathHolds(rule, s.path, s.folder) && (!bySpelling || !j.pathHolds(rule, s.spelled, s.folder)) {
		return false
	}
	return !tool.Ignored && !tool.Unignored || j.isIgnored(s.path) == tool.Ignored
}

// isIgnored costs a run of git, so it is asked last, and of the first few paths only.
func (j *judgement) isIgnored(path string) bool {
	const maxAsked = 32
	ignored, known := j.ignored[path]
	if repo := fspath.Repository(path); !known && repo != "" && !j.Imaginary && len(j.ignored) < maxAsked {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		found, _ := git.Open(repo).Ignored(ctx, []string{path})
		ignored = found != nil
		j.ignored[path] = ignored
	}
	return ignored
}

func (j *judgement) pathHolds(rule *rules.Rule, path string, folder bool) bool {
	root := rule.Origin.Root
	covers := func(glob rules.Glob) bool { return glob.Covers(root, path, j.real) }
	reaches := func(glob rules.Glob) bool {
		return covers(glob) || folder && rule.Action != rules.Allow && glob.LiesBelow(root, path, j.real)
	}
	return (rule.Tool.Paths == nil || slices.ContainsFunc(rule.Tool.Paths, reaches)) &&
		!slices.ContainsFunc(rule.Tool.Except, covers) && rule.Covers(path)
}
