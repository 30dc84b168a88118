package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/report"
	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/engine/ruletest"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

func (a *app) testCommand() *cobra.Command {
	var options ruletest.Options
	var filter string
	var trust bool
	command := &cobra.Command{
		Use:   "test",
		Short: "Run the rules' own tests",
		Long: "Run the valid and invalid cases in .kelpie/tests and in sgconfig.yml's test folders, here and " +
			"below.\n\n" +
			"Exits 0 if all pass, 1 if any fails, and 2 if a rule or test could not be run.",
		Example: "  kelpie test\n  kelpie test --filter '^no-' --update-all",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			wanted, err := regexp.Compile(filter)
			if err != nil {
				return fmt.Errorf("--filter: %w", err)
			}
			options.Wanted = func(rule *rules.Rule) bool { return wanted.MatchString(rule.ID) }
			e := a.engine(engine.Options{Trust: trust, Cache: true})
			ctx, stop := interruptible(command.Context())
			defer stop()
			outcomes, notices := ruletest.RunTree(ctx, e, a.dir, options)
			if project := e.Project(a.dir); !project.Configured && len(project.Rules)+len(outcomes)+len(notices) == 0 {
				return errNoRules
			}
			if filter != "" && len(outcomes)+len(notices) == 0 {
				return fmt.Errorf("no rule with tests has an id that matches %q; cases go in .kelpie/tests", filter)
			}
			passed := a.printOutcomes(outcomes)
			if err := a.announce(notices); err != nil || passed {
				return err
			}
			return exitFindings
		},
	}
	flags := command.Flags()
	flags.StringVarP(&filter, "filter", "f", "", "test only the rules whose id matches `REGEX`")
	flags.BoolVar(&options.SkipSnapshots, "skip-snapshot-tests", false, "check only whether each case fires")
	flags.BoolVarP(&options.UpdateSnapshots, "update-all", "U", false,
		"record each invalid case's finding as its snapshot")
	flags.BoolVar(&trust, "trust", false, "run the repository's scripts without recorded consent, as in CI")
	command.MarkFlagsMutuallyExclusive("skip-snapshot-tests", "update-all")
	return command
}

var errNoRules = errors.New("no rules were found; run `kelpie init`, or name a configuration with -c")

// printOutcomes reports whether every rule passed.
func (a *app) printOutcomes(outcomes []ruletest.Outcome) bool {
	failed := 0
	for _, outcome := range outcomes {
		id := finding.OneLine(outcome.Rule.ID)
		switch {
		case len(outcome.Failures) > 0:
			failed++
			fmt.Fprintf(a.stdout, "FAIL %s: %d of %s\n", id, len(outcome.Failures),
				finding.Plural(outcome.Cases, "case"))
		case outcome.Updated > 0:
			fmt.Fprintf(a.stdout, "ok   %s: %s, %s updated\n", id, finding.Plural(outcome.Cases, "case"),
				finding.Plural(outcome.Updated, "snapshot"))
		default:
			fmt.Fprintf(a.stdout, "ok   %s: %s\n", id, finding.Plural(outcome.Cases, "case"))
		}
		for _, failure := range outcome.Failures {
			place := failure.Case.Place
			place.File = fspath.Relative(a.dir, place.File)
			text := fmt.Sprintf("  %s: %s\n    | %s\n", place,
				strings.ReplaceAll(strings.TrimSpace(failure.Reason), "\n", "\n    "),
				strings.ReplaceAll(strings.TrimRight(failure.Case.Value, "\n"), "\n", "\n    | "))
			fmt.Fprint(report.Inert(a.stdout), finding.Printable(text))
		}
	}
	fmt.Fprintf(a.stdout, "%d passed, %d failed\n", len(outcomes)-failed, failed)
	return failed == 0
}
