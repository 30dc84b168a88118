package conversation

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/shell"
	"kelpie/engine/state"
	"kelpie/engine/toolcall"
	"kelpie/engine/track"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

const (
	// maxNamed bounds the files that are read before a command. git finds the rest.
	maxNamed     = 64
	maxRevisions = 8
)

func (e view) tracker(store state.Conversation) *track.Tracker {
	return &track.Tracker{
		State:  store,
		Limit:  func(path string) int { return e.ProjectOf(path).Settings.Limits.SourceFile },
		Wanted: func(path string) bool { return e.ProjectOf(path).Follows(path) },
		Secret: e.IsSecret,

		Attributed: func(path string) bool { return attributes(e.ProjectOf(path)) },
		GitTimeout: func(root string) time.Duration {
			return max(e.Project(root).Settings.Limits.ScriptTimeout, rules.DefaultLimits.ScriptTimeout)
		},
	}
}

// watches reports whether any rule depends on what happens to files.
func watches(p *engine.Project) bool {
	const onFiles = check.Text | check.Diff | check.Paths | check.Authors
	return p.Has(func(needs check.Needs) bool { return needs.Reads.Any(onFiles) })
}

// attributes reports whether any rule asks whose a change is, as it may of any file.
func attributes(p *engine.Project) bool {
	return p.Has(func(needs check.Needs) bool { return needs.Reads.Any(check.Authors) })
}

func (e view) watchesFile(path string) bool {
	project := e.ProjectOf(path)
	return watches(project) && !project.Exempts(path) || attributes(project) ||
		e.IsSettings(path) && !project.Disabled(path)
}

// watchedWrites returns the writes that matter to a rule, with links followed.
func (e view) watchedWrites(call toolcall.Call) (writes []toolcall.Write) {
	for _, write := range call.Writes {
		if write.Path = e.realPath(write.Path); write.From != "" {
			write.From = e.realPath(write.From)
		}
		if e.watchesFile(write.Path) {
			writes = append(writes, write)
		}
	}
	return writes
}

// trackable describes a call to the tracker, unless it can write nothing that
// matters. line is nil for a call that is no shell line.
func (e view) trackable(call toolcall.Call, line *shell.Line) (tracked track.Call, ok bool) {
	tracked.Key = callKey(call)
	for _, write := range e.watchedWrites(call) {
		if tracked.Named = append(tracked.Named, write.Path); write.From != "" {
			tracked.Named = append(tracked.Named, write.From)
		}
	}
	switch {
	case line != nil && !line.ReadOnly() && !onlyPatches(call, line):
		e.describeLine(&tracked, line, call.Dir)
	case call.Tool == toolcall.MCP: // nothing says what such a tool writes
		tracked.Dir = call.Dir
		e.addTree(&tracked, call.Dir)
	}
	return tracked, len(tracked.Named)+len(tracked.Trees) > 0
}

// callKey links the hooks before and after a call, for agents that give no id too.
func callKey(call toolcall.Call) string {
	if call.ID != "" {
		return call.ID
	}
	parts := []string{call.Name, call.Command}
	for _, write := range call.Writes {
		parts = append(parts, write.Path)
	}
	return state.Digest(parts...)
}

// onlyPatches picks out a line that Codex turns into an edit, whose end it reports instead.
func onlyPatches(call toolcall.Call, line *shell.Line) bool {
	return len(call.Writes) > 0 && !slices.ContainsFunc(line.Commands, func(command *shell.Command) bool {
		return command.Effect != shell.ReadsOnly && !strings.HasPrefix(command.Names[0], "apply")
	})
}

func (e view) describeLine(tracked *track.Call, line *shell.Line, dir string) {
	tracked.Dir = dir
	tracked.Imports, tracked.OnlyImports = line.Imports(), !line.Writes()
	if line.Unread != nil {
		e.addTree(tracked, dir)
	}
	seen := map[string]bool{"": true}
	for _, command := range line.Commands {
		if command.Effect != shell.ReadsOnly && !seen[command.Dir] {
			seen[command.Dir] = true
			e.addTree(tracked, e.realDir(command.Dir, dir))
		}
		if command.Effect == shell.Imports {
			for _, word := range command.Words[1:] {
				if text := strings.TrimPrefix(word.Text, "--source="); !strings.HasPrefix(text, "-") &&
					len(tracked.Revisions) < maxRevisions {
					tracked.Revisions = append(tracked.Revisions, text)
				}
			}
		}
	}
	for _, file := range line.Files {
		for _, path := range mayWrite(file) {
			if len(tracked.Named) >= maxNamed {
				return
			}
			path = fspath.Real(path)
			repo := e.ProjectOf(path).Repo
			if !e.watchesFile(path) || slices.Contains(tracked.Named, path) ||
				file.Guessed && repo != "" && !slices.Contains(tracked.Trees, repo) {
				continue
			}
			tracked.Named = append(tracked.Named, path)
			e.addTree(tracked, filepath.Dir(path))
		}
	}
}

// realPath is fspath.Real, once for each path, since a hook asks again and again.
func (e view) realPath(path string) string {
	known, ok := e.resolved[path]
	if !ok {
		known = fspath.Real(path)
		e.resolved[path] = known
	}
	return known
}

// realDir follows the links of a command's folder. Those of known are followed already.
func (e view) realDir(dir, known string) string {
	if dir == known {
		return dir
	}
	return e.realPath(dir)
}

// mayWrite returns the paths that a file of a shell line stands for, if it may be written.
func mayWrite(file shell.File) []string {
	switch {
	case file.Guessed && (file.Command == nil || file.Command.Effect != shell.MayWrite):
		return nil
	case !file.Guessed && (file.Access == shell.Read || file.Access == shell.MakeFolder):
		return nil
	case file.Glob:
		matches, _ := filepath.Glob(file.Path) // the shell takes a malformed pattern for a name
		return matches
	case file.Guessed:
		if info, err := os.Stat(file.Path); err != nil || info.IsDir() {
			return nil
		}
	}
	return []string{file.Path}
}

func (e view) addTree(tracked *track.Call, dir string) {
	if project := e.Project(dir); project.Repo != "" && watches(project) && !project.Disabled(dir) &&
		!slices.Contains(tracked.Trees, project.Repo) {
		tracked.Trees = append(tracked.Trees, project.Repo)
	}
}
