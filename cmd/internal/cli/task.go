package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/agent"
	"kelpie/cmd/internal/report"
	"kelpie/engine"
	"kelpie/engine/conversation"
	"kelpie/engine/finding"
	"kelpie/engine/inventory"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

func (a *app) taskCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "task",
		Short:   "Steer the work of agents, and run the checks that task rules name",
		Example: "  kelpie task scope src/auth tests\n  kelpie task status\n  kelpie task run tests-pass",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(
		a.taskRunCommand(), a.taskScopeCommand(), a.taskWaiveCommand(), a.taskPauseCommand(), a.taskResumeCommand(),
		a.taskStatusCommand(),
	)
	return command
}

func (a *app) taskRunCommand() *cobra.Command {
	var trust bool
	command := &cobra.Command{
		Use:   "run [ID...]",
		Short: "Run the check that a task rule names, or all of them, and keep a receipt",
		Long: "Run the check that a task rule names, or all of them, and keep a receipt that holds until a file " +
			"changes.\n\n" +
			"Exits 0 if every check passed, 1 if one failed, and 2 if one could not be run.",
		Example: "  kelpie task run tests-pass",
		RunE: func(command *cobra.Command, ids []string) error {
			ctx, stop := interruptible(command.Context())
			defer stop()
			e := a.engine(engine.Options{Trust: trust})
			checks, err := inventory.Checks(ctx, e, a.dir, ids)
			if err != nil {
				_ = a.announce(e.Project(a.dir).Notices) // the rule may be among the broken
				return err
			}
			var outcome, faults error
			for _, check := range checks {
				switch passed, err := check.RunTrusted(ctx, e.Env(), report.Inert(a.stdout)); {
				case err != nil:
					faults = errors.Join(faults, err)
				case passed:
					fmt.Fprintf(a.stdout, "kelpie: %s passed; the receipt holds until a file changes\n",
						a.checkName(check.Rule))
				default:
					fmt.Fprintf(a.stdout, "kelpie: %s failed\n", a.checkName(check.Rule))
					outcome = exitFindings
				}
			}
			return cmp.Or(faults, outcome)
		},
	}
	command.Flags().BoolVar(&trust, "trust", false, "run the check without recorded consent, as in CI")
	return command
}

// checkName tells apart the checks of nested configurations, which may share an id.
func (a *app) checkName(rule *rules.Rule) string {
	if fspath.Within(rule.Origin.Root, a.dir) {
		return finding.OneLine(rule.ID)
	}
	return finding.OneLine(rule.ID + " in " + a.name(rule.Origin.Root))
}

func (a *app) taskScopeCommand() *cobra.Command {
	var lift bool
	command := &cobra.Command{
		Use:   "scope [PATH...]",
		Short: "Set the files, folders and globs that agents may change without asking",
		Long: "Set the files, folders and globs of this work tree that agents may change without asking. With no " +
			"argument, show them.",
		Example: "  kelpie task scope src/auth 'tests/**/test_auth*'\n  kelpie task scope --clear",
		RunE: func(command *cobra.Command, patterns []string) (err error) {
			project := a.engine(engine.Options{}).Project(a.dir)
			var globs []string
			switch {
			case lift && len(patterns) > 0:
				return errors.New("--clear takes no PATH beside it")
			case lift || len(patterns) > 0:
				globs, err = conversation.SetScope(command.Context(), project, a.dir, patterns)
			default:
				globs, err = conversation.Scope(project)
			}
			if err == nil {
				a.showScope(globs)
			}
			return err
		},
	}
	command.Flags().BoolVar(&lift, "clear", false, "let agents change any file again")
	return command
}

func (a *app) showScope(globs []string) {
	fmt.Fprintln(a.stdout, "Scope:", finding.OneLine(cmp.Or(strings.Join(globs, ", "), "any file")))
}

func (a *app) taskWaiveCommand() *cobra.Command {
	var lift bool
	command := &cobra.Command{
		Use:   "waive ID REASON...",
		Short: "Set aside a rule that does not fit the change at hand",
		Long: "Set aside a rule on a task or a change, for the latest conversation here and until the next " +
			"commit.\n\n" +
			"For CI, end a commit's message with the trailer \"" + rules.WaiverTrailer + ": ID REASON\".",
		Example: "  kelpie task waive changelog no user sees this change\n  kelpie task waive --clear changelog",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, words []string) error {
			id, reason := words[0], strings.TrimSpace(strings.Join(words[1:], " "))
			if lift != (reason == "") {
				return errors.New("give a reason after the id, or else --clear")
			}
			if err := conversation.Waive(command.Context(), a.engine(engine.Options{}), a.dir, id, reason); err != nil {
				return err
			}
			if id = finding.OneLine(id); lift {
				fmt.Fprintln(a.stdout, id, "holds again.")
			} else {
				fmt.Fprintf(a.stdout, "Waived %s. For CI, end the commit's message with:\n\n%s: %s %s\n",
					id, rules.WaiverTrailer, id, finding.OneLine(reason))
			}
			return nil
		},
	}
	command.Flags().BoolVar(&lift, "clear", false, "take the waiver back")
	return command
}

func (a *app) taskPauseCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "pause [REASON...]",
		Short:   "Halt every agent in this repository at its next tool call",
		Example: "  kelpie task pause I am rebasing",
		RunE: func(command *cobra.Command, reason []string) error {
			project := a.engine(engine.Options{}).Project(a.dir)
			if err := conversation.Pause(command.Context(), project, strings.Join(reason, " ")); err != nil {
				return err
			}
			fmt.Fprintln(a.stdout,
				"Paused. Agents in this repository halt at their next tool call, until `kelpie task resume`.")
			return nil
		},
	}
}

func (a *app) taskResumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "resume",
		Short:   "Let the agents in this repository go on",
		Example: "  kelpie task resume",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			lifted, err := conversation.Resume(command.Context(), a.engine(engine.Options{}).Project(a.dir), a.dir)
			if err == nil && lifted {
				fmt.Fprintln(a.stdout, "Resumed. An agent that ended its turn waits for your next prompt.")
			} else if err == nil {
				fmt.Fprintln(a.stdout, "This repository was not paused.")
			}
			return err
		},
	}
}

func (a *app) taskStatusCommand() *cobra.Command {
	var line bool
	var from string
	command := &cobra.Command{
		Use:     "status",
		Short:   "Show the scope, the receipts, and what the latest conversations changed and left open",
		Example: "  kelpie task status\n  kelpie task status --line",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if line {
				return a.showStatusLine(command.Context(), from)
			} else if from != "" {
				return errors.New("--agent goes with --line")
			}
			status := conversation.StatusOf(command.Context(), a.engine(engine.Options{}), a.dir)
			if status.Paused {
				fmt.Fprintln(a.stdout, "Paused:", finding.OneLine(cmp.Or(status.PauseReason, "no reason was given")))
			}
			a.showScope(status.Scope)
			for _, receipt := range status.Receipts {
				fmt.Fprintf(a.stdout, "Check %s %s\n", a.checkName(receipt.Rule), receipt.Standing)
			}
			if len(status.Conversations) == 0 {
				fmt.Fprintln(a.stdout, "No conversation has changes on record here.")
			}
			for _, progress := range status.Conversations {
				a.showConversation(progress)
			}
			return a.announce(status.Notices)
		},
	}
	command.Flags().BoolVar(&line, "line", false,
		"print one line for a status bar: a pause, steps, errors and receipts")
	command.Flags().StringVar(&from, "agent", "",
		"show the conversation that the agent with this `NAME` gives on stdin")
	return command
}

func (a *app) showStatusLine(ctx context.Context, from string) error {
	id, dir := "", a.dir
	if from != "" {
		sender, err := agent.Named(agent.Name(from))
		if err != nil {
			return err
		}
		payload, _ := io.ReadAll(io.LimitReader(a.stdin, 1<<20)) // without it, the latest conversation will do
		id, dir = sender.Locate(payload)
		dir = fspath.Real(cmp.Or(dir, a.dir))
	}
	words := conversation.StatusLine(ctx, a.engine(engine.Options{Cache: true}), dir, from, id)
	if words != "" {
		words = "kelpie: " + words
	}
	_, err := fmt.Fprintln(a.stdout, words)
	return err
}

func (a *app) showConversation(status conversation.Progress) {
	fmt.Fprintf(a.stdout, "\nA conversation, last active %s, changed %s:\n", status.Active.Format(time.DateTime),
		finding.Plural(len(status.Files), "file"))
	for _, file := range status.Files {
		line := "  " + a.name(file.Path)
		if file.Deleted {
			line += " (deleted)"
		} else if file.From != "" {
			line += " (was " + a.name(file.From) + ")"
		}
		if file.OutOfScope {
			line += " (out of scope)"
		}
		fmt.Fprintln(a.stdout, line)
	}
	if len(status.Open) > 0 {
		fmt.Fprintf(a.stdout, "It has %s open:%s\n", finding.Plural(len(status.Open), "finding"),
			finding.List(status.Open, a.dir))
	}
}
