// Package walk lists the files to check below a folder.
//
// It leaves out what git ignores, which is never a file that git tracks, and lets .ignore files have the last word.
// It follows no symbolic link, so it meets each file once and no loop. Its order is stable.
package walk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/finding"
	"kelpie/rules/fspath"
	"kelpie/rules/load"
)

// An Entry is a file, and a folder that has the same rules as the file's own.
// Most files share their Home, which spares a search from each folder.
type Entry struct {
	Path, Home string
	Ignored    bool // by an .ignore file; see EachGuarded
}

// Compare orders entries as Files does: name by name, from the top.
func Compare(a, b Entry) int {
	separator := string(filepath.Separator)
	return strings.Compare(strings.ReplaceAll(a.Path, separator, "\x00"), strings.ReplaceAll(b.Path, separator, "\x00"))
}

// Files lists what is at or below root, which is absolute and is itself never
// ignored. top is the outermost folder whose ignore files count.
func Files(ctx context.Context, top, root string) (entries []Entry, notices []finding.Notice) {
	notices = Each(ctx, top, root, func(entry Entry) bool {
		entries = append(entries, entry)
		return true
	})
	return entries, notices
}

// Each is Files for one file at a time, until yield returns false.
func Each(ctx context.Context, top, root string, yield func(Entry) bool) []finding.Notice {
	return EachGuarded(ctx, top, root, nil, yield)
}

// EachGuarded is Each that also gives, in the homes that are guarded, what .ignore files leave out and git does not.
func EachGuarded(
	ctx context.Context, top, root string, guarded func(home string) bool, yield func(Entry) bool,
) []finding.Notice {
	w := walker{ctx: ctx, yield: yield}
	var outer []string
	for folder := root; folder != top && fspath.Within(top, folder); {
		folder = filepath.Dir(folder)
		outer = append(outer, folder)
	}
	inherited := scope{home: root, guarded: guarded}
	for _, folder := range slices.Backward(outer) {
		inherited = w.enter(inherited, folder, holdsOnDisk(folder))
	}
	w.visit(root, inherited)
	return w.notices
}

type walker struct {
	ctx     context.Context
	yield   func(Entry) bool
	stopped bool
	notices []finding.Notice
}

func (w *walker) visit(folder string, s scope) {
	if w.ctx.Err() != nil {
		return
	}
	listing, err := os.ReadDir(folder)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		w.notices = append(w.notices, finding.NotChecked(folder, pathErr.Err))
	}
	s = w.enter(s, folder, func(name string) bool {
		_, found := slices.BinarySearchFunc(listing, name, func(e fs.DirEntry, name string) int {
			return strings.Compare(e.Name(), name)
		})
		return found
	})
	isMarker := func(e fs.DirEntry) bool { return load.IsMarker(e.Name()) }
	if slices.ContainsFunc(listing, isMarker) || load.BorrowsLocal(s.tree, folder) {
		s.home = folder
	}
	prefix := strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator)
	for _, entry := range listing {
		if w.stopped {
			return
		} else if entry.Type()&fs.ModeSymlink != 0 {
			continue
		}
		path := prefix + entry.Name()
		if inner, ok := s.admit(path, entry.Name(), entry.IsDir()); ok && entry.IsDir() {
			w.visit(path, inner)
		} else if ok {
			w.stopped = !w.yield(Entry{path, s.home, inner.hidden})
		}
	}
}
