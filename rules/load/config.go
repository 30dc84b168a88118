package load

import (
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/layer"
	"kelpie/rules/peer/astgrep"
)

var userOnlyKeys = []string{"judge", "agent", "stats", "profiles", "disabled"}

func (l *level) readKelpie(folder string) {
	l.readFolder(folder, rules.ScopeProject)
	if local := filepath.Join(folder, "local"); !l.Shared && fspath.Exists(local) {
		l.Reclaim(local)
		l.readFolder(local, rules.ScopeLocal)
	}
}

// readFolder reads the layout that the project, local and global folders share.
func (l *level) readFolder(folder string, scope rules.Scope) {
	l.Sources = append(l.Sources, folder)
	if misnamed := filepath.Join(folder, "config.yaml"); fspath.Exists(misnamed) {
		l.Fail(rules.Place{File: misnamed}, "not loaded: settings belong in config.yml; rename it")
	}
	config := filepath.Join(folder, "config.yml")
	whose := l.ScopeOf(config, scope)
	l.ReadSettings(config, decode.ConfigShape, func(r *decode.Reader, key string, value *yaml.Node) {
		switch {
		case !slices.Contains(userOnlyKeys, key):
			l.setting(r, folder, whose, key, value)
		case scope == rules.ScopeGlobal:
			r.UserSetting(&l.Settings.User, key, value)
		default:
			r.Fail(value, "a repository may not set %q; move it to %s", key,
				filepath.Join(fspath.ConfigHome(), "config.yml"))
		}
	})
	l.readLayout(folder, l.Origin(scope))
}

// readLayout reads the rules, utils and tests of a scope or a pack.
func (l *level) readLayout(folder string, origin rules.Origin) {
	l.ReadRules(filepath.Join(folder, "rules"), origin)
	l.ReadUtils(filepath.Join(folder, "utils"), origin)
	tests := filepath.Join(folder, "tests")
	l.Tests = append(l.Tests,
		rules.TestFolder{Path: tests, Snapshots: filepath.Join(tests, rules.SnapshotFolder), Origin: origin})
}

func (l *level) setting(r *decode.Reader, folder string, scope rules.Scope, key string, value *yaml.Node) {
	switch key {
	case "version":
		r.Version(value)
	case "inherit":
		if inherit := r.Flag(value); r.Problem == nil {
			l.standalone = !inherit
		}
	case "packs":
		l.readPacks(r, value, scope)
	case "ignores":
		if globs := r.Ignores(value, l.Root); r.Problem == nil {
			l.Settings.Ignores = append(l.Settings.Ignores, globs)
		}
	case "exclude":
		upTo := rules.ScopeProject
		if scope == rules.ScopeGlobal {
			upTo = rules.ScopePack // a team's rules are not one person's to drop everywhere
		}
		excluded := layer.Exclusion{
			Exclusions: r.Exclusions(r.Fields(value, decode.ExclusionShape)),
			UpTo:       upTo,
			File:       r.File,
			Team:       scope == rules.ScopeProject,
		}
		l.Exclusions = append(l.Exclusions, excluded)
	case "limits":
		if r.Limits(value, &l.Settings.Limits); scope != rules.ScopeProject {
			r.Limits(value, &l.OwnLimits)
		}
		l.KeepLimits(r.Place(value))
	case "guard":
		if on := r.Flag(value); r.Problem == nil {
			l.Settings.Guard = on
		}
		if scope == rules.ScopeGlobal {
			l.Settings.User.Guard = l.Settings.Guard
		}
	case "conventions":
		l.Settings.Conventions = append(l.Settings.Conventions, r.Texts(value)...)
	case "roles":
		l.Settings.Roles = r.Roles(value)
	default:
		home := l.Root
		if scope == rules.ScopeGlobal {
			home = folder
		}
		astgrep.Setting(l.Layer, r, home, scope, key, value)
	}
}
