// Package review joins the log of hooks with a project's rules and code, to say
// which rules earn their place.
//
// A Review holds only rule ids, counts and times, so it is safe to hand on.
package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/inventory"
	"kelpie/engine/stats"
	"kelpie/rules"
)

// Past these, a rule is slow.
const (
	slowMatch = 5 * time.Millisecond // for a file
	slowEdit  = time.Second          // for a program or judge that runs round each tool call
	slowStop  = 30 * time.Second     // for one that waits for the stop
)

// A Review is the state of one repository's rules.
type Review struct {
	Version   int             `json:"version"`
	Days      int             `json:"days"`
	Hooks     int             `json:"hooks"`
	Rules     []Rule          `json:"rules"`
	Latencies []stats.Latency `json:"latency"` // of every repository's hooks
}

// A Rule is one rule's record.
type Rule struct {
	ID         string     `json:"id"`
	Kind       rules.Kind `json:"kind,omitempty"` // empty if it is no longer in force
	Fired      int        `json:"fired"`
	Fixed      int        `json:"fixed"`
	Suppressed int        `json:"suppressed"`
	Left       int        `json:"left"`
	Comments   int        `json:"suppressionComments"` // in the code now
	// Cost is the mean for a file or a run, as Per says. Without Per it is unknown.
	Cost  int64  `json:"costMicros,omitempty"`
	Per   string `json:"costPer,omitempty"`
	Flags []Flag `json:"flags,omitempty"`

	stopsCalls bool // which leaves nothing to fix
}

// A Flag is something amiss with a rule.
type Flag struct {
	Name   string `json:"name"` // noisy, dead or slow
	Reason string `json:"reason"`
}

// New reviews the rules of top and of the configurations below it. It runs no script.
func New(ctx context.Context, e *engine.Engine, listing *engine.Listing, top *rules.Set, comments []inventory.Suppression) (*Review, error) {
	var here, everywhere stats.Summary
	project := stats.ProjectOf(top)
	err := stats.Read(func(entry stats.Entry) {
		if entry.Project == project {
			here.Add(entry)
		}
		entry.Rules = nil
		everywhere.Add(entry)
	})
	if err != nil {
		return nil, err
	}
	inForce := map[string]*rules.Rule{}
	for id := range here.Rules {
		inForce[id] = nil
	}
	for _, project := range e.Projects(listing) {
		for _, rule := range project.Rules {
			inForce[rule.ID] = cmp.Or(inForce[rule.ID], rule)
		}
	}
	commented := map[string]int{}
	for _, comment := range comments {
		for _, id := range comment.IDs {
			commented[id]++
		}
	}
	review := &Review{Version: 1, Days: here.Days(), Hooks: here.Hooks, Rules: []Rule{}, Latencies: everywhere.Latencies()}
	reach := inventory.Measure(ctx, e, listing)
	for _, id := range slices.Sorted(maps.Keys(inForce)) {
		tally := here.Rules[id]
		row := Rule{ID: id, Fired: tally.Fired, Fixed: tally.Fixed, Suppressed: tally.Suppressed, Left: tally.Left, Comments: commented[id]}
		if tally.Runs > 0 {
			row.Cost, row.Per = tally.Micros/int64(tally.Runs), "run"
		} else if reach[id].Timed > 0 {
			row.Cost, row.Per = reach[id].Took.Microseconds()/int64(reach[id].Timed), "file"
		}
		if rule := inForce[id]; rule != nil {
			needs := e.Needs(rule)
			row.Kind, row.stopsCalls = rule.Kind(), needs.Reads.Any(check.Call)
			row.flag("noisy", here.Noise(id))
			row.flag("dead", whyDead(rule, needs, &here, reach[id]))
			row.flag("slow", whySlow(needs, row))
		}
		review.Rules = append(review.Rules, row)
	}
	slices.SortStableFunc(review.Rules, func(a, b Rule) int { return cmp.Compare(b.Fired, a.Fired) })
	return review, nil
}

func (r *Rule) flag(name, reason string) {
	if reason != "" {
		r.Flags = append(r.Flags, Flag{name, reason})
	}
}

// whyDead spares packs and global rules, which are not meant for this repository alone.
func whyDead(rule *rules.Rule, needs check.Needs, log *stats.Summary, reach inventory.Reach) string {
	if rule.Origin.Scope < rules.ScopeLocal || log.Rules[rule.ID].Fired > 0 {
		return ""
	}
	if needs.Reads.Any(check.Text|check.Diff) && !reach.Any {
		return "no file here is among those that it is for"
	}
	if info, err := os.Stat(rule.Origin.File); err == nil && log.Silent(rule.ID, info.ModTime()) {
		return fmt.Sprintf("it has not fired in %d days of use", log.Days())
	}
	return ""
}

func whySlow(needs check.Needs, row Rule) string {
	limit, mend := slowEdit, "; `when: stop` would run it once a turn"
	switch {
	case needs.Cost == check.InProcess:
		limit, mend = slowMatch, ""
	case !needs.Moments.Any(check.BeforeCall | check.AfterEdit):
		limit, mend = slowStop, ""
	case !needs.Moments.Any(check.AfterEdit):
		mend = ""
	}
	if row.Cost < limit.Microseconds() {
		return ""
	}
	return fmt.Sprintf("it takes %s a %s%s", duration(row.Cost), row.Per, mend)
}
