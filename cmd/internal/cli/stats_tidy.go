package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/review"
	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/engine/inventory"
)

func (a *app) tidyCommand() *cobra.Command {
	var trust bool
	command := &cobra.Command{
		Use:   "tidy [EXPORT...]",
		Short: "Print a patch that removes what is stale, with its evidence",
		Long: "Print a patch that removes the team's rules that are for no file, suppressions that silence\n" +
			"nothing, and baseline entries that are fixed. It changes no file, and removes no rule for being quiet.\n" +
			"A rule that has fired, in your log or in a teammate's export, stays.",
		Example: "  kelpie stats tidy\n  kelpie stats tidy | git apply",
		RunE: func(command *cobra.Command, exports []string) error {
			return a.tidy(command.Context(), engine.Options{Config: a.config, Trust: trust, Cache: true}, exports)
		},
	}
	command.Flags().BoolVar(&trust, "trust", false, "run the repository's scripts without recorded consent")
	return command
}

func (a *app) tidy(ctx context.Context, options engine.Options, exports []string) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	project := engine.New(options).Project(a.dir)
	if !project.Configured {
		return errNoRules
	}
	usage, err := review.ReadUsage(project.Set, exports)
	if err != nil {
		return err
	}
	stale, err := inventory.FindStale(ctx, options, project.Top)
	if err != nil {
		return err
	}
	patch := review.NewPatch(ctx, stale, project.Top, usage)
	text, err := patch.Text()
	if err != nil {
		return err
	} else if isTerminal(a.stdout) { // anywhere else it must stay a patch that applies
		text = finding.Printable(text)
	}
	if _, err := fmt.Fprint(a.stdout, text); err != nil {
		return err
	}
	if err = a.announce(patch.Notices); err == nil && text == "" {
		fmt.Fprintln(a.stderr, "kelpie: there is nothing to remove")
	}
	return err
}
