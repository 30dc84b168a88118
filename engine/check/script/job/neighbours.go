package job

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kelpie/engine/secret"
	"kelpie/rules/fspath"
)

// maxIgnored is how many ignored files and folders are looked through for generated code.
const maxIgnored = 50_000

// neighbours gives a copy what git ignores and a tool needs. Where that fails,
// the tool fails in the copy and says so.
type neighbours struct {
	*replica
	texts   map[string][]byte
	folders map[string]bool // that hold files of the project
	left    int
}

// bring looks through one of the project's folders.
func (n *neighbours) bring(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(folder, entry.Name())
		_, isReplaced := n.texts[path]
		switch {
		case isReplaced || name == ".git":
		case entry.IsDir() && name == "node_modules" && !n.folders[path]:
			n.linkPackages(path)
		case entry.Type() == fs.ModeSymlink:
			if !secret.Named(name) {
				n.link(path, fspath.Real(path))
			}
		case entry.IsDir() && n.folders[path]:
		case entry.IsDir() && slices.Contains(strings.Fields(environments+" vendor"), name):
			_ = os.Symlink(path, n.inside(path))
		case n.linter != nil && n.linter.Files != nil:
			n.bringGenerated(path, entry)
		case !fspath.Exists(n.inside(path)):
			n.lacks.Store(true)
		}
	}
}

// link leads a link to the copy of its target, unless that is an installed dependency.
func (n *neighbours) link(path, target string) {
	if !slices.Contains(strings.Split(fspath.Relative(n.from, target), "/"), "node_modules") {
		target = n.inside(target)
	}
	_ = os.Symlink(target, n.inside(path))
}

// linkPackages links each package by itself, so that those of the workspace lead
// to the copy, and what a tool keeps in node_modules stays out of the real one.
func (n *neighbours) linkPackages(folder string) {
	_ = os.MkdirAll(n.inside(folder), 0o700)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		switch name, path := entry.Name(), filepath.Join(folder, entry.Name()); {
		case name == ".cache" || name == ".tmp" || strings.HasSuffix(name, ".tsbuildinfo"):
		case entry.Type() == fs.ModeSymlink:
			n.link(path, fspath.Real(path))
		case entry.IsDir() && name[0] == '@':
			n.linkPackages(path)
		default:
			n.link(path, path)
		}
	}
}

// bringGenerated copies the ignored files that a known linter reads. They keep
// their times, so that a build takes them for older than the sources.
func (n *neighbours) bringGenerated(path string, entry fs.DirEntry) {
	if n.left--; n.left < 0 {
		return
	}
	if !entry.IsDir() {
		if !n.reads(entry.Name()) || fspath.Exists(n.inside(path)) || secret.Named(fspath.Relative(n.from, path)) {
			return
		}
		if info, err := entry.Info(); err == nil && os.MkdirAll(filepath.Dir(n.inside(path)), 0o700) == nil {
			_ = n.copyFile(path, n.inside(path))
			_ = os.Chtimes(n.inside(path), time.Time{}, info.ModTime())
		}
		return
	}
	entries, _ := os.ReadDir(path)
	isApart := func(entry fs.DirEntry) bool { // a cache, an environment or another checkout
		return slices.Contains([]string{"CACHEDIR.TAG", "pyvenv.cfg", ".git"}, entry.Name())
	}
	if entry.Name() == "node_modules" || slices.ContainsFunc(entries, isApart) {
		return
	}
	for _, inner := range entries {
		if _, isReplaced := n.texts[filepath.Join(path, inner.Name())]; !isReplaced {
			n.bringGenerated(filepath.Join(path, inner.Name()), inner)
		}
	}
}
