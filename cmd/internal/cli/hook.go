package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/hook"
)

// IsHook reports whether args are a hook's, which needs none of this package.
func IsHook(args []string) bool {
	return len(args) > 0 && args[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}

func (a *app) hookCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "hook --agent NAME",
		Short: "Answer one event of a coding agent",
		Long: "Reads one payload on stdin and prints the agent's own JSON, or nothing.\n" +
			"It exits 0, or 2 to answer an agent that reads nothing else.\n" +
			"`kelpie install` tells the agents to run it.",
		Example: `  echo '{"hook_event_name": "PreToolUse", "tool_name": "Bash",
         "tool_input": {"command": "git push -f"}}' | kelpie hook --agent claude-code`,
		// cobra would exit 2 for a bad flag, which blocks the agent.
		DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			if !IsHook(append([]string{"hook"}, args...)) {
				return command.Help()
			}
			if status := hook.Run(version, args, a.stdin, a.stdout, a.stderr); status != 0 {
				return exitCode(status)
			}
			return nil
		},
	}
	command.Flags().String("agent", "", "the agent's `NAME`: "+agentNames())
	command.Flags().String("event", "", "the agent's name for the `EVENT`, if the payload lacks it")
	command.Flags().String("from", "", "a `LABEL` for the settings that run this hook; of several, one answers")
	return command
}
