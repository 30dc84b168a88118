package manage

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/hometest"
	"kelpie/rules/seeded"
)

// project returns a workspace in a home of its own, and its config.yml.
func project(t *testing.T) (*Workspace, string) {
	t.Helper()
	hometest.New(t)
	dir := fspath.Real(t.TempDir())
	if err := os.Mkdir(filepath.Join(dir, ".kelpie"), 0o755); err != nil {
		t.Fatal(err)
	}
	return Open(dir, ""), filepath.Join(dir, ".kelpie", "config.yml")
}

func edited(path, before string, edit func() error) string {
	err := os.WriteFile(path, []byte(before), 0o644)
	if err == nil {
		err = edit()
	}
	after, _ := os.ReadFile(path)
	if err != nil && string(after) == before {
		return "refused"
	}
	return string(after)
}

func TestAppendChangesOnlyItsOwnKey(t *testing.T) {
	w, path := project(t)
	for before, want := range map[string]string{
		"":                 "version: 1\npacks:\n  - go\n",
		"# only a comment": "# only a comment\npacks:\n  - go\n",
		"guard:   true":    "guard:   true\npacks:\n  - go\n",
		"packs: [git] # few\n\n# z\nguard: true\n": "packs: [git, go] # few\n\n# z\nguard: true\n",
		"packs: git\n":                     "packs:\n  - git\n  - go\n",
		"packs:\n":                         "packs:\n  - go\n",
		"packs: # none yet\nguard: true\n": "packs: # none yet\n  - go\nguard: true\n",
		"packs:\n    -   go\n":             "packs:\n    -   go\n",
		"packs:\n# why\n- git # how\n# next\nguard: true\n": "packs:\n  # why\n  - git # how\n" +
			"  - go\n# next\nguard: true\n",
		"packs: [\n  git,\n]\nguard: true\n":       "packs: [git, go]\nguard: true\n",
		"\ufeffpacks: [git]\r\nguard: true\r\n":    "\ufeffpacks: [git, go]\r\nguard: true\r\n",
		"---\nguard: true\n...\n":                  "---\nguard: true\npacks:\n  - go\n...\n",
		"--- {guard: true}\n":                      "{guard: true, packs: [go]}\n",
		"# a\n{packs: [git]} # b\n":                "# a\n{packs: [git, go]} # b\n",
		"guard: true\rpacks: [git]\r":              "guard: true\rpacks: [git, go]\r",
		"conventions: 'a\u2028 b'\npacks: [git]\n": "conventions: 'a\u2028 b'\npacks: [git, go]\n",
		"packs: [":                      "refused",
		"- a list\n":                    "refused",
		"guard: true\n---\npacks: []\n": "refused",
		"ignores: &a [x]\npacks: *a\n":  "refused",
		"\xff\xfep\x00:\x00":            "refused",
	} {
		if got := edited(path, before, func() error {
			return w.Append(rules.ScopeProject, []string{"packs"}, "go")
		}); got != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
}

func TestDropKeepsCommentsThatStandAlone(t *testing.T) {
	w, path := project(t)
	for before, want := range map[string]string{
		"packs:\n  # ours\n  - go # gone\n  - git\n": "packs:\n  # ours\n  - git\n",
		"packs:\n  - git\n  # ours\n  - go\n":        "packs:\n  - git\n  # ours\n",
		"packs: # few\n  # ours\n  - go\n":           "packs: [] # few\n# ours\n",
		"packs: go\nguard:  true\n":                  "packs: []\nguard:  true\n",
		"packs:   [git]\n":                           "packs:   [git]\n",
		"guard: true\n":                              "guard: true\n",
	} {
		if got := edited(path, before, func() error {
			return w.drop(path, []string{"packs"}, among([]string{"go"}))
		}); got != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
}

func TestAnyTextIsReadBackAsItWasAppended(t *testing.T) {
	w, path := project(t)
	seeded.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfNDistinct(rapid.StringOf(rapid.SampledFrom([]rune("a :#-'\"\n\r[*é\t\u2028"))), 1, 3,
			rapid.ID).Draw(t, "values")
		before := rapid.SampledFrom([]string{
			"# kept\n", "conventions: [] # kept\r\n", "conventions:\n# kept\nguard: true",
		}).Draw(t, "before")
		after := edited(path, before, func() (err error) {
			for _, value := range values {
				if err == nil {
					err = w.Append(rules.ScopeProject, []string{"conventions"}, value)
				}
			}
			return err
		})
		if got := w.Project().Settings.Conventions; !slices.Equal(got, values) || !strings.Contains(after, "# kept") {
			t.Fatalf("read %q from %q", got, after)
		}
	})
}

func TestEditsAtOnceAreAllKept(t *testing.T) {
	w, _ := project(t)
	var edits sync.WaitGroup
	for i := range 12 {
		edits.Go(func() {
			if err := w.Append(rules.ScopeProject, []string{"conventions"}, fmt.Sprint(i)); err != nil {
				t.Error(err)
			}
		})
	}
	edits.Wait()
	if got := w.Project().Settings.Conventions; len(got) != 12 {
		t.Errorf("got %v", got)
	}
}

func TestRemoveTakesOneDocumentAndOneMarker(t *testing.T) {
	w, path := project(t)
	for before, want := range map[string]string{
		"id: x\n---\nid: b\n":                       "id: b\n",
		"---\nid: x\n---\nid: b\n":                  "---\nid: b\n",
		"id: a\r\n---\r\n# x's\r\nid: x":            "id: a\r\n",
		"id: a\n--- {id: x}\n--- # b's\nid: b\n":    "id: a\n--- # b's\nid: b\n",
		"id: x\nnote: |\n  ---\n--- # b's\nid: b\n": "--- # b's\nid: b\n",
		"id: a\n...\n---\nid: x\n...\n---\nid: b\n": "id: a\n...\n---\nid: b\n",
	} {
		if got := edited(path, before, func() error { return w.removeByID(path, "x") }); got != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
}
