package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/report"
	"kelpie/engine"
	"kelpie/engine/author"
	"kelpie/engine/finding"
	"kelpie/rules"
	"kelpie/rules/decode"
)

func (a *app) ruleTryCommand() *cobra.Command {
	c := &check{app: a, failOn: "error"}
	var draftPath, pattern, replacement string
	var languages []string
	command := &cobra.Command{
		Use:   "try (--pattern CODE --lang LANGUAGE | --from FILE) [PATH...]",
		Short: "Show what a pattern or a draft rule would find, without saving it",
		Example: "  kelpie rule try --lang python --pattern 'print($$$ARGS)'\n" +
			"  kelpie rule try --lang js --pattern 'var $A = $B' --rewrite 'let $A = $B' --diff src\n" +
			"  kelpie rule try --from draft.yml src",
		RunE: func(command *cobra.Command, paths []string) (err error) {
			project := a.engine(engine.Options{}).Project(a.dir)
			drafts := []*rules.Rule{patternRule(pattern, languages)}
			if draftPath != "" {
				if drafts, err = a.readDrafts(draftPath, project); err != nil {
					return err
				}
			} else if command.Flags().Changed("rewrite") {
				drafts[0].Structural.Fixes = []rules.Fix{{Template: rules.Text{Value: replacement}}}
			}
			err = c.run(command.Context(), engine.Options{Choose: func(*rules.Set) []*rules.Rule { return drafts }}, paths)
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
	flags.StringVarP(&pattern, "pattern", "p", "", "look for this `CODE`, in which $A is any node and $$$A any run of nodes")
	flags.StringSliceVarP(&languages, "lang", "l", nil, "the pattern's `LANGUAGE`; may be repeated")
	flags.StringVar(&replacement, "rewrite", "", "give the pattern this `TEMPLATE` as its fix")
	flags.StringVar(&draftPath, "from", "", "try the rules in this `FILE`, or - for standard input")
	flags.StringVar(&c.format, "format", "text", "write hits as `FORMAT`: "+strings.Join(report.Formats, ", "))
	flags.BoolVar(&c.diff, "diff", false, "show the fixes as a diff")
	command.MarkFlagsOneRequired("pattern", "from")
	command.MarkFlagsMutuallyExclusive("pattern", "from")
	command.MarkFlagsRequiredTogether("pattern", "lang")
	return command
}

func patternRule(pattern string, languages []string) *rules.Rule {
	matcher := &rules.Matcher{Pattern: &rules.Pattern{Context: rules.Text{Value: pattern}}}
	if call := author.CallReading(languages, pattern); call != nil {
		matcher = &rules.Matcher{Any: []*rules.Matcher{matcher, {Pattern: call}}}
	}
	rule := &rules.Rule{ID: "pattern", Severity: rules.Hint, Structural: &rules.Structural{Matcher: matcher}}
	for _, name := range languages {
		rule.Languages = append(rule.Languages, rules.Text{Value: name})
	}
	return rule
}

func (a *app) readDrafts(argument string, project *engine.Project) ([]*rules.Rule, error) {
	file, err := a.readArgument(argument, project.Settings.Limits.RuleFile, "limits.ruleFile")
	if err != nil {
		return nil, err
	}
	drafts, problems := decode.Rules(file.Text, rules.Origin{File: file.Path, Scope: rules.ScopeProject, Root: project.Root})
	for _, draft := range drafts {
		draft.Severity = max(draft.Severity, rules.Hint)
		if draft.Structural == nil {
			problems = append(problems, finding.Notice{Place: draft.Origin.Place, RuleID: draft.ID,
				Message: "only structural rules can be tried on files; save this one, give it cases and run `kelpie test`"})
		}
	}
	if len(drafts)+len(problems) == 0 {
		return nil, fmt.Errorf("%s holds no rule", argument)
	}
	return drafts, a.announce(problems)
}
