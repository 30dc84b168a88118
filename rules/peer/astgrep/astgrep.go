// Package astgrep reads ast-grep's sgconfig.yml, whose keys kelpie's config.yml shares.
package astgrep

import (
	"cmp"
	"path/filepath"
	"slices"

	"gopkg.in/yaml.v3"

	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/layer"
)

var (
	configShape = decode.Shape{Name: "sgconfig", Keys: []string{
		"ruleDirs", "utilDirs", "testConfigs", "languageGlobs", "languageInjections", "customLanguages",
	}}
	testConfigShape = decode.Shape{Name: "testConfig", Keys: []string{"testDir", "snapshotDir"}}
)

// Read adds an sgconfig.yml to a layer.
func Read(l *layer.Layer, path string) {
	unknown := func(key rules.Text, of decode.Shape) { // ast-grep ignores it, but a slip would cost rules
		if rules.IsSlip(key.Value, of.Keys) {
			l.Refuse(key, of)
		} else {
			l.Ignore(key, of)
		}
	}
	l.ReadSettings(path, configShape, unknown, func(r *decode.Reader, key string, value *yaml.Node) {
		Setting(l, r, filepath.Dir(path), rules.ScopeProject, key, value)
	})
}

// Setting applies a key that sgconfig.yml and config.yml share. Folders
// are relative to home.
func Setting(l *layer.Layer, r *decode.Reader, home string, scope rules.Scope, key string, value *yaml.Node) {
	present := func(node *yaml.Node) string {
		path := r.Path(node, home)
		if !fspath.WithinAny(l.Taken, path) && !fspath.Exists(path) {
			l.Sources = append(l.Sources, path) // so that an editor sees it appear
			r.Fail(node, "the folder %q does not exist; make it, or take it out of %s", node.Value, key)
		}
		return path
	}
	switch key {
	case "ruleDirs":
		for _, path := range decode.Each(r, value, present) {
			l.ReadRules(path, l.Origin(scope))
		}
	case "utilDirs":
		for _, path := range decode.Each(r, value, present) {
			l.ReadUtils(path, l.Origin(scope))
		}
	case "testConfigs":
		for _, item := range r.List(value) {
			fields := r.Fields(item, testConfigShape)
			path := r.Path(fields.Need("testDir"), home)
			snapshots := filepath.Join(path, cmp.Or(r.Text(fields.Get("snapshotDir")), rules.SnapshotFolder))
			l.Tests = append(l.Tests, rules.TestFolder{Path: path, Snapshots: snapshots, Origin: l.Origin(scope)})
		}
	case "languageGlobs":
		mapped := r.LanguageGlobs(value, l.Root)
		l.Configure(scope, func(s *rules.Settings) { s.Languages = slices.Concat(mapped, s.Languages) })
	case "languageInjections":
		if injections := decode.Each(r, value, r.Injection); r.Problem == nil {
			l.Configure(scope, func(s *rules.Settings) { s.Injections = append(s.Injections, injections...) })
		}
	case "customLanguages":
		for name := range r.Entries(value) {
			l.Fail(r.Place(name), "custom language %q: customLanguages is not supported, as kelpie loads no "+
				"native code; remove it, or give its files a built-in grammar with languageGlobs", name.Value)
		}
	}
}
