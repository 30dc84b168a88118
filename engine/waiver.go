package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/engine/state"
	"kelpie/rules"
)

// waivedRule puts each waiver into the account of what was loosened.
var waivedRule = &rules.Rule{ID: "rule-waived", Severity: rules.Warning, Tags: []string{rules.LooseningTag}}

// CanWaive reports whether a rule is about a change as a whole. Any other has a line to carry a suppression.
func (e *Engine) CanWaive(rule *rules.Rule) bool {
	return e.Needs(rule).Reads.Any(check.Paths|check.Diff) && !rule.IsSafeguard()
}

func (e *Engine) withoutWaived(on check.Occasion, waivers []rules.Waiver) check.Occasion {
	if waivers == nil {
		return on
	}
	return on.Narrowed(func(rule *rules.Rule) bool {
		return !e.CanWaive(rule) || !slices.ContainsFunc(waivers, func(waiver rules.Waiver) bool {
			return waiver.Rule == rule.ID && waiver.Reason != ""
		})
	})
}

func (e *Engine) listWaivers(subject check.Subject, on check.Occasion) (findings []finding.Finding) {
	if subject.Waivers == nil || !on.At.Any(check.InCheck|check.AtStop) || e.options.Shard.Index > 1 {
		return nil
	}
	for _, waiver := range subject.Waivers {
		id := finding.OneLine(waiver.Rule)
		message := fmt.Sprintf("`%s` is waived %s: %s", id, waiver.Where,
			finding.Clip(finding.OneLine(waiver.Reason), 500))
		if waiver.Reason == "" {
			message = fmt.Sprintf("The waiver of `%s` %s gives no reason, so it does not count.", id, waiver.Where)
		}
		findings = append(findings, finding.Finding{Rule: waivedRule, Message: message})
	}
	return findings
}

// waivers are those in the trailers of the change's commits, and those that the person gave since the last one.
func (d *diffReader) waivers(ctx context.Context, repo *git.Repo, base string) (waivers []rules.Waiver, _ error) {
	if !slices.ContainsFunc(d.Projects, func(p *Project) bool {
		return slices.ContainsFunc(p.Rules, d.engine.CanWaive)
	}) {
		return nil, nil
	}
	if d.selection.Since != "" {
		trailers, err := repo.Trailers(ctx, base, rules.WaiverTrailer)
		if err != nil {
			return nil, err
		}
		for _, trailer := range trailers {
			id, reason, _ := strings.Cut(trailer.Value, " ")
			reason = strings.TrimLeft(reason, " -:")
			waivers = append(waivers,
				rules.Waiver{Rule: strings.TrimRight(id, ":,"), Reason: reason, Where: "in commit " + trailer.Commit})
		}
	}
	orders, _ := state.ReadOrders() // without them the rules only hold
	if orders.Waivers[repo.Root] == nil || d.engine.options.Shared {
		return waivers, nil
	}
	head, _ := repo.Commit(ctx, "HEAD")
	for _, given := range orders.Waivers[repo.Root] {
		if given.Head == head {
			waivers = append(waivers,
				rules.Waiver{Rule: given.Rule, Reason: given.Reason, Where: "until the next commit"})
		}
	}
	return waivers, nil
}
