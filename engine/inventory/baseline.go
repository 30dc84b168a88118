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
	scan := newScan(ctx, engine.New(options), paths, prune)
	if err := scan.run(ctx, scan.add, nil); err != nil {
		return nil, nil, err
	}
	summaries, err := scan.save()
	return summaries, append(scan.notices, scan.unplaced...), err
}

// A baselineScan finds all that there is, and holds it against the baselines.
type baselineScan struct {
	engine  *engine.Engine
	listing *engine.Listing
	paths   []string
	prune   bool
	updates map[string][]*baseline.Update // by root: the team's, then the person's
	notices []finding.Notice
	// unplaced name the rules whose findings have no file.
	unplaced []finding.Notice
	sparse   func(repo string) map[string]bool
	follow   func(root string, paths []string) map[string]string
	runs     check.Filter // picks the programs to run; nil for all
}

// newScan takes an engine that ignores the baselines.
func newScan(ctx context.Context, e *engine.Engine, paths []string, prune bool) *baselineScan {
	whole := context.WithoutCancel(ctx) // cut short, git would take moved files for deleted
	return &baselineScan{
		engine: e, listing: e.List(ctx, paths), paths: paths, prune: prune, updates: map[string][]*baseline.Update{},
		sparse: sparseFiles(whole),
		follow: func(root string, paths []string) map[string]string { return e.Follow(whole, root, paths) },
	}
}

// run hands take the findings of each file, and then those of the programs.
func (s *baselineScan) run(ctx context.Context, take func([]finding.Finding), runs check.Filter) error {
	s.runs = runs
	programs, hasPrograms := check.Occasion{At: check.InCheck, Costs: check.Program, Only: runs}, false
	for _, project := range s.engine.Projects(s.listing) {
		if !project.Configured && (project.Repo == "" || len(project.Rules) == 0) {
			return errors.New("there are no rules here; run `kelpie init`")
		}
		s.open(project.Root)
		for _, rule := range project.Rules {
			s.open(cmp.Or(rule.Origin.Root, project.Root))
		}
		hasPrograms = hasPrograms || project.Runs(programs)
	}
	notices := s.engine.Scan(ctx, s.listing, take)
	if s.notices = append(s.notices, notices...); hasPrograms {
		subject := s.listing.Subject()
		subject.Marked = true
		result := s.engine.Run(ctx, subject, programs)
		take(result.Findings)
		s.notices = append(s.notices, result.Notices...)
	}
	if ctx.Err() != nil {
		return errors.New("the scan was cut short, so the baseline is as it was")
	}
	return nil
}

func (s *baselineScan) save() (summaries []baseline.Summary, _ error) {
	for _, root := range slices.Sorted(maps.Keys(s.updates)) {
		for _, update := range s.updates[root] {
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
		follow := func(paths []string) map[string]string { return s.follow(root, paths) }
		s.updates[root] = []*baseline.Update{
			{Root: root, Prune: s.prune, Checked: s.checked, Follow: follow},
			{Root: root, Prune: s.prune, Checked: s.checked, Follow: follow, Personal: true},
		}
	}
	return s.updates[root][0], s.updates[root][1]
}

// updateFor keeps a person's own rules out of the baseline of a team that has rules.
func (s *baselineScan) updateFor(found *finding.Finding) *baseline.Update {
	root, origin := s.engine.BaselineRoot(found), found.Rule.Origin
	team, personal := s.open(root)
	own := origin.File != "" &&
		(origin.Scope == rules.ScopeGlobal || origin.Scope == rules.ScopeLocal || origin.OwnPack)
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
			s.unplaced = append(s.unplaced, finding.Notice{
				Place: findings[i].Rule.Origin.Place, RuleID: findings[i].Rule.ID,
				Message: "not recorded: its output names no file, so old findings cannot be told from new",
			})
		}
	}
}

// checked reports whether the scan speaks for one rule in one file.
func (s *baselineScan) checked(path, id string) bool {
	failed := func(n finding.Notice) bool { return n.Fails() && (n.RuleID == id || fspath.Within(n.Place.File, path)) }
	if !fspath.WithinAny(s.paths, path) || slices.ContainsFunc(s.notices, failed) ||
		slices.ContainsFunc(s.unplaced, failed) {
		return false
	}
	project := s.engine.ProjectOf(path)
	if _, err := os.Lstat(path); errors.Is(err, os.ErrNotExist) {
		return !s.sparse(project.Repo)[path]
	}
	if rule := project.Rule(id); rule != nil {
		needs := s.engine.Needs(rule)
		return needs.Reads.Any(check.Text) && needs.Moments.Any(check.InCheck) && (s.runs == nil || s.runs(rule)) &&
			!project.HidesForUserAlone(rule, path)
	}
	// The rule may be switched off, broken, or another person's own.
	isOff := func(off rules.Inactive) bool { return off.Rule.ID == id }
	return s.prune && len(project.Notices) == 0 && !slices.ContainsFunc(project.Inactive, isOff)
}
