package conversation

import (
	"context"
	"slices"
	"time"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/state"
	"kelpie/engine/stats"
	"kelpie/engine/suppress"
	"kelpie/engine/track"
	"kelpie/rules"
)

// Log records the hook that began at a time and has now been answered, unless
// the person has switched that off. version is kelpie's.
func (c *Conversation) Log(dir string, event stats.Event, version string, began time.Time) {
	project := c.engine.Project(dir)
	if !project.Blank() && !project.Disabled(dir) {
		// It is only ever read on request.
		_ = state.AddRecent(project.Top, c.account.text(c.agent, event, project.Top, began))
		if event != stats.BeforeTool {
			_ = c.tracker.State.MarkLatest(project.Top) // and this by a status bar
		}
	}
	if logs(project, dir) {
		stats.Record(stats.Entry{
			Time: began.Unix(), Kelpie: version, Event: event, Micros: time.Since(began).Microseconds(),
			Project: stats.ProjectOf(project.Set), Rules: c.tallies,
		})
	}
}

func logs(p *engine.Project, dir string) bool { return p.Settings.User.Stats && !p.Disabled(dir) }

func (c *Conversation) countFired(findings []finding.Finding) {
	for i := range findings {
		c.tallies.Add(findings[i].Rule.ID, stats.Tally{Fired: 1})
	}
}

func (c *Conversation) countRuns(took map[*rules.Rule]time.Duration) {
	for rule, duration := range took {
		c.tallies.Add(rule.ID, stats.Tally{Runs: 1, Micros: duration.Microseconds()})
	}
}

// A spot is a finding as the journal knows it.
type spot struct {
	path string
	state.Told
}

func spotsOf(heard map[string][]state.Told) map[spot]int {
	counts := map[spot]int{}
	for path, keys := range heard {
		for _, key := range keys {
			counts[spot{path, key}]++
		}
	}
	return counts
}

// unheard returns the findings that the agent has not been told of this turn.
func unheard(work *track.Work, findings []finding.Finding) []finding.Finding {
	heard := spotsOf(work.Heard)
	return slices.DeleteFunc(slices.Clone(findings), func(found finding.Finding) bool {
		at := spot{found.Path(), track.AsTold([]finding.Finding{found})[found.Path()][0]}
		heard[at]--
		return heard[at] >= 0
	})
}

// countOutcomes says, as a turn ends, what became of each finding that the agent
// heard of. open are those that remain. One whose rule could not run has no outcome.
func (c *Conversation) countOutcomes(
	ctx context.Context, work *track.Work, changes []source.Change, open engine.Result,
) {
	left := spotsOf(track.AsTold(open.Findings))
	silenced := c.engine.newlySilenced(ctx, changes, open.Silenced)
	for at, heard := range spotsOf(work.Heard) {
		if slices.ContainsFunc(open.Notices, func(notice finding.Notice) bool { return notice.RuleID == at.Rule }) {
			continue
		}
		tally := stats.Tally{Left: min(left[at], heard)}
		tally.Suppressed = min(heard-tally.Left, silenced[at])
		tally.Fixed = heard - tally.Left - tally.Suppressed
		c.tallies.Add(at.Rule, tally)
	}
}

// newlySilenced counts the silenced findings, less their twins that were so before the changes. It runs no program.
func (e view) newlySilenced(ctx context.Context, changes []source.Change, silenced []finding.Finding) map[spot]int {
	counts, earlier := spotsOf(track.AsTold(silenced)), check.Subject{Marked: true}
	for _, change := range changes {
		if len(counts) > 0 && change.Before != nil && suppress.Mentioned(change.Before.Text) {
			earlier.Files = append(earlier.Files, source.Change{After: source.New(change.Path(), change.Before.Text)})
		}
	}
	before := e.Run(ctx, earlier, check.Occasion{At: check.AtStop, Costs: check.InProcess}).Silenced
	for at, count := range spotsOf(track.AsTold(before)) {
		counts[at] = max(counts[at]-count, 0)
	}
	return counts
}
