package engine

import (
	"cmp"
	"context"
	"iter"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"kelpie/engine/cache"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/names"
	"kelpie/engine/parallel"
	"kelpie/engine/source"
	"kelpie/engine/store"
	"kelpie/engine/suppress"
	"kelpie/engine/walk"
	"kelpie/rules"
)

// Scan is Run for the in-process rules on a listing's files, in cached batches. It calls
// emit once for each file, in order and never twice at a time, and returns what
// could not be checked, broken rules of any language included.
func (e *Engine) Scan(ctx context.Context, listing *Listing, emit func([]finding.Finding)) []finding.Notice {
	open := func(part string) *cache.Scan {
		if !e.options.Cache || e.options.Choose != nil || len(listing.folders) == 0 {
			return nil
		}
		return cache.OpenScan(append([]string{part}, listing.folders...))
	}
	e.env.Refresh()
	cached := open("") // the first batch's
	var faults finding.Result
	for _, project := range e.Projects(listing) {
		project.Classifier.Refresh()
		store.UsePacks(project.Packs...)
		cached.Passes(scanned{Project: project}.digest(), func() bool {
			notices := project.Verify()
			faults.Notify(notices...)
			return len(notices) == 0
		})
	}
	notices, told := slices.Concat(faults.Notices, listing.Notices), map[finding.Notice]bool{}
	accounts := e.accountsFor(ctx, check.Subject{}, nil)
	for name, batch := range batches(listing.all) {
		if name != "" {
			cached = open(name)
		}
		scanFile := func(entry walk.Entry) finding.Result { return e.scanFile(cached, entry) }
		parallel.InOrder(ctx, batch, scanFile, func(result finding.Result) {
			result.Notify(accounts.accept(result.Findings)...)
			notices = appendNew(notices, result.Notices, told)
			emit(slices.DeleteFunc(result.Findings, isOld))
		})
		if ctx.Err() != nil {
			return append(notices, finding.Failure("the check was cut short"))
		}
		cached.Save()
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

// inScan is the occasion of a scan.
var inScan = check.Occasion{At: check.InCheck, Costs: check.InProcess}

func (e *Engine) scanFile(cached *cache.Scan, entry walk.Entry) finding.Result {
	project := e.Project(entry.Home)
	// A file with no extension may have a shebang, which the cache spares reading.
	wanted := filepath.Ext(entry.Path) == "" || project.Covers(entry.Path, project.scans)
	if !wanted || !e.options.Shard.has(project.Project, entry.Path) {
		return finding.Result{}
	}
	return cached.Check(scanned{project, entry.Ignored}, entry.Path)
}

// scans picks the rules that a scan runs on each file.
func (p *Project) scans(rule *rules.Rule) bool {
	needs := p.engine.Needs(rule)
	return needs.Reads.Any(check.Text) && inScan.Wants(rule, needs)
}

// A premised is a checker whose findings in one file depend on other files, for which it gives a hash.
type premised interface {
	Premise(project *check.Project, path string) uint64
}

// scanned is a project as the cache sees it.
type scanned struct {
	*Project
	ignored bool // the file at hand
}

func (s scanned) Fingerprint(path string) uint64 {
	sum := s.digest()
	for _, checker := range s.engine.checkers {
		if owing, ok := checker.(premised); ok {
			sum += owing.Premise(s.Project.Project, path)
		}
	}
	if s.HasSkips {
		set, unset := s.Classifier.Declared(path)
		sum += uint64(set)<<8 + uint64(unset)
	}
	return sum
}

func (s scanned) digest() uint64 {
	seed := s.Digest
	if s.ignored {
		seed++
	}
	if s.marks() {
		seed = ^seed
	}
	return xxh3.HashStringSeed(s.Top, seed)
}

// marks reports whether a scan's findings are to be compared with a baseline, or put in one.
func (s scanned) marks() bool { return s.engine.options.IgnoreBaseline || s.accepts() }

func (s scanned) Read(path string) (*source.File, error) {
	if filepath.Ext(path) == "" && !s.Covers(path, s.scans) {
		return nil, nil
	}
	file, err := source.Read(path, s.Settings.Limits.SourceFile)
	if err != nil && !s.Covers(path, s.Keeping(s.scans, path, source.Head(path))) {
		return nil, nil
	}
	return file, err
}

// Check leaves out the faults of rules, which Scan reports once.
func (s scanned) Check(file *source.File) (finding.Result, names.Premises) {
	subject := check.File(file)
	subject.Marked, subject.Files[0].Ignored = s.marks(), s.ignored
	found, _ := s.engine.find(context.Background(), &subject, inScan)
	result := found.Result
	result.Notices = slices.DeleteFunc(result.Notices, func(notice finding.Notice) bool {
		return notice.Cause.Lasts() && (notice.RuleID != "" || notice.Place.File != file.Path)
	})
	return result, found.Premises
}

func (s scanned) Holds(path string, premises names.Premises) bool {
	return s.engine.env.Resolver(s.Top).Holds(path, premises)
}

func (s scanned) Rule(id string) *rules.Rule { return cmp.Or(s.Project.Rule(id), suppress.UnusedRule) }
