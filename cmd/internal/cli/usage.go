package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/rules"
)

// explainMisuse words the errors of a command line, for command and all below
// it. cobra's own count arguments and speak of flag groups, and for a slip such
// as `kelpie pack get` it would print the help and exit 0.
func explainMisuse(command *cobra.Command) {
	if command.HasSubCommands() {
		if !strings.Contains(command.Use, "...") { // one that takes files tells them from verbs itself
			command.Args = knownVerb
		}
		if !command.Runnable() {
			command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
		}
	} else if accepts := command.Args; accepts != nil {
		command.Args = func(command *cobra.Command, args []string) error {
			if accepts(command, args) == nil {
				return nil
			} else if len(args) == 0 {
				return withHelp(command, fmt.Errorf("an argument is missing from `%s`", usage(command)))
			}
			return withHelp(command, fmt.Errorf("`%s` has no place for %q", usage(command), args[len(args)-1]))
		}
	}
	for _, child := range command.Commands() {
		explainMisuse(child)
	}
}

func knownVerb(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var verbs []string
	for _, child := range command.Commands() {
		if child.IsAvailableCommand() {
			verbs = append(verbs, child.Name())
		}
	}
	return withHelp(command, rules.Unknown("command", args[0], verbs))
}

// checkFlagGroups runs just before cobra would check them itself.
func checkFlagGroups(command *cobra.Command, _ []string) error {
	err := command.ValidateFlagGroups()
	if err == nil {
		return nil
	}
	_, rest, _ := strings.Cut(err.Error(), "[")
	group, fault, _ := strings.Cut(rest, "]")
	flags := func(joint string) string { return "--" + strings.ReplaceAll(group, " ", " "+joint+" --") }
	switch {
	case strings.Contains(fault, "is required"):
		err = fmt.Errorf("give %s", flags("or"))
	case strings.Contains(fault, "must all be set"):
		err = fmt.Errorf("give both %s", flags("and"))
	default:
		err = fmt.Errorf("give only one of %s", flags("and"))
	}
	return withHelp(command, err)
}

func withHelp(command *cobra.Command, err error) error {
	return fmt.Errorf("%w (see `%s --help`)", err, command.CommandPath())
}

func usage(command *cobra.Command) string { return strings.TrimSuffix(command.UseLine(), " [flags]") }
