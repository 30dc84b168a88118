package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/instructions"
	"kelpie/cmd/internal/manage"
	"kelpie/cmd/internal/setup"
	"kelpie/engine/finding"
	"kelpie/rules"
)

// A learning is one run of `kelpie learn`.
type learning struct {
	*app
	setup.Lesson
	draft                   manage.Draft
	scope                   *scopeFlag
	deny, ask, warn, dryRun bool
}

func (a *app) learnCommand() *cobra.Command {
	l := &learning{app: a}
	command := &cobra.Command{
		Use:   "learn TEXT",
		Short: "Record a correction as a rule or a convention",
		Long: "Record a correction. With --command, --path, --tool, --calls, --refers, --imports or --prose it is a\n" +
			"rule, and agents are given TEXT when they break it. Without, it is a convention, which they read\n" +
			"and nothing enforces.",
		Example: "  kelpie learn \"Use uv add, not pip install\" --command 'pip install'\n" +
			"  kelpie learn \"Never touch migrations without asking\" --path 'migrations/**' --ask\n" +
			"  kelpie learn \"Read settings through app.config\" --calls os.getenv --lang python\n" +
			"  kelpie learn \"Do not derive state in an effect\" --prose --path '**/*.tsx'\n" +
			"  kelpie learn \"Write commit subjects in the imperative\"",
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, words []string) error {
			l.Text = strings.TrimSpace(strings.Join(words, " "))
			return l.run(command.Context())
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&l.Commands, "command", nil,
		"stop this `COMMAND`, such as 'git push --force|-f'; may be repeated")
	flags.StringArrayVar(&l.Paths, "path", nil,
		"stop edits to this `GLOB`, or limit another kind of rule to it; may be repeated")
	flags.StringArrayVar(&l.Tools, "tool", nil,
		"stop this `TOOL`, such as read, fetch or mcp__server__*; may be repeated")
	addMeaningFlags(command, &l.Meaning)
	flags.StringSliceVarP(&l.Languages, "lang", "l", nil, "the `LANGUAGE` of those names; may be repeated")
	flags.BoolVar(&l.Prose, "prose", false, "have a model judge each change against TEXT")
	flags.BoolVar(&l.deny, "deny", false, "refuse the call (the default)")
	flags.BoolVar(&l.ask, "ask", false, "ask the person first")
	flags.BoolVar(&l.warn, "warn", false, "only advise the agent")
	flags.StringVar(&l.ID, "id", "", "name the rule `ID` and not by its first words")
	l.scope = addScopeFlag(command, "scope", "save in this `SCOPE`: "+scopeChoice)
	flags.StringArrayVar(&l.draft.Invalid, "invalid", nil, "a test `CASE` that the rule must stop; may be repeated")
	flags.StringArrayVar(&l.draft.Valid, "valid", nil, "a test `CASE` that it must let through; may be repeated")
	flags.BoolVar(&l.draft.Replace, "replace", false, "replace the scope's rule with the same id")
	flags.BoolVar(&l.dryRun, "dry-run", false, "print what would be saved")
	flags.SortFlags = false
	command.MarkFlagsMutuallyExclusive("deny", "ask", "warn")
	command.MarkFlagsMutuallyExclusive("command", "tool", "prose", "calls", "refers", "imports")
	command.MarkFlagsMutuallyExclusive("command", "path")
	return command
}

func (l *learning) run(ctx context.Context) (err error) {
	if l.Text == "" {
		return errors.New("the text is empty; say what agents should do")
	}
	for action, chosen := range map[rules.Action]bool{rules.Deny: l.deny, rules.Ask: l.ask, rules.Warn: l.warn} {
		if chosen {
			l.Action = action
		}
	}
	if l.draft.Scope = l.scopeOrUsual(l.scope); l.IsConvention() {
		err = l.saveConvention()
	} else {
		err = l.saveRule(ctx)
	}
	if err != nil || l.dryRun || l.draft.Scope != rules.ScopeProject {
		return err
	}
	return l.recompile(ctx)
}

func (l *learning) saveRule(ctx context.Context) error {
	spec, err := l.Rule()
	if err != nil {
		return err
	}
	l.workspace().Anchor(spec, l.draft.Scope)
	if l.draft.Text = spec.YAML(); l.dryRun {
		_, err = l.stdout.Write(l.draft.Text)
		return err
	}
	l.draft.MadeUpID = l.ID == ""
	return l.addRule(ctx, l.draft)
}

func (l *learning) saveConvention() error {
	if l.Action != rules.NoAction || l.ID != "" || len(l.draft.Valid)+len(l.draft.Invalid)+len(l.Languages) > 0 {
		return errors.New("those flags are for a rule; " +
			"say what it is about with --command, --path, --tool, --calls, --refers, --imports or --prose")
	}
	config := l.workspace().ConfigFile(l.draft.Scope)
	if l.dryRun {
		l.say("would add a convention to %s", config)
		return nil
	}
	return l.confirm(l.workspace().Append(l.draft.Scope, []string{"conventions"}, l.Text),
		"added a convention to "+config+"; nothing enforces it, but --command, --path or --prose would")
}

// recompile updates the blocks that exist. Adding one is the person's choice.
func (l *learning) recompile(ctx context.Context) error {
	files, err := instructions.Compile(ctx, l.config, l.dir)
	if err != nil { // the lesson is saved all the same
		fmt.Fprintln(l.stderr, "kelpie: AGENTS.md and CLAUDE.md were not updated:", finding.Printable(err.Error()))
	}
	for _, file := range files {
		if file.HasBlock && !file.Current {
			if err := l.confirm(file.Save(), "updated "+file.Path); err != nil {
				return err
			}
		}
	}
	if l.IsConvention() && err == nil && !instructions.AnyHasBlock(files) {
		l.say("`kelpie compile` puts it in AGENTS.md and CLAUDE.md")
	}
	return nil
}
