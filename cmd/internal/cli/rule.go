package cli

import "github.com/spf13/cobra"

func (a *app) ruleCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rule",
		Short: "Write, list and manage rules",
		Example: "  kelpie rule list\n  kelpie rule tree --lang python --code 'print(1)'\n  kelpie rule try --lang " +
			"python --pattern 'print($$$ARGS)'",
	}
	command.AddCommand(
		a.ruleListCommand(),
		a.ruleShowCommand(),
		a.ruleAddCommand(),
		a.ruleEditCommand(),
		a.ruleRemoveCommand(),
		a.rulePromoteCommand(),
		a.ruleExcludeCommand(),
		a.ruleIncludeCommand(),
		a.ruleProfileCommand(),
		a.ruleDisableCommand(),
		a.ruleEnableCommand(),
		a.ruleTreeCommand(),
		a.ruleTryCommand(),
		a.ruleSchemaCommand(),
		a.rulePromptCommand(),
	)
	return command
}
