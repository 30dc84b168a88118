package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/manage"
	"kelpie/engine/finding"
	"kelpie/engine/trust"
	"kelpie/rules"
)

const switchedOff = "kelpie is switched off in this folder; `kelpie rule enable` switches it on"

// A listedRule is a row of `kelpie rule list`.
type listedRule struct {
	ID        string   `json:"id"`
	Kind      string   `json:"kind"`
	Severity  string   `json:"severity"`
	Action    string   `json:"action,omitempty"`
	Languages []string `json:"languages"`
	Tags      []string `json:"tags"`
	Message   string   `json:"message"`
	Scope     string   `json:"scope"`
	Pack      string   `json:"pack,omitempty"`
	Format    string   `json:"format,omitempty"`
	File      string   `json:"file"`
	Line      int      `json:"line"`
	Active    bool     `json:"active"`
	// Reason says why a rule is not active or, of an active one, why it cannot run.
	Reason string `json:"reason,omitempty"`
}

func listed(set *rules.Set, rule *rules.Rule, off rules.Inactive) listedRule {
	row := listedRule{
		ID: rule.ID, Kind: string(rule.Kind()), Severity: rule.Severity.String(), Languages: []string{},
		Tags:    append([]string{}, rule.Tags...),
		Message: rule.Message, Scope: rule.Origin.Scope.String(), Pack: rule.Origin.Pack,
		Format: string(rule.Origin.Format),
		File:   rule.Origin.File, Line: rule.Origin.Line, Active: off.Rule == nil, Reason: off.Reason,
	}
	if rule.Action != rules.NoAction {
		row.Action = rule.Action.String()
	}
	for _, language := range rule.Languages {
		row.Languages = append(row.Languages, language.Value)
	}
	if row.Active && trust.Examine(set, rule).Err() != nil {
		row.Reason = "waits for `kelpie trust`"
	}
	return row
}

func (r listedRule) origin() string {
	return strings.Join(strings.Fields(r.Format+" "+r.Scope+" "+r.Pack), " ")
}

func (a *app) ruleListCommand() *cobra.Command {
	var asJSON bool
	var tags []string
	command := &cobra.Command{
		Use:     "list",
		Short:   "List the rules for this folder, where each comes from, and what shadows or excludes it",
		Example: "  kelpie rule list\n  kelpie rule list --scope global --tag style --json",
		Args:    cobra.NoArgs,
	}
	scope := addScopeFlag(command, "scope", "list only the rules of this `SCOPE`: project, local, pack or global")
	scope.packs = true
	command.Flags().StringSliceVar(&tags, "tag", nil, "list only the rules with this `TAG`; may be repeated")
	command.Flags().BoolVar(&asJSON, "json", false, "write a JSON array")
	command.RunE = func(*cobra.Command, []string) error {
		project, rows := a.workspace().Project(), []listedRule{}
		add := func(rule *rules.Rule, off rules.Inactive) {
			tagged := slices.ContainsFunc(rule.Tags, func(tag string) bool { return slices.Contains(tags, tag) })
			if scope.admits(rule.Origin.Scope) && (tags == nil || tagged) {
				rows = append(rows, listed(project.Set, rule, off))
			}
		}
		for _, rule := range project.Rules {
			add(rule, rules.Inactive{})
		}
		for _, off := range project.Inactive {
			add(off.Rule, off)
		}
		slices.SortStableFunc(rows, func(x, y listedRule) int { return strings.Compare(x.ID, y.ID) })
		if len(rows) == 0 && !asJSON && len(manage.All(project.Set)) > 0 {
			a.say("no rule here has that scope or tag")
		} else if err := a.printRules(rows, asJSON); err != nil {
			return err
		}
		if project.Disabled(a.dir) {
			fmt.Fprintln(a.stderr, switchedOff)
		}
		for _, remark := range project.Remarks {
			fmt.Fprintln(a.stderr, finding.OneLine(a.shorten("note: "+remark.Error())))
		}
		return a.announce(project.Verify())
	}
	return command
}

func (a *app) printRules(rows []listedRule, asJSON bool) error {
	if asJSON {
		return a.printJSON(rows)
	}
	if len(rows) == 0 {
		a.say("no rules; `kelpie rule add` and `kelpie pack add` bring some in")
		return nil
	}
	cells := [][]string{{"ID", "KIND", "LEVEL", "ORIGIN", "TAGS", "FILE"}}
	for _, row := range rows {
		file := row.File
		if !row.Active {
			file += " (off: " + row.Reason + ")"
		} else if row.Reason != "" {
			file += " (" + row.Reason + ")"
		}
		cells = append(cells, []string{
			row.ID, row.Kind, cmp.Or(row.Action, row.Severity), row.origin(), strings.Join(row.Tags, ","), file,
		})
	}
	return a.printTable(cells)
}

func (a *app) ruleShowCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "show ID",
		Short:   "Print a rule as it is written, under a comment that says where it comes from",
		Example: "  kelpie rule show no-print\n  kelpie rule show no-print --scope global",
		Args:    cobra.ExactArgs(1),
	}
	scope := addScopeFlag(command, "scope", "show the rule of this `SCOPE`, though another shadows it")
	scope.packs = true
	command.RunE = func(_ *cobra.Command, ids []string) error {
		set := a.workspace().Project().Set
		rule, err := manage.Find(set, ids[0], scope.chosen...)
		if err != nil {
			return err
		}
		text, err := manage.Text(set, rule)
		if err != nil {
			return err
		}
		row := listed(set, rule, manage.WhyInactive(set, rule))
		a.say("# %s rule, from %s: %s:%d", row.Kind, row.origin(), row.File, row.Line)
		if row.Reason != "" {
			a.say("# not running: %s", row.Reason)
		}
		_, err = fmt.Fprint(a.stdout, finding.Printable(string(text)))
		return err
	}
	return command
}
