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

// A Review is the state of one repository's rules. Its JSON is an export, to which fields may only be added.
type Review struct {
	Version   int             `json:"version"`
	Log       string          `json:"log,omitempty"`   // see stats.Name
	Until     string          `json:"until,omitempty"` // the day of the last hook
	Days      int             `json:"days"`
	Hooks     int             `json:"hooks"`
	ToolCalls int             `json:"toolCalls"`
	Rules     []Rule          `json:"rules"`
	Latencies []stats.Latency `json:"latency"` // of every repository's hooks

	logs int // how many, with hooks in them, it adds up
}

// A Rule is one rule's record.
type Rule struct {
	ID            string     `json:"id"`
	Kind          rules.Kind `json:"kind,omitempty"` // empty if it is no longer in force
	Fired         int        `json:"fired"`
	Fixed         int        `json:"fixed"`
	Suppressed    int        `json:"suppressed"`
	Left          int        `json:"left"`
	Comments      int        `json:"suppressionComments"` // in the code now
	Interruptions int        `json:"interruptions,omitempty"`
	Runs          int        `json:"runs,omitempty"`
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

// New reviews the rules of a listing's configurations by some usage. It runs no script.
func New(
	ctx context.Context, e *engine.Engine, listing *engine.Listing, usage *Usage, comments []inventory.Suppression,
) *Review {
	inForce := map[string]*rules.Rule{}
	for id := range usage.Rules {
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
	review, costs, idle := usage.review(), inventory.Measure(ctx, e, listing), map[*rules.Rule]bool{}
	for _, found := range inventory.IdleRules(ctx, e, listing) {
		idle[found.Rule] = true
	}
	for _, id := range slices.Sorted(maps.Keys(inForce)) {
		row := usage.row(id)
		if row.Comments = commented[id]; row.Per == "" && costs[id].Files > 0 {
			row.Cost, row.Per = costs[id].Took.Microseconds()/int64(costs[id].Files), "file"
		}
		if rule := inForce[id]; rule != nil {
			needs := e.Needs(rule)
			row.Kind, row.stopsCalls = rule.Kind(), needs.Reads.Any(check.Call)
			row.flag("noisy", usage.Noise(id))
			row.flag("dead", whyDead(rule, usage, idle[rule]))
			row.flag("slow", whySlow(needs, row))
		}
		review.Rules = append(review.Rules, row)
	}
	slices.SortStableFunc(review.Rules, func(a, b Rule) int { return cmp.Compare(b.Fired, a.Fired) })
	return review
}

func (r *Rule) flag(name, reason string) {
	if reason != "" {
		r.Flags = append(r.Flags, Flag{name, reason})
	}
}

// whyDead spares packs and global rules, which are not meant for this repository alone.
func whyDead(rule *rules.Rule, log *Usage, idle bool) string {
	if rule.Origin.Scope < rules.ScopeLocal || log.Rules[rule.ID].Fired > 0 {
		return ""
	}
	if idle {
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
