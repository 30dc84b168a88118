package byor

import (
	"maps"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/glob"
	"kelpie/rules/layer"
)

var (
	globalShape = decode.Shape{Name: "byor global config", Keys: []string{
		"version", "paths", "ast_grep", "output", "ai", "checks", "command_checks", "init", "profiles",
		"disabled_repos",
	}}
	globalPathsShape = decode.Shape{Name: "byor paths", Keys: []string{"rules", "packages", "commands", "repos"}}
	profileShape     = decode.Shape{Name: "byor profile", Keys: []string{"description", "rules", "checks"}}
	ruleExclusions   = decode.Shape{Name: "byor exclusions", Keys: []string{"excluded_rule_ids", "excluded_tags"}}
	checkExclusions  = decode.Shape{Name: "byor exclusions", Keys: []string{"excluded", "excluded_tags"}}
)

// Global is what byor's global folder says that its repositories need.
type Global struct {
	packages string   // empty if there is no global folder
	disabled []string // folders under which byor's rules are off; kelpie's own stay on
}

// Home is byor's global folder.
func Home() string { return fspath.UserFolder("XDG_CONFIG_HOME", ".config", "byor") }

// ReadGlobal adds byor's global folder to a layer.
func ReadGlobal(into *layer.Layer, home string) Global {
	l := &reader{Layer: into}
	l.Sources = append(l.Sources, home)
	paths := map[string]string{
		"rules": filepath.Join(home, "rules"), "packages": filepath.Join(home, "packages"),
		"commands": filepath.Join(home, "commands"),
	}
	origin := l.origin(rules.ScopeGlobal, "")
	config := filepath.Join(home, "config.yml")
	l.ReadSettings(config, globalShape, l.Ignore, func(r *decode.Reader, key string, value *yaml.Node) {
		switch place := r.Place(value); key {
		case "paths":
			if l.paths(r, value, globalPathsShape, home, paths); paths["repos"] != "" {
				l.Unused(place, "paths.repos", "rules are read where they live, so there is nothing to sync")
			}
		case "ast_grep":
			l.Unused(place, key, "it matches without the ast-grep program")
		case "output":
			l.Unused(place, key, "feedback is always grouped by rule and bounded")
		case "ai":
			l.Unused(place, key, "run `kelpie install --agent NAME`")
		case "init":
			l.Unused(place, key, "`kelpie init` takes flags")
		case "profiles":
			l.profiles(r, value)
		case "disabled_repos":
			l.global.disabled = r.Folders(value)
		default:
			l.setting(r, key, value, origin)
		}
	})
	l.readRules(paths["rules"], paths["commands"], origin)
	l.global.packages, l.Taken = paths["packages"], append(l.Taken, paths["rules"]) // ~/sgconfig.yml lists it too
	l.Withheld = l.global.withholds
	return l.global
}

func (b Global) withholds(rule *rules.Rule, root string) (reason string) {
	if rule.Origin.Format == rules.Byor && fspath.WithinAny(b.disabled, root) {
		return "byor's disabled_repos covers this folder"
	}
	return ""
}

// OnlyPointedAt reports whether the layer's one configuration is the
// ~/sgconfig.yml that byor writes to reach its global rules. That file must not
// make one project of the whole home.
func (b Global) OnlyPointedAt(l *layer.Layer, config string) bool {
	return b.packages != "" && config == filepath.Join(fspath.Real(fspath.ExpandHome("~")), "sgconfig.yml") &&
		len(l.Problems)+len(l.Settings.Languages)+len(l.Settings.Injections) == 0 &&
		!slices.ContainsFunc(l.Loaded, func(rule *rules.Rule) bool { return rule.Origin.Scope == rules.ScopeProject })
}

// profiles offers byor's profiles beside kelpie's, which keep their names.
func (l *reader) profiles(r *decode.Reader, node *yaml.Node) {
	profiles := map[string]rules.Profile{}
	for name, value := range r.Entries(node) {
		fields := l.Loosely(r, value, profileShape)
		ofRules := l.exclusions(r, fields.Get("rules"), ruleExclusions)
		ofChecks := l.exclusions(r, fields.Get("checks"), checkExclusions)
		profiles[name.Value] = rules.Profile{
			Description: r.Text(fields.Get("description")),
			Exclusions: rules.Exclusions{
				IDs: append(ofRules.IDs, ofChecks.IDs...), Tags: append(ofRules.Tags, ofChecks.Tags...),
			},
		}
	}
	maps.Copy(profiles, l.Settings.User.Profiles)
	l.Settings.User.Profiles = profiles
}

func (l *reader) exclusions(r *decode.Reader, node *yaml.Node, of decode.Shape) rules.Exclusions {
	fields := l.Loosely(r, node, of)
	return rules.Exclusions{IDs: r.Texts(fields.Get(of.Keys[0])), Tags: r.Texts(fields.Get("excluded_tags"))}
}

// leaveOutDisabled has a rule ignore the disabled folders below its root.
func (b Global) leaveOutDisabled(rule *rules.Rule) {
	for _, folder := range b.disabled {
		if root := rule.Origin.Root; fspath.Within(root, folder) {
			pattern := glob.Literally(fspath.Relative(root, folder)) + "/**"
			rule.OwnIgnores = append(rule.OwnIgnores, glob.Glob{Pattern: pattern, WithinName: true})
		}
	}
	rule.Ignores = append(rule.Ignores, rule.OwnIgnores...)
}
