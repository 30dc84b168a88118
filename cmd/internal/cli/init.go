package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kelpie/cmd/internal/install"
	"kelpie/cmd/internal/report"
	"kelpie/cmd/internal/setup"
	"kelpie/engine"
	"kelpie/engine/baseline"
	"kelpie/engine/finding"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/load"
)

// An initialization is one run of `kelpie init`.
type initialization struct {
	*app
	setup.Choices
	linters, baseline, dryRun bool

	flags  *pflag.FlagSet
	person *dialog // nil if nobody can be asked
	top    string
	steps  []string // left to the person
}

func (a *app) initCommand() *cobra.Command {
	i := &initialization{app: a}
	command := &cobra.Command{
		Use:   "init [solo|team|oss]",
		Short: "Set a repository up with rules that suit it",
		Long: "Set a repository up with rules that suit it. No file that exists is overwritten.\n\n" + presetHelp +
			"\nAt a terminal, init asks what the flags leave open. Elsewhere the answer is solo, and no.",
		Example: "  kelpie init\n  kelpie init --private --linters\n" +
			"  kelpie init team --linters --baseline --gate",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: setup.Presets,
		RunE: func(command *cobra.Command, preset []string) error {
			i.Preset = strings.ToLower(strings.Join(preset, ""))
			return i.run(command.Context())
		},
	}
	i.flags = command.Flags()
	i.flags.BoolVar(&i.linters, "linters", false,
		"try the linters that are set up here, trust them and run them as rules")
	i.flags.BoolVar(&i.baseline, "baseline", false, "accept today's findings, unless there is a baseline already")
	i.flags.BoolVar(&i.Gate, "gate", false,
		"write a pre-commit configuration and a GitHub workflow that fail on new findings")
	i.flags.BoolVar(&i.Tidy, "tidy", false, "with --gate, add a weekly workflow that proposes to remove what is stale")
	i.flags.StringVar(&i.Source, "source", "", "the git `URL[#REF]` from which the workflows build kelpie")
	i.flags.BoolVar(&i.Private, "private", false, "keep everything out of git status")
	i.flags.BoolVar(&i.dryRun, "dry-run", false, "say what would be done, and do nothing")
	return command
}

const lintersStep = "`kelpie init --linters` runs the linters above on what agents change."

const presetHelp = "  solo  safe git and shell habits, secrets, lock files, and your languages' packs\n" +
	"  team  and asks before a commit to main or a change to CI\n" +
	"  oss   and asks before publishing anything or changing the license\n"

func (i *initialization) run(ctx context.Context) error {
	i.top = cmp.Or(fspath.Repository(i.dir), i.dir)
	if home, _ := os.UserHomeDir(); i.config != "" {
		return errors.New("-c is for reading; run init in the repository to set up")
	} else if i.top == fspath.Real(home) {
		return errors.New("this is your home folder; run init in a project, " +
			"or see `kelpie pack add --help` for rules that hold everywhere")
	}
	e := i.engine(engine.Options{})
	set, stack := e.Project(i.top).Set, setup.Survey(ctx, i.top, slices.Collect(e.List(ctx, []string{i.top}).Files))
	flagged := i.Choices
	flagged.Preset = cmp.Or(i.Preset, "solo")
	if _, err := setup.NewPlan(set, stack, flagged); err != nil {
		return err // before any question is asked in vain
	}
	if !i.dryRun {
		i.person = i.dialog()
	}
	i.choose(set, stack)
	if i.person != nil && i.person.err != nil {
		return fmt.Errorf("%w; nothing was written", i.person.err)
	}
	if !i.dryRun {
		if err := i.tryLinters(ctx); err != nil {
			return err
		}
	}
	plan, err := setup.NewPlan(set, stack, i.Choices)
	if err == nil && !i.dryRun {
		err = plan.Apply()
	}
	if err != nil {
		return err
	}
	i.describe(plan)
	if i.dryRun {
		return nil
	}
	err = i.offerBaseline(ctx, plan)
	i.listSteps(plan)
	return err
}

// wants gives a flag's answer, or else the person's, or else no.
func (i *initialization) wants(flag string, value bool, question string, usual bool) bool {
	if i.flags.Changed(flag) || i.person == nil {
		return value
	}
	return i.person.agree(question, usual)
}

func (i *initialization) choose(set *rules.Set, stack *setup.Stack) {
	fmt.Fprintf(i.stdout, "Packs that suit this project: %s\n", strings.Join(stack.Packs, ", "))
	if i.Preset == "" && i.person != nil {
		fmt.Fprint(i.stdout, "\n"+presetHelp)
		i.Preset = i.person.choose("Which preset?", setup.Presets...)
	}
	i.Preset = cmp.Or(i.Preset, "solo")
	// Running init again, to add a linter say, must not bring a private set-up to light.
	if !i.flags.Changed("private") && !i.Gate {
		i.Private = load.IsPrivate(i.top)
	}
	for _, linter := range stack.Linters {
		if setup.Has(set, linter.ID, setup.ScopeOf(i.Private)) || i.person != nil && i.person.err != nil {
			continue
		}
		fmt.Fprintf(i.stdout, "Found %s%s\n", linter.ID, finding.OneLine(linter.Where()))
		missing := linter.Missing()
		if missing != nil {
			i.say("  but %v", missing)
		}
		if i.wants("linters", i.linters, "Trust it, and run it as a rule?", missing == nil) {
			i.Linters = append(i.Linters, linter)
		} else if step := lintersStep; i.person == nil && !slices.Contains(i.steps, step) {
			i.steps = append(i.steps, step)
		}
	}
	if set.Repo != "" && !i.Private {
		const question = "Fail commits and pull requests on new findings (pre-commit, GitHub Actions)?"
		i.Gate = i.wants("gate", i.Gate, question, i.Preset != "solo")
	}
}

// tryLinters fires each chosen linter's canary, and times it. One that fails is
// still written, since it may only be waiting for an install.
func (i *initialization) tryLinters(ctx context.Context) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	for _, linter := range i.Linters {
		took, err := linter.Try(ctx)
		switch took = took.Round(time.Millisecond); {
		case ctx.Err() != nil:
			return errors.New("interrupted; nothing was written")
		case err != nil:
			reason := strings.ReplaceAll(finding.Printable(err.Error()), "\n", "\n  ")
			fmt.Fprintf(report.Inert(i.stdout), "%s does not work: %s\n", linter.ID, reason)
			i.steps = append(i.steps, "Mend "+linter.ID+", and see with `kelpie doctor` that it works.")
		case linter.AtStop:
			fmt.Fprintf(i.stdout, "%s works. It takes %s, so it runs when an agent stops.\n", linter.ID, took)
		default:
			fmt.Fprintf(i.stdout, "%s works. It takes %s, and runs after each edit.\n", linter.ID, took)
		}
	}
	return nil
}

func (i *initialization) describe(plan *setup.Plan) {
	say := func(done, planned, what string) {
		if i.dryRun {
			done = planned
		}
		fmt.Fprintln(i.stdout, done, what)
	}
	for _, file := range plan.Files {
		say("Wrote", "Would write", fspath.Relative(i.top, file.Path))
	}
	if plan.Packs != nil {
		say("Added", "Would add", "the packs to config.yml")
	}
	if plan.Unhide != "" {
		say("Removed", "Would remove", fspath.Relative(i.top, plan.Unhide)+", which hid the baseline")
	}
	if plan.Files == nil && plan.Packs == nil && plan.Unhide == "" {
		fmt.Fprintln(i.stdout, "No file to add; those that exist stay as they are.")
	}
}

// offerBaseline never adds to a baseline, so running init again accepts nothing new.
func (i *initialization) offerBaseline(ctx context.Context, plan *setup.Plan) error {
	if _, err := os.Lstat(baseline.Path(i.top)); err == nil {
		return nil
	}
	if plan.Exposed {
		fmt.Fprintln(i.stdout, "No baseline was made, since git would show it.")
		return nil
	}
	if !i.flags.Changed("baseline") {
		e, count := i.engine(engine.Options{Cache: true}), 0
		e.Scan(ctx, e.List(ctx, []string{i.top}), func(findings []finding.Finding) { count += len(findings) })
		if count+len(i.Linters) == 0 {
			return nil
		}
		found := "The code has " + finding.Plural(count, "finding") + " today"
		if len(i.Linters) > 0 {
			found += ", apart from the linters'"
		}
		if i.baseline = i.wants("baseline", false, found+". Accept them all as a baseline?", true); i.person == nil {
			i.steps = append(i.steps, found+". `kelpie check` lists them, and `kelpie baseline` accepts them.")
		}
	}
	if !i.baseline {
		return nil
	}
	return i.recordBaseline(ctx, []string{i.top}, false, false)
}

func (i *initialization) listSteps(plan *setup.Plan) {
	steps := slices.Concat(i.steps, plan.Steps)
	if len(install.Wirings(i.top)) == 0 {
		steps = append(steps, "`kelpie install` puts the rules into your agents' hooks.")
	}
	if !plan.Private && plan.Files != nil {
		steps = append(steps, "`kelpie compile` lists the rules in AGENTS.md and CLAUDE.md.",
			"Commit the new files to share them.")
	}
	if len(steps) > 0 {
		fmt.Fprintln(i.stdout, "\nNext:\n- "+strings.Join(steps, "\n- "))
	}
}
