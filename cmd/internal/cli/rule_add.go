package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/manage"
	"kelpie/engine/finding"
)

func (a *app) ruleAddCommand() *cobra.Command {
	var draft manage.Draft
	var spec manage.Spec
	var from, tests, fix string
	command := &cobra.Command{
		Use:   "add (--from FILE | --id ID ...)",
		Short: "Check a new rule, run its tests, count its hits and save it",
		Long: "Check a new rule, run its tests, count its hits in the project as it is, and save it.\n\n" +
			"Nothing is saved if the rule is not valid (exit 2) or fails a test (exit 1).",
		Example: "  kelpie rule add --from no-print.yml --invalid 'print(1)' --valid 'log.info(1)'\n" +
			"  kelpie rule add --id no-eval --lang python --calls eval --message 'Parse it instead.'\n" +
			"  kelpie rule add --id no-db --lang ts --imports 'src/db/**' --files src/ui --message 'Use the API.'\n" +
			"  kelpie rule add --id no-any --lang ts --pattern '$X as any' --message 'Give it its type.'\n" +
			"  kelpie rule add --scope global --id no-force-push --command 'git push --force|-f' \\\n" +
			"    --message 'Use --force-with-lease.'",
		Args: cobra.NoArgs,
	}
	scope := addScopeFlag(command, "scope", "save the rule in this `SCOPE`: "+scopeChoice)
	flags := command.Flags()
	flags.StringVar(&from, "from", "", "read the rule from this `FILE`, or - for standard input")
	flags.StringVar(&tests, "tests", "", "read its tests from this `FILE`")
	flags.StringArrayVar(&draft.Invalid, "invalid", nil, "add a test `CASE` on which it must fire; may be repeated")
	flags.StringArrayVar(&draft.Valid, "valid", nil, "add a test `CASE` on which it must not; may be repeated")
	flags.BoolVar(&draft.Replace, "replace", false, "replace the scope's rule of the same id")
	flags.BoolVar(&draft.Trust, "trust", false,
		"run the rule's script for its tests and hits, without recorded consent")
	flags.StringVar(&spec.ID, "id", "", "build the rule from flags, under this `ID`")
	flags.StringVarP(&spec.Rule.Pattern, "pattern", "p", "", "a structural rule: the `CODE` to find")
	addMeaningFlags(command, &spec.Rule.Meaning)
	flags.StringVar(&fix, "rewrite", "", "give the pattern this `TEMPLATE` as its fix")
	flags.StringArrayVar(&spec.Command, "command", nil,
		"a command rule: the `WORDS`, such as 'git push --force|-f'; may be repeated")
	flags.StringSliceVar(&spec.Tool.Names, "tool", nil,
		"a tool rule: the `NAME` of the call, such as edit, read or fetch")
	flags.StringArrayVar(&spec.Tool.Paths, "path", nil, "a tool rule: a `GLOB` over the paths that the call touches")
	flags.StringVar(&spec.Run, "run", "", "a script rule: the `COMMAND` that checks the files")
	flags.StringVar(&spec.Judge, "judge", "", "a prose rule: its `TEXT`, for a model to judge by")
	flags.StringSliceVarP(&spec.Languages, "lang", "l", nil, "the `LANGUAGE` of the files; may be repeated")
	flags.StringVarP(&spec.Message, "message", "m", "", "the `TEXT` that people see")
	flags.StringVar(&spec.Prompt, "prompt", "", "the `TEXT` that tells an agent what to do instead")
	flags.StringVar(&spec.Severity, "severity", "", "the `LEVEL`: error (the default), warning, info or hint")
	flags.StringVar(&spec.Action, "action", "", "the `ACTION` before a tool runs: deny, ask, warn or allow")
	flags.StringSliceVar(&spec.Tags, "tag", nil, "give it a `TAG`; may be repeated")
	flags.StringArrayVar(&spec.Files, "files", nil, "check only the files that match `GLOB`; may be repeated")
	flags.StringArrayVar(&spec.Ignores, "ignores", nil, "leave out the files that match `GLOB`; may be repeated")
	flags.SortFlags = false
	command.MarkFlagsOneRequired("from", "id")
	for _, part := range []string{
		"id", "pattern", "calls", "refers", "imports", "rewrite", "command", "tool", "path", "run", "judge", "lang",
		"message", "prompt", "severity", "action", "tag", "files", "ignores",
	} {
		command.MarkFlagsMutuallyExclusive("from", part)
	}
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		if flags.Changed("rewrite") {
			spec.Fix = &fix
		}
		if draft.Scope = a.scopeOrUsual(scope); from == "" {
			if err := checkRuleFlags(spec); err != nil {
				return err
			}
			a.workspace().Anchor(&spec, draft.Scope)
			draft.Text = spec.YAML()
		}
		if err := a.readDraft(&draft, from, tests); err != nil {
			return err
		}
		return a.addRule(command.Context(), draft)
	}
	return command
}

// addMeaningFlags adds the flags that pick code by what its names refer to.
func addMeaningFlags(command *cobra.Command, meaning *manage.Meaning) {
	flags := command.Flags()
	flags.StringArrayVar(&meaning.Calls, "calls", nil,
		"find calls of this `NAME`, such as os.getenv, however it is imported; may be repeated")
	flags.StringArrayVar(&meaning.Refers, "refers", nil, "find each use of this `NAME`; may be repeated")
	flags.StringArrayVar(&meaning.Imports, "imports", nil,
		"find imports of this `PACKAGE`, or of files that match it as a glob; may be repeated")
	command.MarkFlagsMutuallyExclusive("calls", "refers", "imports")
}

// checkRuleFlags names the missing flag, where the loader would name a key of a file that nobody wrote.
func checkRuleFlags(spec manage.Spec) error {
	switch {
	case !spec.Structural() && spec.Run+spec.Judge == "" &&
		len(spec.Command)+len(spec.Tool.Names)+len(spec.Tool.Paths) == 0:
		return errors.New("say what the rule checks, " +
			"with --calls, --refers, --imports, --pattern, --command, --tool, --path, --run or --judge")
	case spec.Structural() && spec.Languages == nil:
		return errors.New("say which language the code is in, with --lang")
	case spec.Message+spec.Prompt+spec.Run+spec.Judge == "":
		return errors.New("say why the rule is there, with --message or --prompt")
	case strings.ContainsAny(spec.ID, " \t\n,"):
		return fmt.Errorf("no comment could silence the id %q; join its words with dashes", spec.ID)
	}
	return nil
}

func (a *app) readDraft(draft *manage.Draft, from, tests string) error {
	limit := a.workspace().Project().Settings.Limits.RuleFile
	if from != "" {
		file, err := a.readArgument(from, limit, "limits.ruleFile")
		if err != nil {
			return err
		}
		if draft.Text = file.Text; from != "-" {
			draft.Source = file.Path
		}
	}
	if tests != "" {
		file, err := a.readArgument(tests, limit, "limits.ruleFile")
		if err != nil {
			return err
		}
		draft.Tests = file.Text
	}
	return nil
}

// addRule saves a draft, and prints how it fared.
func (a *app) addRule(ctx context.Context, draft manage.Draft) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	added, err := a.workspace().Add(ctx, draft)
	if err != nil {
		return err
	}
	if len(added.Outcomes) > 0 && !a.printOutcomes(added.Outcomes) {
		fmt.Fprintln(a.stderr, "kelpie: nothing was saved, since a test failed")
		return exitFindings
	}
	if len(added.Notices) > 0 {
		fmt.Fprintln(a.stderr, finding.Announce(added.Notices, a.dir))
	}
	for _, rule := range added.Rules {
		a.say("added %s to the %s scope: %s", rule.ID, draft.Scope, added.File)
		if hits, counted := added.Hits[rule.ID]; hits > 0 {
			a.say("%s has %s; `kelpie check --rule %[1]s` lists them and `kelpie baseline` accepts them",
				rule.ID, finding.Plural(hits, "existing hit"))
		} else if counted {
			a.say("%s has 0 existing hits", rule.ID)
		}
		a.sayStanding(added.File, rule.ID)
	}
	return nil
}
