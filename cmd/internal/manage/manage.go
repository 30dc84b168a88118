// Package manage changes the rules, packs and settings of a scope.
//
// It rewrites only the part of a file that it was asked to change, so comments
// and layout survive, and it reads the rules again afterwards, so what it
// reports is what is in force and not what was meant.
package manage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"kelpie/engine"
	"kelpie/engine/disk"
	"kelpie/engine/git"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/load"
	"kelpie/rules/peer/byor"
)

// A Workspace is the scopes as seen from one folder. Its project scope is the
// nearest configuration at or above that folder, or else the repository's top.
type Workspace struct{ dir, config string }

// Open returns the workspace of a folder. config is the -c flag, if any.
func Open(dir, config string) *Workspace { return &Workspace{dir, config} }

// Project reads the rules as they are now.
func (w *Workspace) Project() *engine.Project {
	return engine.New(engine.Options{Config: w.config}).Project(w.dir)
}

// ParseScope reads the name of a scope that can be written to.
func ParseScope(name string) (rules.Scope, error) {
	for _, scope := range []rules.Scope{rules.ScopeProject, rules.ScopeLocal, rules.ScopeGlobal} {
		if scope.String() == name {
			return scope, nil
		}
	}
	return 0, rules.Unknown("scope", name, []string{"project", "local", "global"})
}

func folderOf(set *rules.Set, scope rules.Scope) string {
	switch scope {
	case rules.ScopeGlobal:
		return fspath.ConfigHome()
	case rules.ScopeLocal:
		return load.LocalFolder(set)
	}
	return filepath.Join(set.Root, ".kelpie")
}

// Folder returns a scope's folder, ready to be written in: the local one is
// made to ignore itself first.
func (w *Workspace) Folder(scope rules.Scope) (string, error) {
	set := w.Project().Set
	folder := folderOf(set, scope)
	if scope != rules.ScopeGlobal && w.config != "" {
		return "", errors.New("-c is for reading; to change a project's rules, run the command in its folder")
	}
	ignore := filepath.Join(folder, ".gitignore")
	if scope != rules.ScopeLocal || exists(ignore) {
		return folder, nil
	}
	return folder, w.write(ignore, []byte("*\n"))
}

func (w *Workspace) write(path string, text []byte) error {
	if err := w.mayChange(path); err != nil {
		return err
	}
	return w.rootFor(path).Write(path, text)
}

func (w *Workspace) rootFor(path string) disk.Root {
	if fspath.Within(byor.Home(), path) {
		return disk.Anywhere
	}
	set := w.Project().Set
	if main := fspath.WorkTreeAt(set.Repo).Main; fspath.Within(main, path) && !fspath.Within(set.Top, path) {
		return disk.Root(main).For(path)
	}
	return disk.Root(set.Top).For(path)
}

func (w *Workspace) mayChange(path string) error {
	set := w.Project().Set
	local := load.LocalFolder(set)
	if repo := fspath.Repository(filepath.Dir(local)); fspath.Within(local, path) &&
		(git.Index{}).Committed(repo, path)(path) {
		return fmt.Errorf("git tracks %s, so it is not yours alone; untrack it with `git rm --cached`, or delete it",
			path)
	}
	_, err := w.rootFor(path).Resolve(path)
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// All returns every rule that was read: those in force, then the others.
func All(set *rules.Set) []*rules.Rule {
	all := slices.Clone(set.Rules)
	for _, inactive := range slices.Backward(set.Inactive) {
		all = append(all, inactive.Rule)
	}
	return all
}

// WhyInactive is the zero value for a rule that is in force.
func WhyInactive(set *rules.Set, rule *rules.Rule) rules.Inactive {
	if index := slices.IndexFunc(set.Inactive, func(off rules.Inactive) bool { return off.Rule == rule }); index >= 0 {
		return set.Inactive[index]
	}
	return rules.Inactive{}
}

// Find returns the strongest rule with an id, in force or not, in one of the
// scopes or, given none, in any.
func Find(set *rules.Set, id string, scopes ...rules.Scope) (found *rules.Rule, err error) {
	var ids []string
	for _, rule := range All(set) {
		if len(scopes) > 0 && !slices.Contains(scopes, rule.Origin.Scope) {
			continue
		}
		if ids = append(ids, rule.ID); rule.ID == id && (found == nil || rule.Origin.Scope > found.Origin.Scope) {
			found = rule
		}
	}
	// A broken rule is the one that is meant, rather than the one that it would shadow.
	broken := slices.IndexFunc(set.Problems, func(problem rules.Problem) bool { return problem.RuleID == id })
	if broken >= 0 && (found == nil || len(scopes) == 0) {
		return nil, set.Problems[broken]
	} else if found != nil {
		return found, nil
	}
	slices.Sort(ids)
	return nil, rules.Unknown("rule", id, slices.Compact(ids))
}

// An Effect is the ids of the rules that a change switched on and off.
type Effect struct{ On, Off []string }

// Measure makes a change and compares the rules in force before and after it.
func (w *Workspace) Measure(change func() error) (effect Effect, err error) {
	before := w.Project()
	if err := change(); err != nil {
		return effect, err
	}
	after := w.Project()
	missing := func(from, in *engine.Project) (ids []string) {
		for _, rule := range from.Rules {
			if in.Rule(rule.ID) == nil {
				ids = append(ids, rule.ID)
			}
		}
		return ids
	}
	return Effect{On: missing(after, before), Off: missing(before, after)}, nil
}
