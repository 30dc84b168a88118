package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/agent"
	"kelpie/engine"
	"kelpie/engine/check/gate"
	"kelpie/engine/conversation"
	"kelpie/engine/finding"
	"kelpie/engine/toolcall"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

func (a *app) explainCommand() *cobra.Command {
	var tool string
	var trust, last bool
	command := &cobra.Command{
		Use:   "explain (LINE | --tool TOOL [PATH] | --last)",
		Short: "Show what would be decided for a shell line or a tool call, and why",
		Long: "Show what would be decided for a shell line or a tool call, and why. The line is never run.\n" +
			"A LINE of - is read from standard input. Exit 1 means deny or ask, and 2 that something was not checked.",
		Example: "  kelpie explain 'cd api && git push -uf origin main'\n" +
			"  kelpie explain --tool edit uv.lock\n" +
			"  kelpie explain --tool mcp__github__delete_file\n" +
			"  kelpie explain --last",
		RunE: func(command *cobra.Command, arguments []string) error {
			if last && len(arguments) == 0 {
				a.printLastHooks()
				return nil
			}
			if last || len(arguments) > 1 || len(arguments) == 0 && tool == "shell" {
				return errors.New("give the whole line or path as one argument, in quotes; see `kelpie explain --help`")
			}
			e, text := a.engine(engine.Options{Trust: trust}), strings.Join(arguments, "")
			if text == "-" {
				file, err := a.readArgument(text, e.Project(a.dir).Settings.Limits.ShellLine, "limits.shellLine")
				if err != nil {
					return err
				}
				text = string(file.Text)
			}
			call, err := callOf(tool, text, a.dir)
			if err != nil {
				return err
			}
			ctx, stop := interruptible(command.Context())
			defer stop()
			verdict := conversation.Explain(ctx, e, call)
			a.printVerdict(&verdict)
			if err := a.announce(verdict.Notices); err != nil || verdict.Action < rules.Ask {
				return err
			}
			return exitFindings
		},
	}
	command.Flags().StringVar(&tool, "tool", "shell",
		"judge a call of this `TOOL`, such as edit, delete, read or mcp__server__tool")
	command.Flags().BoolVar(&trust, "trust", false, "run the rules' scripts without recorded consent")
	command.Flags().BoolVar(&last, "last", false, "show what the last hooks here looked at, ran and decided")
	return command
}

func (a *app) printLastHooks() {
	const count = 10
	accounts := conversation.LastHooks(a.engine(engine.Options{}).Project(a.dir), count)
	if len(accounts) == 0 {
		fmt.Fprintln(a.stdout, "No hook has run here lately; `kelpie doctor` says whether any is installed.")
	}
	for _, account := range accounts {
		fmt.Fprintln(a.stdout, account)
	}
}

// callOf takes a tool by kelpie's name for it or by an agent's.
func callOf(tool, text, dir string) (toolcall.Call, error) {
	kind := tool
	if known := agent.KindOf(tool); known != toolcall.Other && !strings.EqualFold(tool, string(toolcall.PowerShell)) {
		kind = string(known)
	}
	call := gate.ParseCall(kind+" "+text, dir)
	if call.Name = tool; call.Tool == toolcall.Other && text != "" {
		return call, fmt.Errorf("tool %q takes no path that kelpie knows of; use edit, write, delete, read or search",
			tool)
	}
	return call, nil
}

// printVerdict lists what the call does, each with the rules that it meets,
// and then what the agent would be told.
func (a *app) printVerdict(verdict *conversation.Decision) {
	if verdict.Action == rules.NoAction {
		fmt.Fprintln(a.stdout, "pass")
	} else {
		fmt.Fprintln(a.stdout, verdict.Action)
	}
	var subjects []string
	if verdict.Parts != nil { // a pause stops the call before any rule sees it
		subjects = verdict.Parts()
	}
	met := map[string][]string{}
	for _, hit := range verdict.Hits {
		text := fmt.Sprintf("%s: %s", hit.Rule.Action, hit.Rule.ID)
		if place := hit.Rule.Origin.Place; place.File != "" {
			place.File, place.Column = fspath.Relative(a.dir, place.File), 0
			text += fmt.Sprintf(" (%s)", place)
		}
		if hit.LiftedBy != nil {
			text += ", set aside by " + hit.LiftedBy.ID
		}
		if !slices.Contains(met[hit.Subject], text) {
			met[hit.Subject] = append(met[hit.Subject], text)
		}
	}
	for _, subject := range subjects {
		fmt.Fprintln(a.stdout, " ", finding.OneLine(subject))
		for _, text := range met[subject] {
			fmt.Fprintln(a.stdout, "   ", finding.OneLine(text))
		}
	}
	if verdict.Words != "" {
		fmt.Fprintf(a.stdout, "\n%s\n", verdict.Words)
	}
}
