package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/manage"
	"kelpie/cmd/internal/report"
	"kelpie/engine"
	"kelpie/engine/author"
	"kelpie/engine/finding"
	"kelpie/rules"
	"kelpie/rules/decode"
)

func (a *app) ruleTryCommand() *cobra.Command {
	c := &checkRun{app: a, failOn: "error"}
	var draftPath, pattern, replacement string
	var languages []string
	var meaning manage.Meaning
	command := &cobra.Command{
		Use:   "try (--pattern CODE | --calls NAME | --from FILE ...) [PATH...]",
		Short: "Show what a pattern or a draft rule would find, without saving it",
		Example: "  kelpie rule try --lang python --pattern 'print($$$ARGS)'\n" +
			"  kelpie rule try --lang js --pattern 'var $A = $B' --rewrite 'let $A = $B' --diff src\n" +
			"  kelpie rule try --lang go --calls os.Exit\n" +
			"  kelpie rule try --from draft.yml src",
		RunE: func(command *cobra.Command, paths []string) (err error) {
			project := a.engine(engine.Options{}).Project(a.dir)
			drafts := []*rules.Rule{patternRule(pattern, meaning, languages)}
			drafts[0].Origin.Root = project.Root
			if (draftPath == "") != (languages != nil) {
				return errors.New("give either --from, or --lang and the code to look for")
			}
			if draftPath != "" {
				if drafts, err = a.readDrafts(draftPath, project); err != nil {
					return err
				}
			} else if command.Flags().Changed("rewrite") {
				drafts[0].Structural.Fixes = []rules.Fix{{Template: rules.Text{Value: replacement}}}
			}
			onlyDrafts := func(*rules.Set) []*rules.Rule { return drafts }
			err = c.run(command.Context(), engine.Options{Choose: onlyDrafts}, paths)
			if err == nil && c.shown == 0 {
				fmt.Fprintln(a.stderr, "kelpie: no hits; `kelpie rule tree` shows how code is parsed")
			}
			if errors.Is(err, exitFindings) { // hits are the point, not a failure
				return nil
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringVarP(&pattern, "pattern", "p", "",
		"look for this `CODE`, in which $A is any node and $$$A any run of nodes")
	flags.StringSliceVarP(&languages, "lang", "l", nil, "the pattern's `LANGUAGE`; may be repeated")
	flags.StringVar(&replacement, "rewrite", "", "give the pattern this `TEMPLATE` as its fix")
	flags.StringVar(&draftPath, "from", "", "try the rules in this `FILE`, or - for standard input")
	flags.StringVar(&c.format, "format", "text", "write hits as `FORMAT`: "+strings.Join(report.Formats, ", "))
	flags.BoolVar(&c.diff, "diff", false, "show the fixes as a diff")
	addMeaningFlags(command, &meaning)
	command.MarkFlagsOneRequired("pattern", "calls", "refers", "imports", "from")
	command.MarkFlagsMutuallyExclusive("pattern", "from")
	return command
}

func patternRule(pattern string, meaning manage.Meaning, languages []string) *rules.Rule {
	matcher := &rules.Matcher{}
	if pattern != "" || !meaning.Given() {
		matcher.Pattern = &rules.Pattern{Context: rules.Text{Value: pattern}}
	}
	if call := author.CallReading(languages, pattern); call != nil {
		matcher = &rules.Matcher{Any: []*rules.Matcher{matcher, {Pattern: call}}}
	}
	if matcher.Calls, matcher.Refers = texts(meaning.Calls), texts(meaning.Refers); meaning.Imports != nil {
		matcher.Imports = &rules.Imports{To: texts(meaning.Imports), Types: true}
	}
	return &rules.Rule{
		ID: "pattern", Languages: texts(languages), Severity: rules.Hint,
		Structural: &rules.Structural{Matcher: matcher},
	}
}

func texts(values []string) (all []rules.Text) {
	for _, value := range values {
		all = append(all, rules.Text{Value: value})
	}
	return all
}

func (a *app) readDrafts(argument string, project *engine.Project) ([]*rules.Rule, error) {
	file, err := a.readArgument(argument, project.Settings.Limits.RuleFile, "limits.ruleFile")
	if err != nil {
		return nil, err
	}
	drafts, problems := decode.Rules(file.Text,
		rules.Origin{File: file.Path, Scope: rules.ScopeProject, Root: project.Root})
	for _, draft := range drafts {
		draft.Severity = max(draft.Severity, rules.Hint)
		if draft.Structural == nil {
			problems = append(problems, finding.Notice{Place: draft.Origin.Place, RuleID: draft.ID,
				Message: "only structural rules can be tried on files; " +
					"save this one, give it cases and run `kelpie test`"})
		}
	}
	if len(drafts)+len(problems) == 0 {
		return nil, fmt.Errorf("%s holds no rule", argument)
	}
	return drafts, a.announce(problems)
}
