package conversation

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/shell"
	"kelpie/engine/source"
	"kelpie/engine/state"
	"kelpie/engine/toolcall"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

func readOrders(faults *finding.Result) state.Orders {
	orders, err := state.ReadOrders()
	if err != nil {
		faults.Notify(finding.Notice{
			Cause: rules.Unreadable, Place: rules.Place{File: state.OrdersFile()}, Message: err.Error(),
		})
	}
	return orders
}

// repository names the project's repository, the same from each of its worktrees.
func repository(p *engine.Project) string {
	if p.Repo == "" {
		return p.Top
	}
	_, common := fspath.GitFolders(p.Repo)
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common) // so that what is nested in it is paused too
	}
	return common
}

// Pause halts every agent in the project's repository at its next tool call.
func Pause(ctx context.Context, p *engine.Project, reason string) error {
	return state.UpdateOrders(ctx, func(orders state.Orders) { orders.Paused[repository(p)] = reason })
}

// Resume lifts every pause that holds in dir, and reports whether there was one.
func Resume(ctx context.Context, p *engine.Project, dir string) (lifted bool, err error) {
	err = state.UpdateOrders(ctx, func(orders state.Orders) {
		for folder := range orders.Paused {
			if liesIn(p, folder, dir) {
				delete(orders.Paused, folder)
				lifted = true
			}
		}
	})
	return lifted, err
}

func liesIn(p *engine.Project, folder, path string) bool {
	return fspath.Within(folder, path) || fspath.Within(folder, repository(p))
}

func pausedBy(p *engine.Project, orders state.Orders, path string) (reason string, paused bool) {
	for folder, reason := range orders.Paused {
		if liesIn(p, folder, path) {
			return reason, true
		}
	}
	return "", false
}

// pauses reports whether a call is made in a paused repository, or reaches into one.
func (e view) pauses(orders state.Orders, call toolcall.Call) (reason string, paused bool) {
	if len(orders.Paused) == 0 {
		return "", false
	}
	line, dirs := e.Line(call), []string{call.Dir}
	if line != nil {
		for _, command := range line.Commands {
			if command.Dir != "" {
				dirs = append(dirs, e.realDir(command.Dir, call.Dir))
			}
		}
	}
	for _, path := range writtenPaths(call, line) {
		dirs = append(dirs, filepath.Dir(path))
	}
	for _, dir := range slices.Compact(dirs) {
		if reason, paused = pausedBy(e.Project(dir), orders, dir); paused {
			break
		}
	}
	return reason, paused
}

func pauseWords(reason string) string {
	words := "kelpie: the user has paused all agents in this repository. Make no more tool calls: say where your " +
		"work stands, and end your turn."
	if reason != "" {
		words += "\nTheir reason: " + finding.Clip(reason, 1000)
	}
	return words
}

// writtenPaths returns the files that a call is known to write or delete.
func writtenPaths(call toolcall.Call, line *shell.Line) (paths []string) {
	for _, write := range call.Writes {
		if paths = append(paths, write.Path); write.From != "" {
			paths = append(paths, write.From)
		}
	}
	if line != nil {
		for _, file := range line.Files {
			if !file.Guessed {
				paths = append(paths, mayWrite(file)...)
			}
		}
	}
	for i, path := range paths {
		paths[i] = fspath.Real(path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Scope returns the globs that SetScope left.
func Scope(p *engine.Project) ([]string, error) {
	orders, err := state.ReadOrders()
	return orders.Scopes[p.Top], err
}

// SetScope limits work in the project's work tree to some files, folders and
// globs, given from dir. None lifts the limit. It returns them from the top.
func SetScope(ctx context.Context, p *engine.Project, dir string, patterns []string) (globs []string, _ error) {
	for _, pattern := range patterns {
		path := pattern
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, pattern)
		}
		if path = fspath.Real(path); !fspath.Within(p.Top, path) {
			return nil, fmt.Errorf("%q lies outside %s; name paths within it", pattern, p.Top)
		}
		globs = append(globs, cmp.Or(fspath.Relative(p.Top, path), "**"))
	}
	return globs, state.UpdateOrders(ctx, func(orders state.Orders) {
		if orders.Scopes[p.Top] = globs; globs == nil {
			delete(orders.Scopes, p.Top)
		}
	})
}

// A scope is the paths that the present work may touch. One with no globs allows all.
type scope struct {
	top   string
	globs []string
}

func (s scope) excludes(path string) bool {
	name := fspath.Relative(s.top, path)
	return len(s.globs) > 0 && !(fspath.Within(s.top, path) && slices.ContainsFunc(s.globs, func(pattern string) bool {
		// A name such as app/[id] is meant as it is written.
		return name == pattern || strings.HasPrefix(name, pattern+"/") ||
			rules.Glob{Pattern: pattern, Folder: true}.Match(name)
	}))
}

func (s scope) String() string {
	return finding.Clip(finding.OneLine(strings.Join(s.globs, ", ")), 1000)
}

// outOfScope finds the writes that the person must be asked about. A command
// may keep scratch files outside any project.
func (e view) outOfScope(orders state.Orders, call toolcall.Call, line *shell.Line) (hits []check.Hit) {
	if len(orders.Scopes) == 0 {
		return nil
	}
	home := e.Project(call.Dir)
	for _, path := range writtenPaths(call, line) {
		project := e.ProjectOf(path)
		within := scope{project.Top, orders.Scopes[project.Top]}
		if within.globs == nil && (line == nil || project.Repo != "" || project.Configured) {
			within = scope{home.Top, orders.Scopes[home.Top]}
		}
		if within.excludes(path) {
			rule := &rules.Rule{ID: "task-scope", Severity: rules.Warning, Action: rules.Ask}
			hits = append(hits, check.Hit{Subject: "edit " + fspath.Relative(within.top, path),
				Rule: rule, File: source.New(path, nil), Unplaced: true,
				Message: "The user limited this work to " + within.String() + ".",
				Prompt:  "Keep to those paths, or tell the user why this file must change too."})
		}
	}
	return hits
}
