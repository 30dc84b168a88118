package cli

import (
	"github.com/spf13/cobra"

	"kelpie/cmd/internal/instructions"
)

func (a *app) compileCommand() *cobra.Command {
	var check bool
	command := &cobra.Command{
		Use:   "compile",
		Short: "Write the team's rules into AGENTS.md and CLAUDE.md",
		Long: "Keep a marked block in AGENTS.md and CLAUDE.md current with the team's roles, conventions and rules.\n" +
			"Nothing outside the block changes, and nothing local or global goes into it.",
		Example: "  kelpie compile\n  kelpie compile --check",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			files, result := instructions.Compile(command.Context(), a.config, a.dir)
			for _, file := range files {
				switch {
				case file.Current:
					a.say("%s is current", file.Path)
				case check:
					a.say("%s is out of date; run `kelpie compile`", file.Path)
					result = exitFindings
				default:
					if err := a.confirm(file.Save(), "updated "+file.Path); err != nil {
						return err
					}
				}
			}
			return result
		},
	}
	command.Flags().BoolVar(&check, "check", false, "change nothing, and exit 1 if a file is out of date")
	return command
}
