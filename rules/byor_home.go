package rules

import (
	"maps"
	"path/filepath"
	"slices"

	"kelpie/rules/fspath"

	"gopkg.in/yaml.v3"
)

var (
	byorHomeShape = shape{"byor global config", []string{
		"version", "paths", "ast_grep", "output", "ai", "checks", "command_checks", "init", "profiles", "disabled_repos",
	}}
	byorHomePathsShape  = shape{"byor paths", []string{"rules", "packages", "commands", "repos"}}
	byorProfileShape    = shape{"byor profile", []string{"description", "rules", "checks"}}
	byorRuleExclusions  = shape{"byor exclusions", []string{"excluded_rule_ids", "excluded_tags"}}
	byorCheckExclusions = shape{"byor exclusions", []string{"excluded", "excluded_tags"}}
)

// byorHome is what byor's global folder says that its repositories need.
type byorHome struct {
	packages string   // empty if there is no global folder
	disabled []string // folders under which byor's rules are off; kelpie's own stay on
}

// ByorHome is byor's global folder.
func ByorHome() string { return fspath.UserFolder("XDG_CONFIG_HOME", ".config", "byor") }

func (l *layer) readByorHome(home string) {
	l.Sources = append(l.Sources, home)
	paths := map[string]string{
		"rules": filepath.Join(home, "rules"), "packages": filepath.Join(home, "packages"), "commands": filepath.Join(home, "commands"),
	}
	origin := l.byorOrigin(ScopeGlobal, "")
	l.looseSettings(filepath.Join(home, "config.yml"), byorHomeShape, func(r *reader, key string, value *yaml.Node) {
		switch place := r.place(value); key {
		case "paths":
			if l.byorPaths(r, value, byorHomePathsShape, home, paths); paths["repos"] != "" {
				l.unused(place, "paths.repos", "rules are read where they live, so there is nothing to sync")
			}
		case "ast_grep":
			l.unused(place, key, "it matches without the ast-grep program")
		case "output":
			l.unused(place, key, "feedback is always grouped by rule and bounded")
		case "ai":
			l.unused(place, key, "run `kelpie install --agent NAME`")
		case "init":
			l.unused(place, key, "`kelpie init` takes flags")
		case "profiles":
			l.byorProfiles(r, value)
		case "disabled_repos":
			l.byor.disabled = r.folders(value)
		default:
			l.byorSetting(r, key, value, origin)
		}
	})
	l.readByorRules(paths["rules"], paths["commands"], origin)
	l.byor.packages, l.taken = paths["packages"], append(l.taken, paths["rules"]) // ~/sgconfig.yml lists it too
}

// onlyPointsAtByor reports whether the set's one configuration is the
// ~/sgconfig.yml that byor writes to reach its global rules. That file must not
// make one project of the whole home.
func (s *Set) onlyPointsAtByor(config string) bool {
	return s.byor.packages != "" && config == filepath.Join(fspath.Real(fspath.ExpandHome("~")), "sgconfig.yml") &&
		len(s.Problems)+len(s.Settings.Languages)+len(s.Settings.Injections) == 0 &&
		!slices.ContainsFunc(s.loaded, func(rule *Rule) bool { return rule.Origin.Scope == ScopeProject })
}

// byorProfiles offers byor's profiles beside kelpie's, which keep their names.
func (l *layer) byorProfiles(r *reader, node *yaml.Node) {
	profiles := map[string]Profile{}
	for name, value := range r.entries(node) {
		fields := l.loosely(r, value, byorProfileShape)
		ofRules := l.byorExclusions(r, fields.get("rules"), byorRuleExclusions)
		ofChecks := l.byorExclusions(r, fields.get("checks"), byorCheckExclusions)
		profiles[name.Value] = Profile{
			r.text(fields.get("description")),
			Exclusions{append(ofRules.IDs, ofChecks.IDs...), append(ofRules.Tags, ofChecks.Tags...)},
		}
	}
	maps.Copy(profiles, l.Settings.User.Profiles)
	l.Settings.User.Profiles = profiles
}

func (l *layer) byorExclusions(r *reader, node *yaml.Node, of shape) Exclusions {
	fields := l.loosely(r, node, of)
	return Exclusions{r.texts(fields.get(of.keys[0])), r.texts(fields.get("excluded_tags"))}
}

// ignores are the disabled folders below root, as globs.
func (b byorHome) ignores(root string) (globs Globs) {
	for _, folder := range b.disabled {
		if fspath.Within(root, folder) {
			globs = append(globs, Glob{Pattern: Literally(fspath.Relative(root, folder)) + "/**", WithinName: true})
		}
	}
	return globs
}
