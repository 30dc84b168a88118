package engine

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"kelpie/engine/baseline"
	"kelpie/engine/check"
	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/engine/source"
	"kelpie/rules"
)

// BaselineRoot keeps an entry beside the configuration that has its rule, so it
// stays true when another configuration is added above or below.
func (e *Engine) BaselineRoot(found *finding.Finding) string {
	if origin := found.Rule.Origin; origin.Root != "" && (origin.Scope != rules.ScopeGlobal || found.File == nil) {
		return origin.Root
	}
	return e.ProjectOf(found.Path()).Root
}

func (p *Project) baselineRoots() []string {
	roots := []string{p.Root}
	for _, rule := range p.Rules {
		if root := cmp.Or(rule.Origin.Root, p.Root); !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// BaselineFiles lists the files, present or not, that may excuse the project's findings.
func (p *Project) BaselineFiles() (files []string) {
	for _, root := range p.baselineRoots() {
		files = append(files, baseline.Files(root)...)
	}
	return files
}

func (e *Engine) baseline(root string) *baseline.List {
	open, _ := e.baselines.LoadOrStore(root, sync.OnceValue(func() *baseline.List { return baseline.Open(root) }))
	list, _ := open.(func() *baseline.List)
	return list()
}

// accounts are the ledgers of one check, by root.
type accounts struct {
	engine  *Engine
	open    func(root string) *baseline.Ledger
	ledgers map[string]*baseline.Ledger
}

// accountsFor opens the baselines or, where a change is at hand, only the entries
// that it added: any other entry whose finding was not there before is stale.
// found is all that the check found.
func (e *Engine) accountsFor(ctx context.Context, subject check.Subject, found []finding.Finding) *accounts {
	if e.options.IgnoreBaseline || subject.Compare && subject.Baselines == nil {
		return nil
	}
	inHand := sync.OnceValue(func() map[string][]finding.Finding {
		byPath := map[string][]finding.Finding{}
		for _, entry := range subject.Listed {
			byPath[entry.Path] = nil
		}
		for _, one := range found {
			if _, listed := byPath[one.Path()]; listed {
				one.Verdict = finding.New
				byPath[one.Path()] = append(byPath[one.Path()], one)
			}
		}
		return byPath
	})
	recheck := func(rule *rules.Rule, paths []string) map[string][]finding.Finding {
		return e.recheck(ctx, rule, paths, inHand())
	}
	return &accounts{engine: e, ledgers: map[string]*baseline.Ledger{}, open: func(root string) *baseline.Ledger {
		if subject.Compare {
			return &baseline.Ledger{List: baseline.Added(root, subject.Baselines), Recheck: recheck}
		}
		follow := func(paths []string) map[string]string { return e.Follow(ctx, root, paths) }
		return &baseline.Ledger{List: e.baseline(root), Recheck: recheck, Follow: follow}
	}}
}

// accept calls Accepted the findings that a baseline excuses.
func (a *accounts) accept(findings []finding.Finding) []finding.Notice {
	if a == nil {
		return nil
	}
	type part struct {
		ledger *baseline.Ledger
		path   string
	}
	var order []part
	indexes := map[part][]int{}
	for _, wantOld := range []bool{true, false} { // those known to be old spend their entries first
		for i := range findings {
			found := &findings[i]
			if found.File == nil || found.Verdict.Old() != wantOld ||
				!a.engine.Needs(found.Rule).Reads.Any(check.Text) {
				continue
			}
			root := a.engine.BaselineRoot(found)
			if a.ledgers[root] == nil {
				a.ledgers[root] = a.open(root)
			}
			if at := (part{a.ledgers[root], found.Path()}); !at.ledger.Blank() {
				if indexes[at] = append(indexes[at], i); len(indexes[at]) == 1 {
					order = append(order, at)
				}
			}
		}
	}
	var faults finding.Result
	for _, at := range order {
		group := make([]finding.Finding, len(indexes[at]))
		for i, index := range indexes[at] {
			group[i] = findings[index]
		}
		a.engine.env.Mark(group)
		faults.Notify(at.ledger.Accept(group)...)
		for i, index := range indexes[at] {
			if !findings[index].Verdict.Old() {
				findings[index].Verdict, findings[index].Was = group[i].Verdict, group[i].Was
			}
		}
	}
	return faults.Notices
}

// A recheckKey names one rule's findings in one version of a file.
type recheckKey struct {
	rule  *rules.Rule
	path  string
	stamp uint64
}

// recheck returns a rule's marked findings in files on disk, by path. It leaves out
// a file that it could not check. An editor asks at every keystroke, so answers are kept.
func (e *Engine) recheck(
	ctx context.Context, rule *rules.Rule, paths []string, inHand map[string][]finding.Finding,
) map[string][]finding.Finding {
	present, keys, subject := map[string][]finding.Finding{}, map[string]recheckKey{}, check.Subject{Marked: true}
	for _, path := range paths {
		stamp, _ := disk.Stamp(path)
		key := recheckKey{rule, path, stamp}
		if found, listed := inHand[path]; listed {
			present[path] = found
			e.env.Mark(found)
		} else if known, ok := e.rechecked.Load(key); ok {
			present[path], _ = known.([]finding.Finding)
		} else if file, err := source.Read(path, e.ProjectOf(path).Settings.Limits.SourceFile); err == nil {
			subject.Files, keys[path] = append(subject.Files, source.Change{After: file}), key
		} else if errors.Is(err, fs.ErrNotExist) {
			present[path] = nil
		}
	}
	on := check.Occasion{At: check.InCheck, Only: func(other *rules.Rule) bool { return other.ID == rule.ID }}
	if subject.Files == nil || e.Needs(rule).Writes {
		return present
	}
	result, _ := e.find(ctx, &subject, on)
	for path, key := range keys {
		failed := func(notice finding.Notice) bool { return notice.RuleID == rule.ID || notice.Place.File == path }
		if ctx.Err() == nil && !slices.ContainsFunc(result.Notices, failed) {
			present[path] = slices.DeleteFunc(slices.Clone(result.Findings), func(found finding.Finding) bool {
				return found.Path() != path
			})
			e.rechecked.Store(key, present[path])
		}
	}
	return present
}

// Follow returns the present path of each of a folder's files that has moved.
func (e *Engine) Follow(ctx context.Context, dir string, paths []string) map[string]string {
	project := e.Project(dir)
	if project.Repo == "" {
		return nil
	}
	repo, limit := git.Open(project.Repo), project.Settings.Limits.SourceFile
	return e.trail.Follow(ctx, repo, paths, func(deltas []git.Delta) []git.Delta {
		objects := repo.Objects(ctx, limit)
		defer objects.Close()
		return pairMoves(deltas, objects, limit)
	})
}
