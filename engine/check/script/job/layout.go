package job

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"kelpie/engine/source"
	"kelpie/engine/walk"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
	"kelpie/rules/linter"
)

// maxSettings is the largest file that is searched for a marker.
const maxSettings = 64 << 20

// A Layout finds where a project keeps its linters. It reads each thing once, so
// it serves one check. It is safe for concurrent use.
type Layout struct {
	Top string
	// Files lists what git does not ignore.
	Files func() []string

	listings sync.Map // []string by folder
	homes    sync.Map // string by homeKey
}

// NewLayout is for the folder top. If that is no project but any folder, maybe
// the user's home, only the files that it holds itself are taken for its own.
func NewLayout(ctx context.Context, top string, isProject bool) *Layout {
	l := &Layout{Top: top}
	l.Files = sync.OnceValue(func() (files []string) {
		if !isProject {
			for _, name := range l.list(top) {
				if path := filepath.Join(top, name); !fspath.IsFolder(path) {
					files = append(files, path)
				}
			}
			return files
		}
		walk.Each(ctx, top, top, func(entry walk.Entry) bool { // what cannot be listed, a tool cannot read either
			files = append(files, entry.Path)
			return true
		})
		return files
	})
	return l
}

func (l *Layout) list(folder string) (names []string) {
	if known, ok := l.listings.Load(folder); ok {
		return known.([]string)
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	l.listings.Store(folder, names)
	return names
}

// find returns a folder's files of some name, which may hold wildcards.
func (l *Layout) find(folder, pattern string) (paths []string) {
	below, name := path.Split(pattern)
	folder = filepath.Join(folder, below)
	if !strings.ContainsAny(name, "*?[") {
		if path := filepath.Join(folder, name); fspath.Exists(path) {
			return []string{path}
		}
		return nil
	}
	for _, entry := range l.list(folder) {
		if (linter.Patterns{name}).Match(entry) {
			paths = append(paths, filepath.Join(folder, entry))
		}
	}
	return paths
}

// Has reports whether a folder has any of the markers.
func (l *Layout) Has(folder string, markers ...linter.Marker) bool {
	return slices.ContainsFunc(markers, func(marker linter.Marker) bool {
		return slices.ContainsFunc(l.find(folder, marker.File), func(path string) bool {
			if marker.Says == "" && marker.Lacks == "" {
				return true
			}
			text := readText(path)
			return (marker.Says == "" || matches(marker.Says, text)) && !matches(marker.Lacks, text)
		})
	})
}

// readText takes a file that cannot be read for an empty one.
func readText(path string) string {
	text, _ := bounded.ReadFile(path, maxSettings, "")
	return string(source.New(path, text).Plain())
}

var expressions sync.Map // *regexp.Regexp by its text

// matches applies one of a linter's regular expressions. An absent one matches nothing.
func matches(expression, text string) bool {
	if expression == "" || text == "" {
		return false
	}
	compiled, ok := expressions.Load(expression)
	if !ok {
		compiled = regexp.MustCompile(expression)
		expressions.Store(expression, compiled)
	}
	return compiled.(*regexp.Regexp).MatchString(text)
}

// upward returns a folder of the project and those above it, the nearest first.
func (l *Layout) upward(folder string) (folders []string) {
	for ; fspath.Within(l.Top, folder); folder = filepath.Dir(folder) {
		if folders = append(folders, folder); folder == l.Top {
			break
		}
	}
	return folders
}

type homeKey struct {
	linter *linter.Linter
	group  int
	folder string
}

// Home returns the folder from which a linter checks a folder's files, or "" if none is marked.
func (l *Layout) Home(known *linter.Linter, folder string) string {
	for group := range known.Homes {
		if home := l.homeIn(homeKey{known, group, folder}); home != "" {
			return home
		}
	}
	return ""
}

func (l *Layout) homeIn(key homeKey) (home string) {
	if known, ok := l.homes.Load(key); ok {
		return known.(string)
	}
	if key.folder != l.Top && fspath.Within(l.Top, key.folder) {
		home = l.homeIn(homeKey{key.linter, key.group, filepath.Dir(key.folder)})
	}
	if (home == "" || !key.linter.Outermost) && l.Has(key.folder, key.linter.Homes[key.group]...) &&
		l.isOwn(key.linter, key.folder) {
		home = key.folder
	}
	l.homes.Store(key, home)
	return home
}

// Checks reports whether a linter takes a file, as far as its path tells.
func (l *Layout) Checks(known *linter.Linter, file string) bool {
	if known.Files != nil && !known.Selects && !known.Files.Match(filepath.Base(file)) {
		return false
	}
	if known.Skips != nil && slices.ContainsFunc(strings.Split(fspath.Relative(l.Top, file), "/"), known.Skips.Match) {
		return false
	}
	return !known.NeedsHome || l.Home(known, filepath.Dir(file)) != ""
}

// Nearest returns the closest folder, from one upward, that has any of the markers, or "".
func (l *Layout) Nearest(folder string, markers ...linter.Marker) string {
	for _, above := range l.upward(folder) {
		if l.Has(above, markers...) {
			return above
		}
	}
	return ""
}

// Using keeps the files that have a linter's settings above them.
func (l *Layout) Using(known *linter.Linter, files []string) []string {
	settled := *known
	settled.Homes = [][]linter.Marker{known.Settings}
	return slices.DeleteFunc(files, func(file string) bool { return l.Home(&settled, filepath.Dir(file)) == "" })
}

// Settings returns the files that may bear on what a linter says of a folder's files.
func (l *Layout) Settings(known *linter.Linter, folder string) (paths []string) {
	for _, above := range l.upward(folder) {
		for _, marker := range known.Settings {
			paths = append(paths, l.find(above, marker.File)...)
		}
	}
	return paths
}
