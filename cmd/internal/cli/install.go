package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/agent"
	"kelpie/cmd/internal/install"
	"kelpie/engine"
)

func (a *app) installCommand() *cobra.Command {
	return a.wiringCommand(install.Options{}, "those on this machine", &cobra.Command{
		Use:   "install",
		Short: "Add kelpie's hooks and skills to your coding agents",
		Example: `  kelpie install                          # every agent on this machine, user-wide
  kelpie install --agent codex --project  # settings to commit for the team
  kelpie install --dry-run`,
	})
}

func (a *app) uninstallCommand() *cobra.Command {
	return a.wiringCommand(install.Options{Remove: true}, "all", &cobra.Command{
		Use:     "uninstall",
		Short:   "Remove what install added",
		Example: "  kelpie uninstall\n  kelpie uninstall --agent codex --project",
	})
}

func (a *app) wiringCommand(options install.Options, byDefault string, command *cobra.Command) *cobra.Command {
	names := command.Flags().StringSlice("agent", nil, "only the agent with this `NAME`: "+agentNames()+" (default "+
		byDefault+")")
	project := command.Flags().Bool("project", false, "change this project's settings, not your own")
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "show the changes and make none")
	command.Args = cobra.NoArgs
	command.RunE = func(*cobra.Command, []string) error {
		for _, text := range *names {
			named, err := agent.Named(agent.Name(text))
			if err != nil {
				return err
			}
			if !slices.Contains(options.Agents, named.Name) {
				options.Agents = append(options.Agents, named.Name)
			}
		}
		if *project {
			options.Project = a.engine(engine.Options{}).Project(a.dir).Top
		}
		return install.Run(options, a.stdout)
	}
	return command
}

func agentNames() string { return strings.Join(agent.Names(), ", ") }
