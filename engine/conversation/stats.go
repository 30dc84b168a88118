package conversation

import (
	"slices"
	"strings"
	"time"

	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/stats"
	"kelpie/engine/suppress"
	"kelpie/engine/track"
	"kelpie/rules"
)

// Log records the hook that began at a time and has now been answered, unless
// the person has switched that off. version is kelpie's.
func (c *Conversation) Log(dir string, event stats.Event, version string, began time.Time) {
	if project := c.engine.Project(dir); logs(project, dir) {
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
	finding.Key
}

func spotsOf(heard map[string][]finding.Key) map[spot]int {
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
		at := spot{found.Path(), found.Key()}
		heard[at]--
		return heard[at] >= 0
	})
}

// countOutcomes says, as a turn ends, what became of each finding that the agent
// heard of. open are those that remain. One whose rule could not run has no outcome.
func (c *Conversation) countOutcomes(work *track.Work, open finding.Result) {
	left := spotsOf(track.Keys(open.Findings))
	silenced := c.engine.newlySilenced(work)
	for at, heard := range spotsOf(work.Heard) {
		if slices.ContainsFunc(open.Notices, func(notice finding.Notice) bool { return notice.RuleID == at.Rule }) {
			continue
		}
		tally := stats.Tally{Left: min(left[at], heard)}
		tally.Suppressed = min(heard-tally.Left, silenced(at))
		tally.Fixed = heard - tally.Left - tally.Suppressed
		c.tallies.Add(at.Rule, tally)
	}
}

// newlySilenced returns a count of the lines that hold a finding's code, and that
// the work put under a comment which silences its rule. It runs no rule again.
func (e view) newlySilenced(work *track.Work) func(spot) int {
	type subject struct{ path, rule string }
	lines := map[subject][2][]string{} // before and after
	for _, change := range work.Changes() {
		if change.After == nil || !suppress.Mentioned(change.After.Text) {
			continue
		}
		path := change.After.Path
		project := e.ProjectOf(path)
		for _, key := range work.Heard[path] {
			if _, known := lines[subject{path, key.Rule}]; !known {
				before, after := silencedLines(project, change.Before, key.Rule), silencedLines(project, change.After, key.Rule)
				lines[subject{path, key.Rule}] = [2][]string{before, after}
			}
		}
	}
	return func(at spot) int {
		both, code := lines[subject{at.path, at.Rule}], at.Text
		if both[1] == nil {
			return 0
		}
		if rule := e.ProjectOf(at.path).Rule(at.Rule); rule != nil && rule.Structural == nil {
			code, _, _ = strings.Cut(code, "| ") // the rest is the linter's or the judge's words
		}
		count := func(lines []string) (holding int) {
			for _, line := range lines {
				if strings.Contains(line, strings.TrimSpace(code)) {
					holding++
				}
			}
			return holding
		}
		return max(count(both[1])-count(both[0]), 0)
	}
}

// silencedLines returns the lines on which a rule is silenced, with white space
// folded as in a finding's key.
func silencedLines(p *engine.Project, file *source.File, id string) (lines []string) {
	if file == nil {
		return nil
	}
	rule, everyLine := &rules.Rule{ID: id}, make([]finding.Finding, file.LineCount())
	for number := range everyLine {
		everyLine[number] = finding.Finding{Rule: rule, File: file, Span: file.Line(number)}
	}
	kept, _ := suppress.Apply(p.Directives(file), everyLine)
	for number := range file.LineCount() {
		if len(kept) > 0 && kept[0].Span == file.Line(number) {
			kept = kept[1:]
		} else {
			lines = append(lines, finding.Fold(string(file.Slice(file.Line(number)))))
		}
	}
	return lines
}
