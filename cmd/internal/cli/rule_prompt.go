package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/check/prose"
	"kelpie/engine/finding"
)

// bytesPerToken is a rough figure for code, whatever the model.
const bytesPerToken = 4

func (a *app) rulePromptCommand() *cobra.Command {
	var selection engine.Selection
	command := &cobra.Command{
		Use:     "prompt [PATH...]",
		Short:   "Print what the judge of prose rules would be sent, and send nothing",
		Example: "  kelpie rule prompt src/app.tsx\n  kelpie rule prompt --since origin/main",
		RunE: func(command *cobra.Command, paths []string) error {
			selection.Paths = a.realPaths(paths)
			e := a.engine(engine.Options{})
			subject, notices, err := subjectOf(command.Context(), e, selection)
			if err != nil {
				return err
			}
			calls, unread := prose.New(e.Env()).Prompts(subject)
			size := 0
			for i, call := range calls {
				text := call.Prompt().String()
				if size += len(text); isTerminal(a.stdout) {
					text = finding.Printable(text)
				}
				if i > 0 {
					fmt.Fprintln(a.stdout)
				}
				fmt.Fprint(a.stdout, text)
			}
			fmt.Fprintf(a.stderr, "kelpie: %s, %s, about %s\n",
				finding.Plural(len(calls), "call"), finding.Plural(size, "byte"),
				finding.Plural(size/bytesPerToken, "token"))
			return a.announce(append(notices, unread...))
		},
	}
	command.Flags().StringVar(&selection.Since, "since", "",
		"show the change since the branch left `REF`, and not whole files")
	command.Flags().BoolVar(&selection.Staged, "staged", false, "show the change in git's index, and not whole files")
	return command
}

// subjectOf reads the selected change or, if none is named, lists whole files.
func subjectOf(ctx context.Context, e *engine.Engine, of engine.Selection) (check.Subject, []finding.Notice, error) {
	if of.Since == "" && !of.Staged {
		listing := e.List(ctx, of.Paths)
		return listing.Subject(), listing.Notices, nil
	}
	diff, err := e.Diff(ctx, of)
	if err != nil {
		return check.Subject{}, nil, err
	}
	return diff.Subject, diff.Notices, nil
}
