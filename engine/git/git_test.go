package git_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kelpie/engine/git"
	"kelpie/rules/fspath"
)

// repository makes a work tree and runs a shell script in it.
func repository(t *testing.T, script string) *git.Repo {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	repo := git.Open(fspath.Real(t.TempDir()))
	run(t, repo, "git init -q -b main; git config user.name dev; git config user.email dev@example.com\n"+script)
	return repo
}

func run(t *testing.T, repo *git.Repo, script string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = repo.Root
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func everything(string) bool { return true }

func must[T any](t *testing.T) func(T, error) T {
	t.Helper()
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestOddNamesStayNames(t *testing.T) {
	names := []string{"-dash", ":(top)x", `a "b" \c`, "line\nbreak", "ü $(x).py"}
	repo := repository(t, "")
	var paths []string
	for _, name := range names {
		paths = append(paths, filepath.Join(repo.Root, name))
		if err := os.WriteFile(filepath.Join(repo.Root, name), []byte(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(paths, must[git.Status](t)(repo.Status(t.Context())).Dirty); diff != "" {
		t.Error(diff)
	}
	if ignored := must[[]string](t)(repo.Ignored(t.Context(), paths)); ignored != nil {
		t.Errorf("ignored: %q", ignored)
	}
	untracked := must[map[string]string](t)(repo.Contents(t.Context(), everything))
	run(t, repo, "git add -A; git commit -qm all")
	if diff := cmp.Diff(untracked, must[map[string]string](t)(repo.Contents(t.Context(), everything))); diff != "" {
		t.Errorf("committing changed an identity: %s", diff)
	}
	objects := repo.Objects(t.Context(), 100)
	defer objects.Close()
	for i, path := range paths {
		if text := must[[]byte](t)(objects.At("HEAD", path)); string(text) != names[i] {
			t.Errorf("%q holds %q", names[i], text)
		}
	}
}

func TestObjectsTellMissingFromEmptyAndGoOnPastALargeOne(t *testing.T) {
	repo := repository(t, "mkdir dir; : >dir/empty; seq 1000 >large; git add -A; git commit -qm all")
	objects := repo.Objects(t.Context(), 100)
	defer objects.Close()
	if _, err := objects.At("HEAD", filepath.Join(repo.Root, "large")); err == nil {
		t.Error("a text over the limit was read")
	}
	for name, exists := range map[string]bool{"dir/empty": true, "dir": false, "no such file": false} {
		if text := must[[]byte](t)(objects.At("HEAD", filepath.Join(repo.Root, name))); (text != nil) != exists {
			t.Errorf("%s gave %#v", name, text)
		}
	}
}

func TestContentsLookInsideNestedRepositories(t *testing.T) {
	repo := repository(t, "git init -q inner; echo 1 >inner/a")
	before := must[map[string]string](t)(repo.Contents(t.Context(), everything))
	run(t, repo, "echo 2 >inner/a")
	if cmp.Equal(before, must[map[string]string](t)(repo.Contents(t.Context(), everything))) {
		t.Errorf("the edit went unseen: %v", before)
	}
}

func TestNothingIsRunOrWritten(t *testing.T) {
	repo := repository(t, `
		echo one >a.txt; echo two >b.txt; git add -A; git commit -qm first
		echo more >>b.txt; git commit -qam second
		printf 'a.txt filter=a=b diff=d\nb.txt filter=plain\n' >.gitattributes
		printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" >.git/hooks/post-index-change; chmod +x .git/hooks/post-index-change
		for setting in filter.a=b.clean filter.a=b.process filter.plain.clean core.fsmonitor \
			diff.d.textconv diff.external core.pager gpg.program; do
			git config "$setting" "$PWD/.git/hooks/post-index-change"
		done
		git config filter.a=b.required true; git config log.showSignature true
		echo ONE >a.txt; touch -t 203001010000 b.txt; echo new >c.txt`)
	before, ctx := listing(t, repo.Root), t.Context()

	status := must[git.Status](t)(repo.Status(ctx))
	base := must[string](t)(repo.MergeBase(ctx, "HEAD~"))
	must[[]git.Delta](t)(repo.Since(ctx, base))
	must[[]git.Delta](t)(repo.Staged(ctx, base))
	must[[]git.Delta](t)(repo.Between(ctx, "", base))
	must[map[string]string](t)(repo.Contents(ctx, everything))
	moves := repo.Moves(ctx, "HEAD", 5)

	if !slices.Contains(status.Dirty, filepath.Join(repo.Root, "a.txt")) || len(moves) != 2 ||
		moves[0] != (git.Move{Commit: status.Head, Made: true}) {
		t.Errorf("status %v, moves %v", status, moves)
	}
	if diff := cmp.Diff(before, listing(t, repo.Root)); diff != "" {
		t.Error(diff)
	}
}

// listing gives the time of every file and folder, .git included.
func listing(t *testing.T, root string) map[string]string {
	t.Helper()
	times := map[string]string{}
	err := filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			times[strings.TrimPrefix(path, root)] = info.ModTime().String()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return times
}
