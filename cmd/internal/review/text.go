package review

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"kelpie/engine/finding"
	"kelpie/engine/inventory"
	"kelpie/rules/fspath"
)

// maxComments is how many suppressions a review lists.
const maxComments = 10

// Text words the review for a person. Paths are shown from dir.
func (r *Review) Text(comments []inventory.Suppression, dir string) string {
	var text strings.Builder
	if r.Hooks == 0 {
		text.WriteString("The log has no hook from this repository. `kelpie doctor` checks the wiring.\n")
	} else {
		hooks, days := finding.Plural(r.Hooks, "hook"), finding.Plural(r.Days, "day")
		if r.logs > 1 {
			hooks += fmt.Sprintf(" from %d logs", r.logs)
		}
		fmt.Fprintf(&text, "%s in this repository, over %s.\n", hooks, days)
	}
	r.writeRules(&text)
	if len(comments) > 0 {
		fmt.Fprintf(&text, "\n%s in the code:\n%s", finding.Plural(len(comments), "suppression"),
			Comments(comments[:min(len(comments), maxComments)], dir))
	}
	if len(comments) > maxComments {
		text.WriteString("`kelpie stats suppressions` lists them all.\n")
	}
	var rows [][]string
	for _, l := range r.Latencies {
		rows = append(rows, []string{
			l.Version, string(l.Event), strconv.Itoa(l.Hooks), duration(l.Median), duration(l.P95), duration(l.Max),
		})
	}
	table(&text, "VERSION\tHOOK\tRUNS\tMEDIAN\tP95\tMAX", rows)
	return text.String()
}

// writeRules counts, and does not list, the rules of which there is nothing to say.
func (r *Review) writeRules(text *strings.Builder) {
	var rows [][]string
	var flags strings.Builder
	for _, rule := range r.Rules {
		if rule.Fired+rule.Fixed+rule.Suppressed+rule.Left+rule.Comments+len(rule.Flags) == 0 && rule.Per != perRun {
			continue
		}
		row := []string{rule.ID, strconv.Itoa(rule.Fired), "-", "-", "-", "-"}
		if !rule.stopsCalls {
			row[2], row[3], row[4] = strconv.Itoa(rule.Fixed), strconv.Itoa(rule.Suppressed), strconv.Itoa(rule.Left)
		}
		if rule.Per != "" {
			row[5] = duration(rule.Cost) + "/" + rule.Per
		}
		rows = append(rows, row)
		for _, flag := range rule.Flags {
			fmt.Fprintf(&flags, "%s is %s: %s\n", finding.OneLine(rule.ID), flag.Name, flag.Reason)
		}
	}
	table(text, "RULE\tFIRED\tFIXED\tSUPPRESSED\tLEFT\tCOST", rows)
	if quiet := len(r.Rules) - len(rows); quiet > 0 {
		fmt.Fprintf(text, "Not shown: %s that did not fire. `kelpie stats export` has every rule.\n",
			finding.Plural(quiet, "rule"))
	}
	if flags.Len() > 0 {
		text.WriteString("\n" + flags.String())
	}
}

// Comments lists suppressions, one to a line. Paths are shown from dir.
func Comments(comments []inventory.Suppression, dir string) string {
	var text strings.Builder
	for _, c := range comments {
		ids, reason := cmp.Or(strings.Join(c.IDs, ", "), "every rule"), cmp.Or(c.Reason, "(no reason)")
		line := fmt.Sprintf("%s:%d: %s: %s", fspath.Relative(dir, c.Path), c.Line, ids, finding.Clip(reason, 200))
		text.WriteString(finding.OneLine(line) + "\n")
	}
	return text.String()
}

func table(out io.Writer, heading string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "\n"+heading)
	for _, row := range rows {
		fmt.Fprintln(columns, finding.OneLine(strings.Join(row, "\t")))
	}
	_ = columns.Flush() // out is in memory
}

func duration(micros int64) string {
	switch {
	case micros < 1e3:
		return fmt.Sprintf("%d µs", micros)
	case micros < 1e6:
		return fmt.Sprintf("%.1f ms", float64(micros)/1e3)
	}
	return fmt.Sprintf("%.1f s", float64(micros)/1e6)
}
