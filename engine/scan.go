package engine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"kelpie/engine/cache"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/state"
	"kelpie/engine/suppress"
	"kelpie/engine/walk"
	"kelpie/rules"
)

// A Listing is the files that some paths stand for. A caller may thin out Files.
type Listing struct {
	Files   []walk.Entry
	Notices []finding.Notice

	folders []string // that were named
}

// List finds the files at and below paths, each once. A file that is named is
// listed even if an ignore file covers it.
func (e *Engine) List(ctx context.Context, paths []string) *Listing {
	listing := &Listing{}
	for _, path := range paths {
		info, err := os.Stat(path)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			listing.Notices = append(listing.Notices, finding.NotChecked(path, pathErr.Err))
		} else if info.IsDir() {
			files, notices := walk.Files(ctx, e.Project(path).Top, path)
			listing.Files, listing.Notices = append(listing.Files, files...), append(listing.Notices, notices...)
			listing.folders = append(listing.folders, path)
		} else {
			listing.Files = append(listing.Files, walk.Entry{Path: path, Home: filepath.Dir(path)})
		}
	}
	if len(paths) > 1 {
		slices.SortStableFunc(listing.Files, walk.Compare)
		listing.Files = slices.CompactFunc(listing.Files, func(a, b walk.Entry) bool { return a.Path == b.Path })
	}
	return listing
}

// ListProject is List for a folder, provided that it is in a repository or under
// a configuration. Any other may be a whole home, and lists as empty.
func (e *Engine) ListProject(ctx context.Context, dir string) *Listing {
	if project := e.Project(dir); project.Repo == "" && !project.Configured {
		return &Listing{}
	}
	return e.List(ctx, []string{dir})
}

// Nested returns the project of a folder, then those of the configurations below
// it. A repository of its own, such as a submodule, is not among them.
func (e *Engine) Nested(ctx context.Context, dir string) []*Project {
	outer := e.Project(dir)
	inner := slices.DeleteFunc(e.Projects(e.ListProject(ctx, dir)), func(p *Project) bool { return p == outer || p.Top != outer.Top })
	return slices.Insert(inner, 0, outer)
}

// Projects returns the projects that a listing touches, each once.
func (e *Engine) Projects(listing *Listing) (projects []*Project) {
	homes, seen := slices.Clone(listing.folders), map[*Project]bool{}
	for _, entry := range listing.Files {
		if len(homes) == 0 || homes[len(homes)-1] != entry.Home {
			homes = append(homes, entry.Home)
		}
	}
	for _, home := range homes {
		if project := e.Project(home); !seen[project] {
			projects, seen[project] = append(projects, project), true
		}
	}
	return projects
}

// Scan runs the structural rules on a listing's files, in parallel. It calls
// emit once for each file, in order and never twice at a time, and returns what
// could not be checked, broken rules of any language included.
func (e *Engine) Scan(ctx context.Context, listing *Listing, emit func([]finding.Finding)) []finding.Notice {
	var store *cache.Scan
	if e.options.Cache && e.options.Choose == nil && len(listing.folders) > 0 {
		store = cache.OpenScan(listing.folders)
	}
	var faults finding.Result
	for _, project := range e.Projects(listing) {
		state.UsePacks(project.Packs...)
		store.Passes(scanned{project}.Fingerprint(), func() bool {
			notices := project.Verify()
			faults.Notify(notices...)
			return len(notices) == 0
		})
	}
	notices, told := slices.Concat(faults.Notices, listing.Notices), map[finding.Notice]bool{}
	inOrder(ctx, listing.Files, func(entry walk.Entry) finding.Result { return e.scanFile(store, entry) }, func(result finding.Result) {
		notices = appendNew(notices, result.Notices, told)
		emit(result.Findings)
	})
	if ctx.Err() != nil {
		return append(notices, finding.Notice{Message: "the check was cut short"})
	}
	store.Save()
	return notices
}

// appendNew keeps a faulty baseline from being named once for every file.
func appendNew(notices, more []finding.Notice, told map[finding.Notice]bool) []finding.Notice {
	for _, notice := range more {
		if !told[notice] {
			notices, told[notice] = append(notices, notice), true
		}
	}
	return notices
}

func (e *Engine) scanFile(store *cache.Scan, entry walk.Entry) (result finding.Result) {
	project := scanned{e.Project(entry.Home)}
	// A file with no extension may have a shebang.
	wanted := filepath.Ext(entry.Path) == "" || project.looksAt(entry.Path, project.Language(entry.Path, nil))
	if !wanted || !e.options.Shard.has(project.Set, entry.Path) {
		return result
	}
	return e.fresh(nil, store.Check(project, entry.Path))
}

// scanned is a project as the cache sees it.
type scanned struct{ *Project }

func (s scanned) Fingerprint() uint64 { return xxh3.HashStringSeed(s.Top, s.Digest) }

// Check leaves out the faults of rules, which Scan reports once.
func (s scanned) Check(file *source.File) finding.Result {
	how := pass{project: s.Project}
	how.run(file)
	return how.Result
}

func (s scanned) Rule(id string) *rules.Rule {
	if rule := s.Project.Rule(id); rule != nil {
		return rule
	}
	return suppress.UnusedRule
}
