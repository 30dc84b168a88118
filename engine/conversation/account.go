package conversation

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/state"
	"kelpie/engine/stats"
	"kelpie/engine/toolcall"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// An account is what one hook looked at, ran and decided, for a person who asks later.
// It names files and rules, and quotes no code, message or command line.
type account struct {
	tool    toolcall.Tool
	files   []string
	result  engine.Result
	action  rules.Action
	notices []finding.Notice
}

// LastHooks returns the accounts of the last few hooks in a project, oldest first.
func LastHooks(p *engine.Project, count int) []string { return state.LastRecent(p.Top, count) }

func (c *Conversation) note(subject check.Subject, result engine.Result) {
	for _, change := range subject.Files {
		c.account.files = append(c.account.files, change.Path())
	}
	c.account.result = result
	c.countRuns(result.Took)
}

func (a *account) text(agent string, event stats.Event, top string, began time.Time) string {
	outcome := "no objection"
	switch {
	case a.action == rules.Deny && event == stats.Stop:
		outcome = "held"
	case a.action != rules.NoAction:
		outcome = a.action.String()
	case len(a.result.Findings) > 0:
		outcome = finding.Plural(len(a.result.Findings), "finding")
	}
	heading := strings.TrimSpace(began.UTC().Format(time.RFC3339) + " " + agent + " " + string(event) + " " +
		string(a.tool))
	var lines []string
	add := func(format string, values ...any) {
		lines = append(lines, finding.OneLine(fmt.Sprintf(format, values...)))
	}
	for _, path := range a.files {
		add("looked at %s", fspath.Relative(top, path))
	}
	byID := func(a, b *rules.Rule) int { return strings.Compare(a.ID, b.ID) }
	for _, rule := range slices.SortedFunc(maps.Keys(a.result.Took), byID) {
		add("ran %s in %v", rule.ID, a.result.Took[rule].Round(time.Millisecond))
	}
	for _, hit := range a.result.Hits {
		if hit.LiftedBy != nil {
			add("met %s (%v), set aside by %s", hit.Rule.ID, hit.Rule.Action, hit.LiftedBy.ID)
		} else {
			add("met %s (%v)", hit.Rule.ID, hit.Rule.Action)
		}
	}
	for _, notice := range a.notices {
		add("could not check %s", strings.TrimSpace(notice.RuleID+" "+fspath.Relative(top, notice.Place.File)))
	}
	if a.result.Hits == nil {
		for _, found := range slices.Concat(a.result.Findings, a.result.Undecided, a.result.Old) {
			add("%s", finding.Why(&found, top))
		}
	}
	if over := len(lines) - 2*finding.MaxListed; over > 0 {
		lines = append(lines[:2*finding.MaxListed], fmt.Sprintf("and %d more", over))
	}
	return strings.Join(append([]string{heading + ": " + outcome}, lines...), "\n  ")
}
