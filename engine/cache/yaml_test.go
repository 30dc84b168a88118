package cache

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kelpie/engine/store"
	"kelpie/rules/fspath"
	"kelpie/rules/load"
	"kelpie/rules/packs"
)

func TestRememberedRulesAreTheSameRules(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	examples, _ := filepath.Glob("../../examples/*/.kelpie")
	if len(examples) == 0 {
		t.Fatal("no configurations to load")
	}
	configs := examples
	for _, name := range packs.Names() {
		configs = append(configs, "../../rules/packs/"+name)
	}
	for _, config := range configs {
		want := load.New(config).Load(fspath.Real(config))
		for range 2 {
			got := load.New(config).WithMemory(OpenYAML).Load(fspath.Real(config))
			if diff := cmp.Diff([]any{want.Rules, want.Settings, want.Problems}, []any{got.Rules, got.Settings, got.Problems}); diff != "" {
				t.Errorf("%s:\n%s", config, diff)
			}
		}
	}
	if kept, _ := filepath.Glob(store.RuleFiles.Path("*")); len(kept) < len(examples) {
		t.Errorf("only %d configurations were remembered", len(kept))
	}
}
