package engine

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/walk"
	"kelpie/rules/fspath"
)

// maxHeld is the most files that a Listing keeps. It finds more by walking
// again, so that a scan's memory does not grow with their number.
const maxHeld = 2048

// A Listing is the files that some paths stand for.
type Listing struct {
	Files   iter.Seq[walk.Entry] // in order, each once
	Count   int
	Notices []finding.Notice

	folders []string     // that were named
	ignored []walk.Entry // the files that only safeguards look at
	homes   []string     // of the files, with few repeats
}

// Subject is the listing for Run, whose programs and models read the files themselves.
func (l *Listing) Subject() check.Subject {
	return check.Subject{Listed: slices.Collect(l.all), Folders: l.folders}
}

func (l *Listing) all(yield func(walk.Entry) bool) {
	for entry := range l.Files {
		if !yield(entry) {
			return
		}
	}
	slices.Values(l.ignored)(yield)
}

// Heed treats the files that were named as if a walk had come to them.
func (e *Engine) Heed(ctx context.Context, listing *Listing) {
	filter, all := walk.NewFilter(ctx), slices.Collect(listing.Files)
	all = slices.DeleteFunc(all, func(entry walk.Entry) bool {
		entry.Ignored = filter.Ignores(e.Project(entry.Home).Top, entry.Path)
		e.setAside(listing, entry)
		return entry.Ignored
	})
	listing.Files, listing.Count = slices.Values(all), len(all)
}

func (e *Engine) setAside(listing *Listing, entry walk.Entry) {
	if entry.Ignored && e.Project(entry.Home).Guards(entry.Path) {
		listing.ignored = append(listing.ignored, entry)
	}
}

// List finds the files at and below paths. A file that is named is listed even
// if an ignore file covers it.
func (e *Engine) List(ctx context.Context, paths []string) *Listing {
	listing, overlap := &Listing{}, false
	var named []walk.Entry // a folder has no Home
	for _, path := range paths {
		info, err := os.Stat(path)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			listing.Notices = append(listing.Notices, finding.NotChecked(path, pathErr.Err))
		} else if info.IsDir() {
			named, listing.folders = append(named, walk.Entry{Path: path}), append(listing.folders, path)
		} else {
			named = append(named, walk.Entry{Path: path, Home: filepath.Dir(path)})
		}
	}
	slices.SortFunc(named, walk.Compare)
	for i := 1; i < len(named); i++ {
		overlap = overlap || fspath.Within(named[i-1].Path, named[i].Path)
	}
	var held []walk.Entry
	listing.Notices = append(listing.Notices, e.walk(ctx, named, e.guardsAny, func(entry walk.Entry) bool {
		if e.setAside(listing, entry); entry.Ignored {
			return true
		}
		if listing.Count++; listing.Count <= maxHeld || overlap {
			held = append(held, entry)
		}
		if last := len(listing.homes) - 1; last < 0 || listing.homes[last] != entry.Home {
			listing.homes = append(listing.homes, entry.Home)
		}
		return true
	})...)
	if overlap {
		slices.SortStableFunc(held, walk.Compare)
		held = slices.CompactFunc(held, func(a, b walk.Entry) bool { return a.Path == b.Path })
		listing.Count = len(held)
		slices.SortFunc(listing.ignored, walk.Compare)
		listing.ignored = slices.DeleteFunc(slices.Compact(listing.ignored), func(entry walk.Entry) bool {
			_, named := slices.BinarySearchFunc(held, entry, walk.Compare)
			return named
		})
	}
	if listing.Files = slices.Values(held); listing.Count > len(held) {
		listing.Files = func(yield func(walk.Entry) bool) { e.walk(ctx, named, nil, yield) }
	}
	return listing
}

// walk yields each named file, and the files below each named folder.
func (e *Engine) walk(
	ctx context.Context, named []walk.Entry, guarded func(home string) bool, yield func(walk.Entry) bool,
) (notices []finding.Notice) {
	wanted := true
	take := func(entry walk.Entry) bool {
		wanted = yield(entry)
		return wanted
	}
	for i := 0; i < len(named) && wanted; i++ {
		if entry := named[i]; entry.Home != "" {
			take(entry)
		} else {
			notices = append(notices, walk.EachGuarded(ctx, e.Project(entry.Path).Top, entry.Path, guarded, take)...)
		}
	}
	return notices
}

// ListProject is List for a folder, provided that it is in a repository or under
// a configuration. Any other may be a whole home, and lists as empty.
func (e *Engine) ListProject(ctx context.Context, dir string) *Listing {
	if project := e.Project(dir); project.Repo == "" && !project.Configured {
		return e.List(ctx, nil)
	}
	return e.List(ctx, []string{dir})
}

// Nested returns the project of a folder, then those of the configurations below
// it. A repository of its own, such as a submodule, is not among them.
func (e *Engine) Nested(ctx context.Context, dir string) []*Project {
	outer := e.Project(dir)
	inner := slices.DeleteFunc(e.Projects(e.ListProject(ctx, dir)), func(p *Project) bool {
		return p == outer || p.Top != outer.Top
	})
	return slices.Insert(inner, 0, outer)
}

// Projects returns the projects that a listing touches, each once.
func (e *Engine) Projects(listing *Listing) (projects []*Project) {
	seen := map[*Project]bool{}
	for _, home := range slices.Concat(listing.folders, listing.homes) {
		if project := e.Project(home); !seen[project] {
			projects, seen[project] = append(projects, project), true
		}
	}
	return projects
}
