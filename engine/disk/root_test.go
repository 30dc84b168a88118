package disk

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"kelpie/rules/fspath"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestNoLinkLeadsOutOfARoot(t *testing.T) {
	home := fspath.Real(t.TempDir())
	in := func(name string) string { return filepath.Join(home, "repo", name) }
	mine := filepath.Join(home, "mine")
	must(t, os.MkdirAll(in(".git"), 0o755), os.Mkdir(in("sub"), 0o755), os.WriteFile(mine, []byte("mine"), 0o644))
	must(t, os.Mkdir(in(".git/objects"), 0o755), os.Mkdir(in(".git/refs"), 0o755))
	must(t, os.WriteFile(in(".git/HEAD"), []byte("ref: refs/heads/main\n"), 0o644))
	for link, target := range map[string]string{
		"file": "../mine", "dangling": "../planted", "folder": "..", "absolute": mine, "chain": "file",
		"git": ".git", "inner": "sub/real", "innerAbsolute": in("sub"),
	} {
		must(t, os.Symlink(target, in(link)))
	}
	root := RootOf(in("sub"))
	for _, name := range []string{
		"file", "dangling", "folder/mine", "folder/new/deep", "absolute", "chain", "git/config",
		".git/config", "../mine",
	} {
		if root.Write(in(name), nil) == nil || root.Replace(in(name), []byte("mine"), nil) == nil {
			t.Errorf("%s was written", name)
		}
	}
	if root.Remove(in("folder/mine")) == nil {
		t.Error("a file was removed through a link")
	}
	must(t, root.Remove(in("file")), root.Write(in("inner"), []byte("x")), root.Write(in("innerAbsolute/a/b"), nil))
	outside, _ := os.ReadDir(home)
	text, _ := os.ReadFile(mine)
	if len(outside) != 2 || string(text) != "mine" || !fspath.Exists(in("sub/real")) || !fspath.Exists(in("sub/a/b")) {
		t.Errorf("outside are %v, with %q", outside, text)
	}
}

func TestReplaceLeavesAFileThatChanged(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "a")
	for now, want := range map[string]string{"one": "fixed", "two": "two", "longer": "longer", "": ""} {
		must(t, os.WriteFile(path, []byte(now), 0o644))
		err := RootOf(folder).Replace(path, []byte("one"), []byte("fixed"))
		text, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(
			folder,
		); errors.Is(err, ErrChanged) != (now == want) || string(text) != want ||
			len(entries) != 1 {
			t.Errorf("over %q: %q, %v, %v", now, text, err, entries)
		}
	}
}

func TestASaveAfterTheLastLookIsPutBack(t *testing.T) {
	folder, err := os.OpenRoot(t.TempDir())
	must(t, err)
	defer folder.Close()
	must(t, folder.WriteFile("a", []byte("saved"), 0o644), folder.WriteFile("next", []byte("fixed"), 0o644))
	if err := exchange(folder, "next", "a"); err != nil {
		t.Skip(err)
	}
	next := replacement{expects: true, expected: []byte("checked"), folder: folder, name: "a"}
	err = next.review("next")
	if text, _ := folder.ReadFile("a"); !errors.Is(err, ErrChanged) || string(text) != "saved" {
		t.Errorf("%q, %v", text, err)
	}
}
