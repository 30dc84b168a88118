package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"kelpie/engine/disk"
	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/decode"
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
			parts := func(set *rules.Set) []any { return []any{set.Rules, set.Settings, set.Problems} }
			if diff := cmp.Diff(parts(want), parts(got)); diff != "" {
				t.Errorf("%s:\n%s", config, diff)
			}
		}
	}
	if kept, _ := filepath.Glob(store.RuleFiles.Path("*")); len(kept) < len(examples) {
		t.Errorf("only %d configurations were remembered", len(kept))
	}
}

// settle waits until the stamps of files that were just written can be trusted.
func settle(t testing.TB, path string) {
	for range 500 {
		if settledStamp(path, time.Now()) != 0 {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatalf("%s never settles", path)
}

func TestNoChangeToARuleFileIsMissed(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	root := fspath.Real(t.TempDir())
	file := func(i int) string { return filepath.Join(root, ".kelpie", "rules", fmt.Sprintf("r%d.yml", i)) }
	write := func(path, text string) error { return disk.WritePrivate(path, []byte(text)) }
	for i := range 150 { // enough for two cores
		if err := write(file(i), "command: one"); err != nil {
			t.Fatal(err)
		}
	}
	config := filepath.Join(root, ".kelpie", "config.yml")
	for _, step := range []struct {
		name   string
		change func() error
	}{
		{"none", func() error { return write(file(0), "command: one") }},
		{"the same size and time", func() error {
			old, err := os.Stat(file(1))
			if err != nil || runtime.GOOS == "windows" {
				return err
			}
			err = os.WriteFile(file(1), []byte("command: two"), 0)
			return errors.Join(err, os.Chtimes(file(1), time.Time{}, old.ModTime()))
		}},
		{"a rename over another", func() error { return os.Rename(file(1), file(2)) }},
		{"a fault", func() error { return write(file(3), "comand: one") }},
		{"no leave to read", func() error { return os.Chmod(file(4), 0) }},
		{"past the limit", func() error { return write(file(5), "command: one #"+strings.Repeat("x", 1<<20)) }},
		{"a higher limit", func() error { return write(config, "limits: {ruleFile: 2MiB}") }},
		{"the usual limit", func() error { return write(config, "") }},
	} {
		if err := errors.Join(step.change(), write(file(0), "command: one")); err != nil {
			t.Fatal(err)
		}
		want := load.New("").Load(root)
		for round := range 3 {
			if round == 1 {
				settle(t, file(0))
			}
			got := load.New("").WithMemory(OpenYAML).Load(root)
			parts := func(set *rules.Set) []any { return []any{set.Rules, set.Problems, set.Sources, set.Digest} }
			if !reflect.DeepEqual(parts(want), parts(got)) {
				t.Fatalf("after %s:\n%s", step.name, cmp.Diff(parts(want), parts(got)))
			}
		}
	}
	sum, _ := OpenYAML(file(0)).Look(file(0), rules.DefaultLimits.RuleFile)
	if sum != decode.Sum([]byte("command: one")) {
		t.Error("a file that has not changed would be read again")
	}
}

func TestASecretFileIsNotRemembered(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for _, test := range []struct {
		file, text string
		kept       bool
	}{
		{"/p/.kelpie/rules/secrets.yml", "command: one", true},
		{"/p/config/secrets.yml", "token: abc", false},
		{"/p/.kelpie/config.yml", "packs: [{name: a, git: 'https://ann:abc@example.com/a'}]", false},
	} {
		file, text := filepath.FromSlash(test.file), []byte(test.text)
		memory := OpenYAML(file)
		decode.EachDocument(memory, file, text, (*decode.Reader).Util)
		memory.Close()
		if kept := OpenYAML(file).Recall(decode.Sum(text), func([]*yaml.Node) {}); kept != test.kept {
			t.Errorf("%+v: kept is %v", test, kept)
		}
	}
}

// BenchmarkLoad is what every hook pays for the rule files.
func BenchmarkLoad(b *testing.B) {
	for _, count := range []int{20, 200, 2000} {
		b.Run(fmt.Sprint("files=", count), func(b *testing.B) {
			b.Setenv("XDG_CACHE_HOME", b.TempDir())
			b.Setenv("XDG_CONFIG_HOME", b.TempDir())
			root, path := fspath.Real(b.TempDir()), ""
			for i := range count {
				path = filepath.Join(root, ".kelpie", "rules", fmt.Sprintf("r%d.yml", i))
				text := fmt.Appendf(nil, "language: go\nmessage: Use the wrapper.\nrule: {pattern: f%d($$$A)}\n", i)
				if err := disk.WritePrivate(path, text); err != nil {
					b.Fatal(err)
				}
			}
			settle(b, path)
			load.New("").WithMemory(OpenYAML).Load(root)
			for b.Loop() {
				if set := load.New("").WithMemory(OpenYAML).Load(root); len(set.Rules) != count {
					b.Fatalf("%d rules, and %v", len(set.Rules), set.Problems)
				}
			}
		})
	}
}
