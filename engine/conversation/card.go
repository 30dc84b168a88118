package conversation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/state"
	"kelpie/rules"
)

const (
	maxCardItems = 8
	cardWidth    = 240
)

// card tells an agent what it cannot learn in time from its own mistakes: the
// person's orders, what it left open, and the rules that speak late or refuse.
func (e view) card(project *engine.Project, orders state.Orders, open []finding.Finding, dir string) string {
	var lines []string
	if reason, paused := pausedBy(project, orders, dir); paused {
		lines = append(lines, pauseWords(reason))
	}
	if watches(project) {
		lines = append(lines, "kelpie checks your changes against this project's rules and tells you what to correct. "+
			"Fix each error that it reports before you finish.")
	}
	if within := (scope{project.Top, orders.Scopes[project.Top]}); within.globs != nil {
		lines = append(lines, "The user limited this work to "+
			within.String()+". Ask before you change any other file.")
	}
	var conventions []string
	for _, convention := range project.Settings.Conventions {
		conventions = append(conventions, cardLine(convention))
	}
	lines = slices.Concat(lines,
		cardList("Rules that kelpie enforces here:", e.worthKnowing(project), "kelpie rule list"),
		cardList("Conventions of this project:", conventions, "kelpie guide"))
	if len(open) > 0 {
		return finding.Feedback(strings.Join(append(lines, "You left these errors open:"), "\n"), open, dir)
	}
	return strings.Join(lines, "\n")
}

// worthKnowing puts first the rules that would otherwise speak only at the stop.
func (e view) worthKnowing(project *engine.Project) []string {
	var tasks, judged, gates []string
	for _, rule := range project.Rules {
		line := func(words string) string { return cardLine(rule.ID + ": " + words) }
		switch needs, words := e.Needs(rule), cmp.Or(rule.Message, rule.Instruction()); {
		case rule.InAccount(): // it is for the person
		case needs.Reads.Any(check.Paths | check.Journal):
			tasks = append(tasks, line(rule.Demand()+" "+rule.Message))
		case needs.Reads.Any(check.Plan):
			tasks = append(tasks, line(rule.Demand()))
		case needs.Cost == check.Model:
			judged = append(judged, line(cmp.Or(words, rule.Demand())))
		case words != "" && (rule.Action >= rules.Ask || needs.Reads.Any(check.Submitted)):
			gates = append(gates, line(words))
		}
	}
	return slices.Concat(tasks, judged, gates)
}

func cardLine(words string) string {
	return "- " + finding.Clip(finding.Fold(words), cardWidth)
}

// cardList gives the first few items under a heading, and names the command that has them all.
func cardList(heading string, items []string, rest string) []string {
	if over := len(items) - maxCardItems; over > 0 {
		items = append(items[:maxCardItems], fmt.Sprintf("- and %d more; see `%s`", over, rest))
	} else if len(items) == 0 {
		return nil
	}
	return append([]string{heading}, items...)
}
