package inventory

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"kelpie/engine"
	"kelpie/engine/baseline"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// Baseline records the present findings at and below paths or, if prune is set,
// only drops the entries that are fixed. What could not be checked, which the
// notices name, keeps its entries.
func Baseline(
	ctx context.Context, options engine.Options, paths []string, prune bool,
) ([]baseline.Summary, []finding.Notice, error) {
	options.IgnoreBaseline = true
	e := engine.New(options)
	listing := e.List(ctx, paths)
	scan := baselineScan{engine: e, paths: paths, prune: prune, updates: map[string][]*baseline.Update{}}
	scan.sparse = sparseFiles(ctx)
	programs, hasPrograms := check.Occasion{At: check.InCheck, Costs: check.Program}, false
	for _, project := range e.Projects(listing) {
		if !project.Configured && (project.Repo == "" || len(project.Rules) == 0) {
			return nil, nil, errors.New("there are no rules here to make a baseline for; run `kelpie init`")
		}
		scan.open(project.Root)
		for _, rule := range project.Rules {
			scan.open(cmp.Or(rule.Origin.Root, project.Root))
		}
		hasPrograms = hasPrograms || project.Runs(programs)
	}
	if scan.notices = e.Scan(ctx, listing, scan.add); hasPrograms {
		subject := listing.Subject()
		subject.Marked = true
		result := e.Run(ctx, subject, programs)
		scan.add(result.Findings)
		scan.notices = append(scan.notices, result.Notices...)
	}
	if ctx.Err() != nil {
		return nil, nil, errors.New("the scan was cut short, so the baseline is as it was")
	}
	summaries, err := scan.save(context.WithoutCancel(ctx)) // cut short, it would take moved files for deleted
	return summaries, scan.notices, err
}

type baselineScan struct {
	engine  *engine.Engine
	paths   []string
	prune   bool
	updates map[string][]*baseline.Update // by root: the team's, then the person's
	notices []finding.Notice
	sparse  func(repo string) map[string]bool
}

func (s *baselineScan) save(ctx context.Context) (summaries []baseline.Summary, _ error) {
	for _, root := range slices.Sorted(maps.Keys(s.updates)) {
		for _, update := range s.updates[root] {
			update.Follow = func(paths []string) map[string]string { return s.engine.Follow(ctx, root, paths) }
			summary, err := update.Save()
			if err != nil {
				return summaries, err
			}
			if summary.Total+summary.Removed > 0 {
				summaries = append(summaries, summary)
			}
		}
	}
	return summaries, nil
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
		s.updates[root] = []*baseline.Update{
			{Root: root, Prune: s.prune, Checked: s.checked},
			{Root: root, Prune: s.prune, Checked: s.checked, Personal: true},
		}
	}
	return s.updates[root][0], s.updates[root][1]
}

// updateFor keeps a person's own rules out of the baseline of a team that has rules.
func (s *baselineScan) updateFor(found *finding.Finding) *baseline.Update {
	root, origin := s.engine.BaselineRoot(found), found.Rule.Origin
	team, personal := s.open(root)
	own := origin.File != "" && (origin.Scope == rules.ScopeGlobal || origin.Scope == rules.ScopeLocal || origin.OwnPack)
	isTeams := func(rule *rules.Rule) bool { return rule.Origin.Scope == rules.ScopeProject }
	if own && slices.ContainsFunc(s.engine.Project(root).Rules, isTeams) {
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
	failed := func(n finding.Notice) bool { return n.Fails() && (n.RuleID == id || fspath.Within(n.Place.File, path)) }
	if !fspath.WithinAny(s.paths, path) || slices.ContainsFunc(s.notices, failed) {
		return false
	}
	project := s.engine.ProjectOf(path)
	if _, err := os.Lstat(path); errors.Is(err, os.ErrNotExist) {
		return !s.sparse(project.Repo)[path]
	}
	if rule := project.Rule(id); rule != nil {
		needs := s.engine.Needs(rule)
		return needs.Reads.Any(check.Text) && needs.Moments.Any(check.InCheck) && !project.HidesForUserAlone(rule, path)
	}
	// The rule may be switched off, broken, or another person's own.
	isOff := func(off rules.Inactive) bool { return off.Rule.ID == id }
	return s.prune && len(project.Notices) == 0 && !slices.ContainsFunc(project.Inactive, isOff)
}
