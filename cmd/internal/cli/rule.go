package cli

import "github.com/spf13/cobra"

func (a *app) ruleCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "rule",
		Short:   "Write, list and manage rules",
		Example: "  kelpie rule tree --lang python --code 'print(1)'\n  kelpie rule try --lang python --pattern 'print($$$ARGS)'",
	}
	command.AddCommand(
		a.ruleTreeCommand(),
		a.ruleTryCommand(),
		a.rulePromptCommand(),
	)
	return command
}
