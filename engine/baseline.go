package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"kelpie/engine/baseline"
	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// fresh keeps those of one file's findings that neither its earlier ones, which
// may be nil, nor a baseline account for. Every door's findings pass through it.
func (e *Engine) fresh(before []finding.Finding, result finding.Result) finding.Result {
	after := result.Findings
	if result.Findings = finding.Created(before, after); len(result.Findings) == 0 || e.options.IgnoreBaseline {
		return result
	}
	byRoot := map[string][]finding.Finding{}
	for i := range after {
		root := e.baselineRoot(&after[i])
		byRoot[root] = append(byRoot[root], after[i])
	}
	known, excused := finding.Count(before), false
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		var follow baseline.Follower
		if !e.options.OnlyChanges {
			follow = e.follower(context.Background(), root)
		}
		accepted, notices := e.baselines.Accepted(root, byRoot[root], follow)
		result.Notify(notices...)
		for key, count := range accepted {
			known[key], excused = max(known[key], count), excused || count > known[key]
		}
	}
	if excused {
		result.Findings = finding.Beyond(known, before, after)
	}
	return result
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

func (e *Engine) follower(ctx context.Context, root string) baseline.Follower {
	return func(paths []string) map[string]string { return e.Follow(ctx, root, paths) }
}

// baselineRoot keeps an entry beside the configuration that has its rule, so it
// stays true when another configuration is added above or below.
func (e *Engine) baselineRoot(found *finding.Finding) string {
	if origin := found.Rule.Origin; origin.Root != "" && (origin.Scope != rules.ScopeGlobal || found.File == nil) {
		return origin.Root
	}
	return e.ProjectOf(found.Path()).Root
}

// Baseline records the present findings at and below paths or, if prune is set,
// only drops the entries that are fixed. What could not be checked, which the
// notices name, keeps its entries.
func Baseline(ctx context.Context, options Options, paths []string, prune bool) ([]baseline.Summary, []finding.Notice, error) {
	options.IgnoreBaseline = true
	e := New(options)
	listing := e.List(ctx, paths)
	scan := baselineScan{engine: e, paths: paths, prune: prune, updates: map[string][]*baseline.Update{}, sparse: sparseFiles(ctx)}
	for _, project := range e.Projects(listing) {
		if !project.Configured && (project.Repo == "" || len(project.Rules) == 0) {
			return nil, nil, errors.New("there are no rules here to make a baseline for; run `kelpie init`")
		}
		scan.open(project.Root)
		for _, rule := range project.Rules {
			scan.open(cmp.Or(rule.Origin.Root, project.Root))
		}
	}
	scan.notices = e.Scan(ctx, listing, scan.add)
	scripts := e.ScanExternal(ctx, listing, Occasion{At: InCheck})
	scan.add(scripts.Findings)
	if scan.notices = append(scan.notices, scripts.Notices...); ctx.Err() != nil {
		return nil, nil, errors.New("the scan was cut short, so the baseline is as it was")
	}
	var summaries []baseline.Summary
	for _, root := range slices.Sorted(maps.Keys(scan.updates)) {
		for _, update := range scan.updates[root] {
			update.Follow = e.follower(context.WithoutCancel(ctx), root) // cut short, it would take moved files for deleted
			summary, err := update.Save()
			if err != nil {
				return summaries, scan.notices, err
			}
			if summary.Total+summary.Removed > 0 {
				summaries = append(summaries, summary)
			}
		}
	}
	return summaries, scan.notices, nil
}

type baselineScan struct {
	engine  *Engine
	paths   []string
	prune   bool
	updates map[string][]*baseline.Update // by root: the team's, then the person's
	notices []finding.Notice
	sparse  func(repo string) map[string]bool
}

// sparseFiles tells the files that are not checked out from those that are gone.
func sparseFiles(ctx context.Context) func(repo string) map[string]bool {
	known := map[string]map[string]bool{"": nil}
	return func(repo string) map[string]bool {
		if _, asked := known[repo]; !asked {
			known[repo], _ = git.Open(repo).Sparse(ctx) // what git cannot read is no sparse checkout
		}
		return known[repo]
	}
}

func (s *baselineScan) open(root string) (team, personal *baseline.Update) {
	if s.updates[root] == nil {
		checked := func(entry baseline.Entry) bool { return s.checked(entry.Path(root), entry.Rule) }
		s.updates[root] = []*baseline.Update{
			{Root: root, Prune: s.prune, Checked: checked},
			{Root: root, Prune: s.prune, Checked: checked, Personal: true},
		}
	}
	return s.updates[root][0], s.updates[root][1]
}

// updateFor keeps a person's own rules out of the baseline of a team that has rules.
func (s *baselineScan) updateFor(found *finding.Finding) *baseline.Update {
	root, origin := s.engine.baselineRoot(found), found.Rule.Origin
	team, personal := s.open(root)
	own := origin.File != "" && (origin.Scope == rules.ScopeGlobal || origin.Scope == rules.ScopeLocal || origin.OwnPack)
	if own && slices.ContainsFunc(s.engine.Project(root).Rules, func(rule *rules.Rule) bool { return rule.Origin.Scope == rules.ScopeProject }) {
		return personal
	}
	return team
}

func (s *baselineScan) add(findings []finding.Finding) {
	for i := range findings {
		if findings[i].File != nil {
			s.updateFor(&findings[i]).Add(&findings[i])
		} else {
			s.notices = append(s.notices, finding.Notice{
				Place: findings[i].Rule.Origin.Place, RuleID: findings[i].Rule.ID,
				Message: "not recorded: its output names no file, so old findings cannot be told from new",
			})
		}
	}
}

// checked reports whether the scan speaks for one rule in one file.
func (s *baselineScan) checked(path, id string) bool {
	if !slices.ContainsFunc(s.paths, func(scanned string) bool { return fspath.Within(scanned, path) }) ||
		slices.ContainsFunc(s.notices, func(n finding.Notice) bool { return n.RuleID == id || fspath.Within(n.Place.File, path) }) {
		return false
	}
	project := s.engine.ProjectOf(path)
	if _, err := os.Lstat(path); errors.Is(err, os.ErrNotExist) {
		return !s.sparse(project.Repo)[path]
	}
	if rule := project.Rule(id); rule != nil {
		return !project.Disabled(path) && (rule.Structural != nil || Occasion{At: InCheck}.Wants(rule))
	}
	// The rule may be switched off, broken, or another person's own.
	return s.prune && len(project.Notices) == 0 && !slices.ContainsFunc(project.Inactive, func(off rules.Inactive) bool { return off.Rule.ID == id })
}
