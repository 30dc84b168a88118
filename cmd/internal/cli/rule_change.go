package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"kelpie/cmd/internal/manage"
	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/engine/ruletest"
	"kelpie/rules"
)

func (a *app) ruleEditCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "edit ID",
		Short:   "Open a rule's file in $VISUAL or $EDITOR, then check it and run its tests",
		Example: "  kelpie rule edit no-print",
		Args:    cobra.ExactArgs(1),
	}
	scope := addScopeFlag(command, "scope", "edit the rule of this `SCOPE`, though another shadows it")
	command.RunE = func(command *cobra.Command, ids []string) error {
		var file string
		rule, err := manage.Find(a.workspace().Project().Set, ids[0], scope.chosen...)
		if broken, ok := errors.AsType[rules.Problem](err); ok {
			file, err = broken.Place.File, nil
		} else if err == nil {
			file, err = rule.Origin.File, manage.Editable(rule)
		}
		if err == nil {
			err = a.runEditor(file)
		}
		if err != nil {
			return err
		}
		e := a.engine(engine.Options{})
		project := e.Project(a.dir)
		elsewhere := func(notice finding.Notice) bool { return notice.Place.File != file }
		inFile := func(rule *rules.Rule) bool { return rule.Origin.File == file }
		faults := finding.Result{Notices: slices.DeleteFunc(project.Verify(), elsewhere)}
		outcomes, notices := ruletest.RunAll(command.Context(), e, project, ruletest.Options{Wanted: inFile})
		faults.Notify(notices...)
		passed := len(outcomes) == 0 || a.printOutcomes(outcomes)
		if err := a.announce(faults.Notices); err != nil {
			return err
		} else if !passed {
			return exitFindings
		}
		a.say("%s is valid", file)
		a.sayStanding(file, ids[0])
		return nil
	}
	return command
}

func (a *app) runEditor(file string) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if editor == "" && isTerminal(a.stdin) {
		editor = "vi"
	}
	words, err := shellquote.Split(editor)
	if _, missing := exec.LookPath(editor); missing == nil { // a bare path, which may hold spaces or backslashes
		words, err = []string{editor}, nil
	}
	if err != nil || len(words) == 0 {
		return fmt.Errorf("set EDITOR to an editor's command, or open %s yourself", file)
	}
	process := exec.Command(words[0], append(words[1:], file)...)
	process.Stdin, process.Stdout, process.Stderr = a.stdin, a.stdout, a.stderr
	if err := process.Run(); err != nil {
		return fmt.Errorf("the editor %s failed: %w", words[0], err)
	}
	return nil
}

func (a *app) ruleRemoveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "remove ID",
		Short:   "Delete a rule and its tests",
		Example: "  kelpie rule remove no-print\n  kelpie rule remove no-print --scope global",
		Args:    cobra.ExactArgs(1),
	}
	scope := addScopeFlag(command, "scope", "remove the rule of this `SCOPE`, though another shadows it")
	command.RunE = func(_ *cobra.Command, ids []string) error {
		w := a.workspace()
		set := w.Project().Set
		rule, err := manage.Find(set, ids[0], scope.chosen...)
		if err != nil {
			return err
		}
		if rule.Origin.Scope == rules.ScopeGlobal && len(scope.chosen) == 0 {
			return fmt.Errorf("%q is a global rule; pass --scope global to delete it everywhere, or use `kelpie "+
				"rule exclude` for here", rule.ID)
		}
		if err := w.Remove(set, rule); err != nil {
			return err
		}
		a.say("removed %s from %s", rule.ID, rule.Origin.File)
		if other := w.Project().Rule(rule.ID); other != nil {
			a.say("the %s rule in %s is in force", other.Origin.Scope, other.Origin.File)
		}
		return nil
	}
	return command
}

func (a *app) rulePromoteCommand() *cobra.Command {
	var how manage.Promotion
	command := &cobra.Command{
		Use:   "promote ID",
		Short: "Make a personal or pack rule the team's, with its tests",
		Long: "Copy a rule into the project, with its tests and the utils that it calls.\n\n" +
			"A local rule is moved. A global or pack rule stays too, and the copy shadows it.",
		Example: "  kelpie rule promote no-print\n  kelpie rule promote no-print --from local --to global",
		Args:    cobra.ExactArgs(1),
	}
	from := addScopeFlag(command, "from", "take the rule of this `SCOPE`: local, pack or global")
	from.packs = true
	to := addScopeFlag(command, "to", "copy it into this `SCOPE`: project, local or global", rules.ScopeProject)
	command.Flags().BoolVar(&how.Replace, "replace", false, "replace the rule of the same id there")
	command.Flags().BoolVar(&how.Keep, "keep", false, "leave a local rule where it is too")
	command.RunE = func(_ *cobra.Command, ids []string) error {
		w := a.workspace()
		set := w.Project().Set
		how.To = to.scope()
		rule, err := how.Find(set, ids[0], from.chosen...)
		if err != nil {
			return err
		}
		file, err := w.Promote(set, rule, how)
		if err != nil {
			return err
		}
		a.say("promoted %s from the %s scope to %s", rule.ID, rule.Origin.Scope, file)
		a.sayStanding(file, rule.ID)
		return nil
	}
	return command
}
