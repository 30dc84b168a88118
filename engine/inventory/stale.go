package inventory

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"kelpie/engine"
	"kelpie/engine/baseline"
	"kelpie/engine/finding"
	"kelpie/engine/fix"
	"kelpie/engine/git"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// Stale is what a team's files hold that does nothing any more.
type Stale struct {
	Projects []*engine.Project
	Rules    []StaleRule
	Comments []finding.Finding // suppressions that silence nothing
	Entries  []StaleEntry
	// Texts are the files without those comments and entries, by path.
	Texts   map[string][]byte
	Notices []finding.Notice
}

// A StaleRule is for no file.
type StaleRule struct {
	Idle
	Last git.Departure // of its files; zero if git knows of none
}

// A StaleEntry is one of a baseline that excuses nothing.
type StaleEntry struct{ Path, Rule string }

// FindStale looks over the project at top as everyone with a clone has it, and changes no file.
func FindStale(ctx context.Context, options engine.Options, top string) (*Stale, error) {
	options.IgnoreBaseline, options.Shared = true, true
	e := engine.New(options)
	scan, stale := newScan(ctx, e, []string{top}, true), &Stale{Texts: map[string][]byte{}}
	isOurs := func(path string) bool { return e.ProjectOf(path).Top == top } // and not a submodule's
	take := func(findings []finding.Finding) { scan.add(stale.takeComments(findings, isOurs)) }
	if err := scan.run(ctx, take, func(rule *rules.Rule) bool { return !e.Needs(rule).Writes }); err != nil {
		return nil, err
	}
	for _, root := range slices.Sorted(maps.Keys(scan.updates)) {
		if team, _ := scan.open(root); isOurs(baseline.Path(root)) {
			if err := stale.takeEntries(team); err != nil {
				return nil, err
			}
		}
	}
	stale.Projects = slices.DeleteFunc(e.Projects(scan.listing), func(p *engine.Project) bool { return p.Top != top })
	stale.Notices = append(scan.notices, stale.Notices...)
	stale.takeRules(ctx, e, slices.DeleteFunc(IdleRules(ctx, e, scan.listing), func(idle Idle) bool {
		return idle.Project.Top != top
	}))
	return stale, ctx.Err()
}

// takeComments takes out of a file's findings the unused suppressions that can go, and returns the rest.
func (s *Stale) takeComments(findings []finding.Finding, isOurs func(path string) bool) []finding.Finding {
	unused := slices.DeleteFunc(slices.Clone(findings), func(found finding.Finding) bool {
		return found.Rule != suppress.UnusedRule || !isOurs(found.Path())
	})
	plan := fix.Choose(unused)
	if s.Notices = append(s.Notices, plan.Notices()...); len(plan.Fixes) == 0 {
		return findings
	}
	file := unused[0].File
	s.Texts[file.Path] = fix.Apply(file, plan.Fixes).Text
	return slices.DeleteFunc(findings, func(found finding.Finding) bool {
		goes := found.Rule == suppress.UnusedRule && slices.ContainsFunc(plan.Fixes, func(made finding.Fix) bool {
			return made.Span.Start <= found.Span.Start && found.Span.Start < made.Span.End
		})
		if goes {
			s.Comments = append(s.Comments, found)
		}
		return goes
	})
}

// takeEntries leaves alone a baseline that would only be refreshed.
func (s *Stale) takeEntries(update *baseline.Update) error {
	summary, text, err := update.Draft()
	if summary.Removed == 0 {
		return err
	}
	old, err := source.Read(summary.Path, baseline.MaxSize)
	if err != nil {
		return err
	}
	s.Texts[summary.Path] = source.WithLineEndsOf(text, old.Text)
	for _, entry := range update.Dropped {
		s.Entries = append(s.Entries, StaleEntry{entry.Path(update.Root), entry.Rule})
	}
	return nil
}

// takeRules keeps a rule whose going would bring back another, and one whose files only moved.
func (s *Stale) takeRules(ctx context.Context, e *engine.Engine, all []Idle) {
	var departures []git.Departure
	if len(all) > 0 && all[0].Project.Repo != "" {
		departures, _ = git.Open(all[0].Project.Repo).Departures(ctx) // before the first commit there are none
	}
	for _, idle := range all {
		if len(idle.Project.Notices) > 0 || s.shadowsAny(idle.Rule) {
			continue
		}
		stale, gone := StaleRule{Idle: idle}, []string{}
		for _, departure := range departures {
			if stale.Last.Commit != "" && departure.Commit != stale.Last.Commit {
				break
			}
			if fspath.Within(idle.Origin.Root, departure.Path) && isFor(idle.Project, idle.Rule, departure.Path) {
				stale.Last, gone = departure, append(gone, departure.Path)
			}
		}
		if moves := e.Follow(ctx, idle.Origin.Root, gone); len(moves) > 0 {
			from, top := slices.Min(slices.Collect(maps.Keys(moves))), idle.Project.Top
			s.Notices = append(s.Notices, finding.Notice{
				Cause: rules.Dubious, Place: idle.Origin.Place, RuleID: idle.ID,
				Message: fmt.Sprintf("it is for no file since %s moved to %s; mend its `files`, or remove it",
					fspath.Relative(top, from), fspath.Relative(top, moves[from])),
			})
		} else {
			s.Rules = append(s.Rules, stale)
		}
	}
}

func (s *Stale) shadowsAny(rule *rules.Rule) bool {
	return slices.ContainsFunc(s.Projects, func(project *engine.Project) bool {
		return slices.ContainsFunc(project.Inactive, func(off rules.Inactive) bool { return off.ShadowedBy == rule })
	})
}
