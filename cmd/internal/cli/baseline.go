package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/engine/inventory"
)

func (a *app) baselineCommand() *cobra.Command {
	var prune, trust bool
	command := &cobra.Command{
		Use:   "baseline [PATH...]",
		Short: "Accept today's findings, so that only new ones are reported",
		Long: "Record today's findings in .kelpie/baseline.json, which check, the editor and the hooks all honour. " +
			"Commit the file.\n\n" +
			"Entries for other paths, and for rules or files that could not be checked, stay as they are; the " +
			"latter makes the exit code 2.",
		Example: "  kelpie baseline\n  kelpie baseline --prune",
		RunE: func(command *cobra.Command, paths []string) error {
			return a.recordBaseline(command.Context(), a.realPaths(paths), prune, trust)
		},
	}
	command.Flags().BoolVar(&prune, "prune", false,
		"drop the entries that are fixed, follow moved files, and accept nothing new")
	command.Flags().BoolVar(&trust, "trust", false, "run the repository's scripts without recorded consent")
	return command
}

func (a *app) recordBaseline(ctx context.Context, paths []string, prune, trust bool) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	options := engine.Options{Config: a.config, Trust: trust, Cache: true}
	summaries, notices, err := inventory.Baseline(ctx, options, paths, prune)
	for _, summary := range summaries {
		counts := fmt.Sprintf("%d added, %d removed", summary.Added, summary.Removed)
		if summary.Moved > 0 {
			counts += fmt.Sprintf(", %d moved", summary.Moved)
		}
		fmt.Fprintf(a.stdout, "%s accepts %s (%s)\n", a.name(summary.Path), finding.Plural(summary.Total, "finding"),
			counts)
	}
	if err != nil {
		return err
	} else if len(summaries) == 0 {
		fmt.Fprintln(a.stdout, "Nothing was recorded.")
	}
	return a.announce(notices)
}
