package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/engine/trust"
	"kelpie/rules"
)

func (a *app) trustCommand() *cobra.Command {
	var show, revoke, yes bool
	command := &cobra.Command{
		Use:   "trust [ID...]",
		Short: "Allow this repository's rules to run their scripts",
		Long: "Show the commands that this repository's rules would run, " +
			"and record your consent outside the repository.\n" +
			"Consent lapses for a rule when its command, or a script file that it names, changes.",
		Example: "  kelpie trust\n  kelpie trust --show\n  kelpie trust ruff",
		RunE: func(command *cobra.Command, ids []string) error {
			e := a.engine(engine.Options{})
			if revoke {
				return a.revoke(e.Project(a.dir), ids)
			}
			requests, err := a.requests(command.Context(), e, ids)
			if err != nil {
				return err
			}
			pending := a.showRequests(requests)
			if show || len(pending) == 0 {
				return nil
			}
			if person := a.dialog(); !yes && person != nil &&
				!person.agree("Let these run as you, in hooks, editors and checks?", false) {
				fmt.Fprintln(a.stdout, "Nothing was trusted.")
				return exitFindings
			}
			for _, request := range pending {
				if err := request.Grant(); err != nil {
					return err
				}
			}
			fmt.Fprintf(a.stdout, "Trusted %s.\n", finding.Plural(len(pending), "rule"))
			return nil
		},
	}
	flags := command.Flags()
	flags.BoolVar(&show, "show", false, "show what would run, and record nothing")
	flags.BoolVar(&revoke, "revoke", false, "withdraw all consent for this repository")
	flags.BoolVarP(&yes, "yes", "y", false, "do not ask, even on a terminal")
	command.MarkFlagsMutuallyExclusive("show", "revoke", "yes")
	return command
}

func (a *app) revoke(project *engine.Project, ids []string) error {
	if len(ids) > 0 {
		return errors.New("--revoke withdraws all consent, and takes no ID")
	}
	if err := trust.Revoke(project.Set); err != nil {
		return err
	}
	fmt.Fprintln(a.stdout, "No rule of this repository is trusted now.")
	return nil
}

// requests takes in the configurations nested anywhere in the repository, so
// that one `kelpie trust` is enough from any folder.
func (a *app) requests(ctx context.Context, e *engine.Engine, ids []string) (requests []*trust.Request, err error) {
	here := e.Project(a.dir)
	projects := append([]*engine.Project{here}, e.Nested(ctx, here.Top)...) // git may ignore this folder
	var broken finding.Result
	seen := map[*rules.Rule]bool{}
	for _, project := range projects {
		broken.Notify(project.Notices...)
		for _, rule := range project.Rules {
			if seen[rule] || len(ids) > 0 && !slices.Contains(ids, rule.ID) {
				continue
			}
			seen[rule] = true
			if request := trust.Examine(project.Set, rule); request != nil {
				requests = append(requests, request)
			}
		}
	}
	_ = a.announce(broken.Notices) // a broken rule is no reason to withhold consent from the rest
	for _, id := range ids {
		if !slices.ContainsFunc(requests, func(request *trust.Request) bool { return request.Rule.ID == id }) {
			return nil, fmt.Errorf("no rule with the id %q needs trust; see `kelpie trust --show`", id)
		}
	}
	return requests, nil
}

// showRequests returns those that are not trusted yet.
func (a *app) showRequests(requests []*trust.Request) (pending []*trust.Request) {
	if len(requests) == 0 {
		fmt.Fprintln(a.stdout, "No rule here needs trust.")
	}
	for _, request := range requests {
		state := "trusted"
		if request.Err() != nil {
			state, pending = "not trusted", append(pending, request)
		}
		rule := request.Rule
		fmt.Fprintf(a.stdout, "%s (%s): %s\n", finding.OneLine(rule.ID), a.name(rule.Origin.File), state)
		fmt.Fprintln(a.stdout, request.Terms())
	}
	return pending
}
