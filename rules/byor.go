package rules

import (
	"path/filepath"
	"slices"

	"kelpie/rules/fspath"

	"gopkg.in/yaml.v3"
)

var (
	byorShape      = shape{"byor config", []string{"version", "project", "paths", "checks", "command_checks", "gate", "gate_branch", "fail_on"}}
	byorPathsShape = shape{"byor paths", []string{
		"sgconfig", "project_rules", "personal_local_rules", "personal_global_rules", "personal_packages_rules", "command_rules",
	}}
	byorLocalShape   = shape{"byor local", []string{"version", "global", "checks", "packages"}}
	byorPackageShape = shape{"byor package", []string{"version", "checks", "command_checks"}}
)

// readByor reads a repository's .byor folder. It runs before sgconfig.yml is
// read, which lists the same rule folders without their scopes.
func (l *layer) readByor(folder string) {
	l.Sources = append(l.Sources, folder)
	paths := map[string]string{
		"project_rules":           filepath.Join(folder, "rules", "project"),
		"personal_local_rules":    filepath.Join(folder, "rules", "personal", "local"),
		"personal_global_rules":   filepath.Join(folder, "rules", "personal", "global"),
		"personal_packages_rules": filepath.Join(folder, "rules", "personal", "packages"),
		"command_rules":           filepath.Join(folder, "commands"),
	}
	project := l.byorOrigin(ScopeProject, "")
	l.looseSettings(filepath.Join(folder, "config.yml"), byorShape, func(r *reader, key string, value *yaml.Node) {
		switch key {
		case "paths":
			l.byorPaths(r, value, byorPathsShape, l.root, paths)
		case "project":
			l.unused(r.place(value), key, "it is only a label")
		case "gate", "gate_branch":
			l.unused(r.place(value), key, "`kelpie init --gate` writes the pre-commit and CI files")
		case "fail_on":
			level := []string{"hint", "error"}[r.choice(value, key, []string{"all", "error"})]
			l.unused(r.place(value), key, "for the same gate run `kelpie check --fail-on "+level+"`")
		default:
			l.byorSetting(r, key, value, project)
		}
	})
	l.readByorRules(paths["project_rules"], filepath.Join(paths["command_rules"], "project"), project)
	if !l.shared {
		l.readByorPersonal(filepath.Join(folder, "local.yml"), paths)
	}
	l.taken = append(l.taken, paths["project_rules"], paths["personal_local_rules"],
		paths["personal_global_rules"], paths["personal_packages_rules"], paths["command_rules"])
	if sgconfig := paths["sgconfig"]; sgconfig != "" && !slices.Contains([]string{"sgconfig.yml", "sgconfig.yaml"}, fspath.Relative(l.root, sgconfig)) {
		l.readAstGrep(sgconfig)
	}
}

func (l *layer) byorOrigin(scope Scope, pack string) Origin {
	return Origin{Scope: scope, Pack: pack, Root: l.root, Format: Byor}
}

func (l *layer) byorPaths(r *reader, node *yaml.Node, of shape, base string, paths map[string]string) {
	fields := l.loosely(r, node, of)
	for _, key := range of.keys {
		if value := fields.get(key); value != nil && r.text(value) != "" {
			paths[key] = r.path(value, base)
		}
	}
}

// readByorPersonal reads one person's choices. Global rules and packages are
// read where they live. The copies that byor syncs into the repository count
// only on a machine that lacks the originals.
func (l *layer) readByorPersonal(file string, paths map[string]string) {
	commands := filepath.Join(paths["command_rules"], "personal")
	local := l.byorOrigin(ScopeLocal, "")
	if !fspath.Within(l.Top, paths["personal_local_rules"]) || !fspath.Within(l.Top, commands) { // the repository chose those folders
		local.Scope = ScopeProject
	}
	l.readByorRules(paths["personal_local_rules"], filepath.Join(commands, "local"), local)
	if l.byor.packages == "" {
		// Anyone may have committed these, so they do not pass for the user's own.
		l.readByorRules(paths["personal_global_rules"], filepath.Join(commands, "global"), l.byorOrigin(ScopePack, "global"))
	}
	team := l.scopeOf(file, ScopeLocal) == ScopeProject
	l.looseSettings(file, byorLocalShape, func(r *reader, key string, value *yaml.Node) {
		switch key {
		case "version":
			r.peerVersion(value)
		case "global":
			l.exclusions = append(l.exclusions, exclusion{l.byorExclusions(r, value, byorRuleExclusions), ScopePack, file, isByorRule, team})
		case "checks":
			l.exclusions = append(l.exclusions, exclusion{l.byorExclusions(r, value, byorCheckExclusions), ScopeProject, file, isByorCheck, team})
		case "packages":
			for _, name := range slices.Backward(r.list(value)) { // in byor the first to hold a name keeps it
				l.readByorPackage(r.located(name), paths["personal_packages_rules"], filepath.Join(commands, "packages"))
			}
		}
	})
}

func (l *layer) readByorPackage(name Text, ruleCopies, commandCopies string) {
	origin, folder := l.byorOrigin(ScopePack, name.Value), filepath.Join(l.byor.packages, name.Value)
	ruleCopies, commandCopies = filepath.Join(ruleCopies, name.Value), filepath.Join(commandCopies, name.Value)
	switch {
	case !isPlainName(name.Value):
		l.fail(name.Place, "%q cannot name a package; use the bare name of its folder", name.Value)
	case l.byor.packages != "" && fspath.IsFolder(folder):
		checks := filepath.Join(folder, "checks.yml")
		if !l.read[checks] {
			l.read[checks] = true
			l.looseSettings(checks, byorPackageShape, func(r *reader, key string, value *yaml.Node) { l.byorSetting(r, key, value, origin) })
		}
		l.readByorRules(folder, filepath.Join(folder, "commands"), origin)
	case fspath.Exists(ruleCopies) || fspath.Exists(commandCopies):
		l.remark(name.Place, "package %q is read from byor's copy, which leaves out its checks, as the original is not on this machine", name.Value)
		l.readByorRules(ruleCopies, commandCopies, origin)
	default:
		l.fail(name.Place, "package %q is not in byor's packages folder; put it there, or take it out of the list", name.Value)
	}
}
