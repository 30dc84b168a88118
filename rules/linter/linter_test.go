package linter

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryLinterIsWellFormed(t *testing.T) {
	for _, name := range Names() {
		l := Named(name)
		if l.Program == "" || l.Canary == "" || l.Settings == nil || (l.Files == nil) == (l.Language == "") ||
			l.Replaces != "" && Named(l.Replaces) == nil {
			t.Errorf("%s lacks its program, canary, settings or files, or replaces no linter", name)
		}
		markers, calls := slices.Concat(append(l.Homes, l.Settings, l.Hints)...), []Call{l.Call}
		for _, variant := range l.Variants {
			markers, calls = append(markers, variant.When...), append(calls, variant.Call)
		}
		for _, guard := range l.Guards {
			markers = append(markers, guard.When...)
		}
		for _, call := range calls {
			if way := call.OtherText; way != nil && way.Stdin != nil && way.Most == 0 {
				t.Errorf("%s takes any number of files, one by one", name)
			}
			if !slices.Contains([]Unit{File, Package, Project}, call.Unit) ||
				(call.Unit == Package) != (call.Folder != "") {
				t.Errorf("%s: the unit %q does not go with the folder %q", name, call.Unit, call.Folder)
			}
		}
		patterns, expressions := slices.Concat(
			l.Files,
			l.Skips,
			l.Reads,
		), []string{
			l.Broken,
			l.Empty,
			l.Blocked,
			l.Noise,
		}
		for _, marker := range markers {
			patterns, expressions = append(patterns, marker.File), append(expressions, marker.Says, marker.Lacks)
		}
		for _, pattern := range patterns {
			if _, err := path.Match(pattern, ""); err != nil {
				t.Errorf("%s: %q: %v", name, pattern, err)
			}
		}
		for _, expression := range expressions {
			if _, err := regexp.Compile(expression); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestAmong(t *testing.T) {
	for line, want := range map[string]string{
		"ruff check": "ruff", "uv run --no-sync ruff check": "ruff", "python -m mypy .": "mypy", "go vet": "go-vet",
		"node_modules/.bin/tsc --noEmit": "tsc", "npx --no-install tsc": "tsc", "cargo clippy": "clippy",
		"go tool golangci-lint run": "golangci-lint", "sh lint.sh ruff": "", "go test": "", "grep -n ruff": "",
		"make ruff": "", "npm run eslint": "",
	} {
		got := ""
		if l, _ := Among(strings.Fields(line)); l != nil {
			got = l.Name
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
