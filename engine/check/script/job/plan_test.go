//go:build unix

package job

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kelpie/engine/store"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

func TestWhereANamedLinterRuns(t *testing.T) {
	dir := project(t, map[string]string{
		"package.json":                 `{"workspaces": ["apps/*", "!apps/old"]}`,
		"node_modules/.bin/tsc":        "",
		"tsconfig.json":                "{}",
		"apps/a/package.json":          "",
		"apps/a/tsconfig.json":         `{"references": [{"path": "../b"},]} // built`,
		"apps/a/a.ts":                  "",
		"apps/b/package.json":          "",
		"apps/b/tsconfig.json":         "{}",
		"apps/b/node_modules/.bin/tsc": "",
		"apps/b/b.ts":                  "",
		"apps/old/package.json":        "",
		"apps/old/tsconfig.json":       "{}",
		"apps/old/old.ts":              "",
		"py/pyproject.toml":            "\ufeff[tool.mypy]\r\n\r\nfiles = ['src']\r\n",
		"py/venv/bin/mypy":             "",
		"py/src/a.py":                  "",
		"go.mod":                       "",
		"go.work":                      "use (\n\t. // the top\n)\n",
		"a/a.go":                       "",
		"a/b/b.go":                     "",
		"c/c.go":                       "",
		"a/testdata/go.mod":            "",
		"a/testdata/x.go":              "",
		"tools/go.mod":                 "",
		"tools/t.go":                   "",
		"rs/Cargo.toml":                "[workspace]",
		"rs/Cargo.lock":                "",
		"rs/one/Cargo.toml":            "",
		"rs/one/lib.rs":                "",
		".gitignore":                   "node_modules\n",
	})
	for _, test := range []struct {
		linter, files string
		widens        bool
		want          []string // the home, the program, the last argument and the variables of each job
	}{
		{"tsc", "apps/b/b.ts", false, []string{"apps/b: apps/b/node_modules/.bin/tsc {cache}/tsbuildinfo"}},
		{"tsc", "apps/old/old.ts", false, []string{": node_modules/.bin/tsc {cache}/tsbuildinfo"}},
		{"tsc", "apps/b/b.ts", true, []string{
			": node_modules/.bin/tsc {cache}/tsbuildinfo", "apps/a: node_modules/.bin/tsc false",
		}},
		{"mypy", "py/src/a.py", false, []string{"py: py/venv/bin/mypy --show-column-numbers VIRTUAL_ENV=py/venv"}},
		{"go-vet", "a/a.go a/b/b.go c/c.go", false, []string{": go vet ./a/... ./c/..."}},
		{"go-vet", "a/testdata/x.go", true, nil},
		{"go-vet", "c/c.go", true, []string{": go vet ./...", "tools: go vet ./... GOWORK=off"}},
		{"clippy", "rs/one/lib.rs", false, []string{"rs: cargo --locked"}},
		{"eslint", "apps/b/b.ts", false, nil},
	} {
		var others func(string) bool
		if test.widens {
			others = func(string) bool { return true }
		}
		var got []string
		for _, j := range jobIn(dir, &rules.Script{Linter: test.linter}, strings.Fields(test.files)...).Plan(others) {
			words := slices.Concat([]string{fspath.Relative(dir, j.Dir) + ":"}, j.Script.Words,
				j.call.Args[len(j.call.Args)-1:], j.arguments(j.Files, j.pass(j.Script.Pass)), j.Env)
			got = append(got, strings.ReplaceAll(strings.Join(words, " "), dir+"/", ""))
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s on %s:\n%s", test.linter, test.files, diff)
		}
	}
}

func TestACommandIsKeptFromWriting(t *testing.T) {
	dir := project(t, nil)
	for line, want := range map[string]string{
		"uv run --no-sync ruff check -q":     "uv run --no-sync ruff check --no-fix --no-fix-only -q",
		"ruff check a; ruff check":           "ruff check --no-fix --no-fix-only a; ruff check --no-fix --no-fix-only",
		"golangci-lint run --timeout 1m":     "golangci-lint run --fix=false --timeout 1m",
		"ruff check --fix":                   "",
		"ruff format --check":                "",
		"echo ruff check":                    "",
		"tsc --noEmit --tsBuildInfoFile=own": "",
	} {
		if want == "" {
			want = line
		}
		if got := jobIn(dir, &rules.Script{Line: line}).Plan(nil)[0].Script.Line; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatACopyHolds(t *testing.T) {
	const key = "-----BEGIN OPENSSH PRIVATE KEY-----\nmade0up0made0up0made0up0\n"
	dir := project(t, map[string]string{
		"a":                        "new\n",
		"added":                    "",
		"gen/out":                  "fresh\n",
		"node_modules/dep":         "dep\n",
		"lib/index":                "new\n",
		".env":                     "A=1",
		"deploy":                   key,
		"notes":                    "",
		".gitignore":               "node_modules\nnotes\n",
		"node_modules/@shop/other": "",
	})
	if err := os.Symlink("../../lib", filepath.Join(dir, "node_modules/@shop/lib")); err != nil {
		t.Fatal(err)
	}
	line := `cat "$1" >gen/out; echo "$PWD/$1:1:" $(cat gen/out node_modules/dep ` +
		`node_modules/@shop/lib/index; ls -A); exit 1`
	outcome, err := jobIn(dir, &rules.Script{Line: line}, "a").checkOn(t, map[string][]byte{
		filepath.Join(dir, "a"):         []byte("old\n"),
		filepath.Join(dir, "added"):     nil,
		filepath.Join(dir, "lib/index"): []byte("older\n"),
	})
	want := "old dep older .gitignore a gen lib node_modules"
	if err != nil || !slices.Equal(messages(outcome), []string{want}) ||
		outcome.Reports[0].Path != filepath.Join(dir, "a") {
		t.Errorf("got %v, %v", outcome, err)
	}
	for name, want := range map[string]string{"a": "new\n", "gen/out": "fresh\n", "node_modules/dep": "dep\n"} {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s now holds %q", name, got)
		}
	}
	if left, _ := os.ReadDir(store.Copies.Path()); len(left) > 0 || !outcome.Partial {
		t.Errorf("%v is left, or the copy is taken for whole", left)
	}
}
