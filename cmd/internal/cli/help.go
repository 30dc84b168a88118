package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// fitHelp keeps the top command's help to a screen of 24 lines by 80 columns.
// Every other command keeps cobra's.
func fitHelp(root *cobra.Command) {
	usual := root.HelpFunc()
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		if command != root {
			usual(command, args)
			return
		}
		out := root.OutOrStdout()
		fmt.Fprintf(out, "%s.\nUsage: kelpie [-c CONFIG] COMMAND\n\n", root.Short)
		for _, child := range root.Commands() {
			if child.IsAvailableCommand() && child.Name() != "completion" {
				fmt.Fprintf(out, "  %-10s %s\n", child.Name(), child.Short)
			}
		}
		fmt.Fprint(out, "\nStart with `kelpie init`. Also: COMMAND --help, --version, completion SHELL.\n")
	})
}
