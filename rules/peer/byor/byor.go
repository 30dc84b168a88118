// Package byor reads byor's folders, in a repository and in the user's home.
package byor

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

var (
	configShape = decode.Shape{
		Name: "byor config",
		Keys: []string{"version", "project", "paths", "checks", "command_checks", "gate", "gate_branch", "fail_on"},
	}
	pathsShape = decode.Shape{Name: "byor paths", Keys: []string{
		"sgconfig", "project_rules", "personal_local_rules", "personal_global_rules", "personal_packages_rules",
		"command_rules",
	}}
	localShape   = decode.Shape{Name: "byor local", Keys: []string{"version", "global", "checks", "packages"}}
	packageShape = decode.Shape{Name: "byor package", Keys: []string{"version", "checks", "command_checks"}}
)

type reader struct {
	*layer.Layer
	global Global
}

// Read reads a repository's .byor folder. It runs before sgconfig.yml is
// read, which lists the same rule folders without their scopes.
func Read(into *layer.Layer, global Global, folder string) {
	l := &reader{into, global}
	l.Sources = append(l.Sources, folder)
	paths := map[string]string{
		"project_rules":           filepath.Join(folder, "rules", "project"),
		"personal_local_rules":    filepath.Join(folder, "rules", "personal", "local"),
		"personal_global_rules":   filepath.Join(folder, "rules", "personal", "global"),
		"personal_packages_rules": filepath.Join(folder, "rules", "personal", "packages"),
		"command_rules":           filepath.Join(folder, "commands"),
	}
	project := l.origin(rules.ScopeProject, "")
	config := filepath.Join(folder, "config.yml")
	l.ReadSettings(config, configShape, l.Ignore, func(r *decode.Reader, key string, value *yaml.Node) {
		switch key {
		case "paths":
			l.paths(r, value, pathsShape, l.Root, paths)
		case "project":
			l.Unused(r.Place(value), key, "it is only a label")
		case "gate", "gate_branch":
			l.Unused(r.Place(value), key, "`kelpie init --gate` writes the pre-commit and CI files")
		case "fail_on":
			level := []string{"hint", "error"}[r.Choice(value, key, []string{"all", "error"})]
			l.Unused(r.Place(value), key, "for the same gate run `kelpie check --fail-on "+level+"`")
		default:
			l.setting(r, key, value, project)
		}
	})
	l.readRules(paths["project_rules"], filepath.Join(paths["command_rules"], "project"), project)
	if !l.Shared {
		l.readPersonal(filepath.Join(folder, "local.yml"), paths)
	}
	l.Taken = append(l.Taken, paths["project_rules"], paths["personal_local_rules"],
		paths["personal_global_rules"], paths["personal_packages_rules"], paths["command_rules"])
	if sgconfig := paths["sgconfig"]; sgconfig != "" &&
		!slices.Contains([]string{"sgconfig.yml", "sgconfig.yaml"}, fspath.Relative(l.Root, sgconfig)) {
		astgrep.Read(into, sgconfig)
	}
}

func (l *reader) origin(scope rules.Scope, pack string) rules.Origin {
	return rules.Origin{Scope: scope, Pack: pack, Root: l.Root, Format: rules.Byor}
}

func (l *reader) paths(r *decode.Reader, node *yaml.Node, of decode.Shape, base string, paths map[string]string) {
	fields := l.Loosely(r, node, of)
	for _, key := range of.Keys {
		if value := fields.Get(key); value != nil && r.Text(value) != "" {
			paths[key] = r.Path(value, base)
		}
	}
}

// readPersonal reads one person's choices. Global rules and packages are
// read where they live. The copies that byor syncs into the repository count
// only on a machine that lacks the originals.
func (l *reader) readPersonal(file string, paths map[string]string) {
	commands := filepath.Join(paths["command_rules"], "personal")
	local := l.origin(rules.ScopeLocal, "")
	if !fspath.Within(l.Top, paths["personal_local_rules"]) ||
		!fspath.Within(l.Top, commands) { // the repository chose those folders
		local.Scope = rules.ScopeProject
	}
	l.readRules(paths["personal_local_rules"], filepath.Join(commands, "local"), local)
	if l.global.packages == "" {
		// Anyone may have committed these, so they do not pass for the user's own.
		l.readRules(paths["personal_global_rules"], filepath.Join(commands, "global"),
			l.origin(rules.ScopePack, "global"))
	}
	scope := l.ScopeOf(file, rules.ScopeLocal)
	l.ReadSettings(file, localShape, l.Ignore, func(r *decode.Reader, key string, value *yaml.Node) {
		switch key {
		case "version":
			r.PeerVersion(value)
		case "global":
			named := l.exclusions(r, value, ruleExclusions)
			l.Exclude(scope, layer.Exclusion{Exclusions: named, UpTo: rules.ScopePack, File: file, Only: isRule})
		case "checks":
			named := l.exclusions(r, value, checkExclusions)
			l.Exclude(scope, layer.Exclusion{Exclusions: named, UpTo: rules.ScopeProject, File: file, Only: isCheck})
		case "packages":
			for _, name := range slices.Backward(r.List(value)) { // in byor the first to hold a name keeps it
				l.readPackage(r.Located(name), paths["personal_packages_rules"], filepath.Join(commands, "packages"))
			}
		}
	})
}

func (l *reader) readPackage(name rules.Text, ruleCopies, commandCopies string) {
	origin, folder := l.origin(rules.ScopePack, name.Value), filepath.Join(l.global.packages, name.Value)
	ruleCopies, commandCopies = filepath.Join(ruleCopies, name.Value), filepath.Join(commandCopies, name.Value)
	switch {
	case !rules.IsPlainName(name.Value):
		l.Fail(name.Place, "%q cannot name a package; use the bare name of its folder", name.Value)
	case l.global.packages != "" && fspath.IsFolder(folder):
		checks := filepath.Join(folder, "checks.yml")
		if l.FirstReading(checks, origin) {
			l.ReadSettings(checks, packageShape, l.Ignore, func(r *decode.Reader, key string, value *yaml.Node) {
				l.setting(r, key, value, origin)
			})
		}
		l.readRules(folder, filepath.Join(folder, "commands"), origin)
	case fspath.Exists(ruleCopies) || fspath.Exists(commandCopies):
		l.Remark(name.Place,
			"package %q is read from byor's copy, which leaves out its checks, as the original is not on this machine",
			name.Value)
		l.readRules(ruleCopies, commandCopies, origin)
	default:
		l.Fail(name.Place, "package %q is not in byor's packages folder; put it there, or take it out of the list",
			name.Value)
	}
}
