package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/review"
	"kelpie/engine"
	"kelpie/engine/inventory"
	"kelpie/engine/stats"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

func (a *app) statsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "stats [EXPORT...]",
		Short: "Show which rules fire, get fixed, get suppressed and cost time",
		Long: "Show which rules fire, get fixed, get suppressed and cost time, and how long hooks take.\n" +
			"Teammates' exports are added to your own figures.\n\n" +
			"The log stays on this machine for 30 days. It holds rule ids, outcomes and times,\n" +
			"and never code, paths, commands or prompts.",
		Example: "  kelpie stats\n  kelpie stats export > ann.json\n  kelpie stats ann.json bo.json",
		Args: func(command *cobra.Command, exports []string) error {
			if len(exports) > 0 && (strings.ContainsAny(exports[0], `./\`) || fspath.Exists(exports[0])) {
				return nil
			}
			return knownVerb(command, exports)
		},
		RunE: func(command *cobra.Command, exports []string) error {
			reviewed, comments, err := a.review(command.Context(), exports)
			if err == nil {
				fmt.Fprint(a.stdout, reviewed.Text(comments, a.dir))
			}
			return err
		},
	}
	command.AddCommand(a.tidyCommand())
	add := func(name, short string, run func(context.Context) error) {
		command.AddCommand(&cobra.Command{
			Use: name, Short: short, Example: "  kelpie stats " + name, Args: cobra.NoArgs,
			RunE: func(command *cobra.Command, _ []string) error { return run(command.Context()) },
		})
	}
	add("suppressions", "List the comments that silence rules, with their reasons", a.listSuppressions)
	add("export", "Print the totals as JSON, with no path, code or time of day", a.exportStats)
	add("clear", "Delete the log", func(context.Context) error {
		return a.confirm(stats.Clear(), "the log is deleted")
	})
	add("off", "Stop recording, in every repository", func(context.Context) error {
		return a.confirm(a.setStats(false), "recording is off; `kelpie stats clear` deletes what the log holds")
	})
	add("on", "Record again", func(context.Context) error { return a.confirm(a.setStats(true), "recording is on") })
	return command
}

func (a *app) setStats(on bool) error {
	return a.workspace().Set(rules.ScopeGlobal, []string{"stats"}, on)
}

func (a *app) review(ctx context.Context, exports []string) (*review.Review, []inventory.Suppression, error) {
	e := a.engine(engine.Options{})
	project := e.Project(a.dir)
	if !project.Settings.User.Stats {
		fmt.Fprintln(a.stderr, "kelpie: recording is off; `kelpie stats on` starts it")
	}
	usage, err := review.ReadUsage(project.Set, exports)
	if err != nil {
		return nil, nil, err
	}
	listing := e.ListProject(ctx, project.Top)
	comments := inventory.Suppressions(ctx, e, listing)
	return review.New(ctx, e, listing, usage, comments), comments, nil
}

func (a *app) exportStats(ctx context.Context) error {
	stats.GiveName()
	reviewed, _, err := a.review(ctx, nil)
	if err != nil {
		return err
	}
	return a.printJSON(reviewed)
}

func (a *app) listSuppressions(ctx context.Context) error {
	e := a.engine(engine.Options{})
	comments := inventory.Suppressions(ctx, e, e.ListProject(ctx, e.Project(a.dir).Top))
	if len(comments) == 0 {
		fmt.Fprintln(a.stderr, "kelpie: no comment silences a rule")
	}
	_, err := fmt.Fprint(a.stdout, review.Comments(comments, a.dir))
	return err
}
