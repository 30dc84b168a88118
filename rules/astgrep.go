package rules

import (
	"cmp"
	"path/filepath"
	"strings"

	"kelpie/rules/fspath"

	"gopkg.in/yaml.v3"
)

var (
	astGrepShape = shape{"sgconfig", []string{
		"ruleDirs", "utilDirs", "testConfigs", "languageGlobs", "languageInjections", "customLanguages",
	}}
	testConfigShape = shape{"testConfig", []string{"testDir", "snapshotDir"}}
	injectionShape  = shape{"languageInjection", []string{"hostLanguage", "injected", "rule", "constraints", "utils", "transform"}}
)

// SnapshotFolder is where ast-grep keeps a test folder's snapshots.
const SnapshotFolder = "__snapshots__"

func (l *layer) readAstGrep(path string) {
	text, _ := l.file(path)
	l.eachSetting(path, text, astGrepShape, func(r *reader, key string, value *yaml.Node) {
		l.astGrepSetting(r, filepath.Dir(path), ScopeProject, key, value)
	}, func(key Text, of shape) { // ast-grep ignores it, but a slip would cost rules
		if _, distance := nearestName(key.Value, of.keys); distance <= len(key.Value)/4 {
			l.refuse(key, of)
		} else {
			l.ignore(key, of)
		}
	})
}

// astGrepSetting applies a key that sgconfig.yml and config.yml share. Folders
// are relative to home.
func (l *layer) astGrepSetting(r *reader, home string, scope Scope, key string, value *yaml.Node) {
	present := func(node *yaml.Node) string {
		path := r.path(node, home)
		if !fspath.WithinAny(l.taken, path) && !fspath.Exists(path) {
			l.Sources = append(l.Sources, path) // so that an editor sees it appear
			r.fail(node, "the folder %q does not exist; make it, or take it out of %s", node.Value, key)
		}
		return path
	}
	switch key {
	case "ruleDirs":
		for _, path := range each(r, value, present) {
			l.readRules(path, l.origin(scope))
		}
	case "utilDirs":
		for _, path := range each(r, value, present) {
			l.readUtils(path, l.origin(scope))
		}
	case "testConfigs":
		for _, item := range r.list(value) {
			fields := r.fields(item, testConfigShape)
			path := r.path(fields.need("testDir"), home)
			l.Tests = append(l.Tests, TestFolder{path, filepath.Join(path, cmp.Or(r.text(fields.get("snapshotDir")), SnapshotFolder)), l.origin(scope)})
		}
	case "languageGlobs":
		l.Settings.Languages = append(r.languageGlobs(value, l.root), l.Settings.Languages...)
	case "languageInjections":
		if injections := each(r, value, r.injection); r.problem == nil {
			l.Settings.Injections = append(l.Settings.Injections, injections...)
		}
	case "customLanguages":
		for name := range r.entries(value) {
			l.fail(r.place(name), "custom language %q: customLanguages is not supported, as kelpie loads no native code; "+
				"remove it, or give its files a built-in grammar with languageGlobs", name.Value)
		}
	}
}

func (r *reader) languageGlobs(node *yaml.Node, root string) (mapped []LanguageGlobs) {
	for language, value := range r.entries(node) {
		globs := r.globs(value)
		for i, glob := range globs {
			if !strings.Contains(glob.Pattern, "/") { // a bare name holds at any depth
				globs[i].Pattern, globs[i].WithinName = "**/"+glob.Pattern, true
			}
		}
		mapped = append(mapped, LanguageGlobs{r.located(language), RootedGlobs{root, globs}})
	}
	return mapped
}

func (r *reader) injection(node *yaml.Node) Injection {
	fields := r.fields(node, injectionShape)
	return Injection{r.located(fields.need("hostLanguage")), r.query(fields), each(r, fields.need("injected"), r.located)}
}
