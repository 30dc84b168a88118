package load

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/hometest"
	"kelpie/rules/peer/byor"
)

// FuzzConfigurations gives one text to the reader of every format.
func FuzzConfigurations(f *testing.F) {
	for _, seed := range []string{
		"packs: [a, {name: b, git: c, ref: d}]\nexclude: {ids: a}\nlimits: {ruleFile: 1KiB}\n" +
			"profiles: {a: {tags: b}}\ndisabled: [~]",
		"version: 1\npaths: {project_rules: a}\n" +
			"checks: [{name: a, run: b 'c d', extensions: [e], gate: false}]\ncommand_checks: [{name: a, run: b}]",
		"global: {excluded_tags: [a]}\nchecks: {excluded: [a]}\npackages: [a]\n" +
			"profiles: {a: {rules: {excluded_rule_ids: [b]}}}",
		"extends: [.bully.yml, a]\nskip: [a]\nrules:\n  a:\n    scope: *.py\n  b: {engine: ast, pattern: c}\n" +
			"  c: {script: d, capabilities: {network: false}}",
		"rules:\n  a: {engine: session, when: {changed_any: [a]}, require: {changed_any: b}}\n" +
			"  b: {engine: semantic, description: c, context: {lines: 1}}",
		"rules:\n  - {id: a, match: {tool: [Bash], command: [b], pathOutsideProject: true}, action: ask}\n" +
			"earned: [a, {description: b}]\nroles: {agent: a}",
		"packs: {b: {git: c, commit: 0123456789012345678901234567890123456789}}",
	} {
		f.Add(seed)
	}
	home, repo := hometest.New(f), fspath.Real(f.TempDir())
	files := []string{
		filepath.Join(fspath.ConfigHome(), "config.yml"), filepath.Join(byor.Home(), "config.yml"),
		filepath.Join(home, ".bully-ignore"),
	}
	for _, name := range []string{
		".git/HEAD", ".git/objects", ".git/refs",
		".kelpie/config.yml", ".kelpie/packs.lock", ".byor/config.yml", ".byor/local.yml", ".bully.yml",
		"abide.yaml",
	} {
		files = append(files, filepath.Join(repo, name))
	}
	for _, file := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, nil, 0o644)); err != nil {
			f.Fatal(err)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsAny(text, `/\`) || strings.Contains(text, "..") {
			t.Skip("the text could name a folder outside the test's own")
		}
		loader := New("")
		loader.options.Unsaved = map[string][]byte{}
		for _, file := range files {
			loader.options.Unsaved[file] = []byte(text)
		}
		set, ids := loader.Load(repo), map[string]bool{}
		for _, problem := range append(set.Problems, set.Remarks...) {
			if problem.Place.File == "" || problem.Message == "" {
				t.Errorf("a problem without a place or words: %#v", problem)
			}
		}
		for _, rule := range set.Rules {
			if rule.ID == "" || ids[rule.ID] || rule.Origin.Line == 0 ||
				rule.Kind() == rules.KindStructural && rule.Structural == nil {
				t.Errorf("an incomplete or repeated rule: %#v", rule)
			}
			ids[rule.ID] = true
		}
	})
}

func TestBullysDiamondsOfExtendsAreReadOnce(t *testing.T) {
	dir := fspath.Real(t.TempDir())
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	name := ".bully.yml"
	for range 60 { // 2^60 ways down
		write(name, "extends: [x"+name+", x"+name+"]")
		name = "x" + name
	}
	write(name, "rules: {deep: {script: a}}")
	if set := New("").Shared().Load(dir); len(set.Rules) != 1 || set.Problems != nil {
		t.Errorf("got %v and %v", set.Rules, set.Problems)
	}
}
