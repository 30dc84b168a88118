package conversation

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"kelpie/engine"
	"kelpie/engine/git"
	"kelpie/engine/state"
	"kelpie/rules"
)

// Waive sets a rule aside for the latest conversation in the work tree that holds dir, and for
// `check` until the next commit. Without a reason, it takes the waiver back.
func Waive(ctx context.Context, e *engine.Engine, dir, id, reason string) error {
	project := e.Project(dir)
	var waivable []string
	for _, rule := range project.Rules {
		if e.CanWaive(rule) {
			waivable = append(waivable, rule.ID)
		}
	}
	if known := project.Rule(id) != nil; reason != "" && !known {
		return rules.Unknown("rule", id, waivable)
	} else if reason != "" && !slices.Contains(waivable, id) {
		return fmt.Errorf("only a rule on a task or a change can be waived; for %q, use a kelpie-ignore comment or "+
			"an exception", id)
	}
	given := state.Waiver{Rule: id, Reason: reason}
	if latest, ok := state.Latest(project.Top); ok {
		given.Conversation = latest.Name()
	}
	if project.Repo != "" {
		given.Head, _ = git.Open(project.Repo).Commit(ctx, "HEAD") // a repository may have no commit yet
	}
	return state.UpdateOrders(ctx, func(orders state.Orders) {
		kept := slices.DeleteFunc(orders.Waivers[project.Top], func(old state.Waiver) bool {
			return old.Rule == id || old.Conversation != given.Conversation && old.Head != given.Head
		})
		if reason != "" {
			kept = append(kept, given)
		}
		if orders.Waivers[project.Top] = kept; len(kept) == 0 {
			delete(orders.Waivers, project.Top)
		}
	})
}

func waiversOf(store state.Conversation, orders state.Orders) (waivers []rules.Waiver) {
	for _, top := range slices.Sorted(maps.Keys(orders.Waivers)) {
		for _, given := range orders.Waivers[top] {
			if given.Conversation == store.Name() {
				waivers = append(waivers,
					rules.Waiver{Rule: given.Rule, Reason: given.Reason, Where: "for this conversation"})
			}
		}
	}
	return waivers
}
