package engine

import (
	"context"
	"iter"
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

// Scan runs the structural rules on a listing's files, in parallel. It calls
// emit once for each file, in order and never twice at a time, and returns what
// could not be checked, broken rules of any language included.
func (e *Engine) Scan(ctx context.Context, listing *Listing, emit func([]finding.Finding)) []finding.Notice {
	open := func(part string) *cache.Scan {
		if !e.options.Cache || e.options.Choose != nil || len(listing.folders) == 0 {
			return nil
		}
		return cache.OpenScan(append([]string{part}, listing.folders...))
	}
	store := open("") // the first batch's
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
	for name, batch := range batches(listing.Files) {
		if name != "" {
			store = open(name)
		}
		inOrder(ctx, batch, func(entry walk.Entry) finding.Result { return e.scanFile(store, entry) }, func(result finding.Result) {
			notices = appendNew(notices, result.Notices, told)
			emit(result.Findings)
		})
		if ctx.Err() != nil {
			return append(notices, finding.Failure("the check was cut short"))
		}
		store.Save()
	}
	return notices
}

// batches cuts files into runs of a few hundred, each of which has a cache
// file under its name. The cuts go by the files' paths, so that adding a file
// leaves the other batches as they were. The first batch's name is empty.
func batches(files iter.Seq[walk.Entry]) iter.Seq2[string, []walk.Entry] {
	const averageSize = 256
	return func(yield func(string, []walk.Entry) bool) {
		var name string
		var batch []walk.Entry
		for entry := range files {
			if xxh3.HashString(entry.Path)%averageSize == 0 {
				if !yield(name, batch) {
					return
				}
				name, batch = entry.Path, batch[:0]
			}
			batch = append(batch, entry)
		}
		yield(name, batch)
	}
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
