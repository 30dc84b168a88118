package cache

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kelpie/rules"
	"kelpie/rules/fspath"
)

func TestRememberedRulesAreTheSameRules(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	examples, _ := filepath.Glob("../../examples/*/.kelpie")
	packs, _ := filepath.Glob("../../rules/packs/*")
	if len(examples) == 0 || len(packs) == 0 {
		t.Fatal("no configurations to load")
	}
	for _, config := range append(examples, packs...) {
		want := rules.NewLoader(config).Load(fspath.Real(config))
		for range 2 {
			got := rules.NewLoader(config).WithMemory(OpenYAML).Load(fspath.Real(config))
			if diff := cmp.Diff([]any{want.Rules, want.Settings, want.Problems}, []any{got.Rules, got.Settings, got.Problems}); diff != "" {
				t.Errorf("%s:\n%s", config, diff)
			}
		}
	}
	if kept, _ := filepath.Glob(filepath.Join(fspath.CacheHome(), "rules", "*")); len(kept) < len(examples) {
		t.Errorf("only %d configurations were remembered", len(kept))
	}
}
