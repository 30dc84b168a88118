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
	"kelpie/rules/yamltext"
)

var userOnlyKeys = []string{"judge", "agent", "stats", "profiles", "disabled"}

func (l *level) readKelpie(folder string) {
	l.readFolder(folder, rules.ScopeProject, l.Root)
	if l.Shared {
		return
	}
	local := filepath.Join(folder, "local")
	if shared := l.tree.InMain(local); shared != "" && fspath.Exists(shared) &&
		fspath.Real(local) != fspath.Real(shared) {
		l.Borrow(l.tree.Main, shared, func() { l.readFolder(shared, rules.ScopeLocal, l.tree.InMain(l.Root)) })
	}
	if fspath.Exists(local) {
		l.readFolder(local, rules.ScopeLocal, l.Root)
	}
}

// readFolder reads the layout that the project, local and global folders share. The folders that its settings name
// are relative to home.
func (l *level) readFolder(folder string, scope rules.Scope, home string) {
	l.Sources = append(l.Sources, folder)
	config, misnamed := filepath.Join(folder, "config.yml"), filepath.Join(folder, "config.yaml")
	whose, harmless := l.ScopeOf(config, scope), len(l.Problems)
	if fspath.Exists(misnamed) {
		l.Fail(rules.Place{File: misnamed}, "not loaded: settings belong in config.yml; rename it")
	}
	user, badJudge := &l.Settings.User, false
	l.ReadSettings(config, decode.ConfigShape, l.Refuse, func(r *decode.Reader, key string, value *yaml.Node) {
		before := len(l.Problems)
		switch {
		case !slices.Contains(userOnlyKeys, key):
			l.setting(r, home, whose, key, value)
		case scope == rules.ScopeGlobal:
			r.UserSetting(user, key, value)
		default:
			r.Fail(value, "a repository may not set %q; move it to %s", key,
				filepath.Join(fspath.ConfigHome(), "config.yml"))
		}
		if harmless += len(l.Problems) - before; r.Problem != nil {
			harmless++
			badJudge = badJudge || key == "judge" || key == "version" || yamltext.Lookup(value, "judge") != nil
		}
	})
	// What else went wrong is not within any setting, so it may have cost the one that names the judge.
	lost := scope == rules.ScopeGlobal && len(l.Problems) > harmless && !user.Judge.Named()
	if lost || badJudge && whose != rules.ScopeProject {
		if user.Judge.FaultyFile = config; !fspath.Exists(config) {
			user.Judge.FaultyFile = folder
		}
	}
	l.readLayout(folder, l.Origin(scope))
}

// readLayout reads the rules, utils and tests of a scope or a pack.
func (l *level) readLayout(folder string, origin rules.Origin) {
	l.ReadRules(filepath.Join(folder, "rules"), origin)
	l.ReadUtils(filepath.Join(folder, "utils"), origin)
	tests := filepath.Join(folder, "tests")
	snapshots := filepath.Join(tests, rules.SnapshotFolder)
	l.Tests = append(l.Tests, rules.TestFolder{Path: tests, Snapshots: snapshots, Origin: origin})
}

func (l *level) setting(r *decode.Reader, home string, scope rules.Scope, key string, value *yaml.Node) {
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
		if ignores := (rules.Ignores{Rooted: r.Ignores(value, l.Root), Scope: scope}); r.Problem == nil {
			l.Configure(scope, func(s *rules.Settings) { s.Ignores = append(s.Ignores, ignores) })
		}
	case "exclude":
		upTo := rules.ScopeProject
		if scope == rules.ScopeGlobal {
			upTo = rules.ScopePack // a team's rules are not one person's to drop everywhere
		}
		named := r.Exclusions(r.Fields(value, decode.ExclusionShape))
		l.Exclude(scope, layer.Exclusion{Exclusions: named, UpTo: upTo, File: r.File})
	case "raise":
		l.Raise(r.Exclusions(r.Fields(value, decode.ExclusionShape)))
	case "limits":
		l.Limit(scope, r.Place(value), func(limits *rules.Limits) { r.Limits(value, limits) })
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
		astgrep.Setting(l.Layer, r, home, scope, key, value)
	}
}
