package cli

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/manage"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

const exclusionScopeUsage = "change the exclusions of this `SCOPE`: local, project or global"

// exclusionCommand completes a command that takes ids and tags.
func exclusionCommand(command *cobra.Command, run func(rules.Scope, rules.Exclusions) error) *cobra.Command {
	var tags []string
	scope := addScopeFlag(command, "scope", exclusionScopeUsage, rules.ScopeLocal)
	command.Flags().StringSliceVar(&tags, "tag", nil, "every rule with this `TAG`; may be repeated")
	command.RunE = func(_ *cobra.Command, ids []string) error {
		if len(ids)+len(tags) == 0 {
			return errors.New("name a rule's ID, or a --tag")
		}
		return run(scope.scope(), rules.Exclusions{IDs: ids, Tags: tags})
	}
	return command
}

func (a *app) ruleExcludeCommand() *cobra.Command {
	var profile string
	command := exclusionCommand(&cobra.Command{
		Use:   "exclude [ID...]",
		Short: "Switch rules off, by default for you alone in this repository",
		Example: "  kelpie rule exclude no-print\n  kelpie rule exclude --tag style --scope project\n  kelpie rule " +
			"exclude --tag style --profile prototype",
	}, func(scope rules.Scope, names rules.Exclusions) error {
		if profile == "" {
			return a.exclude(scope, names)
		}
		err := a.workspace().ExtendProfile(profile, names)
		if err == nil {
			a.say("saved in the profile %s; `kelpie rule profile apply` uses it in a repository", profile)
		}
		return err
	})
	command.Flags().StringVar(&profile, "profile", "",
		"add them to the profile of this `NAME`, and switch nothing off yet")
	command.MarkFlagsMutuallyExclusive("profile", "scope")
	return command
}

func (a *app) exclude(scope rules.Scope, names rules.Exclusions) error {
	if err := a.change(func(w *manage.Workspace) error { return w.Exclude(scope, names) }); err != nil ||
		scope != rules.ScopeProject {
		return err
	}
	for _, rule := range a.workspace().Project().Rules {
		if rule.IsSafeguard() && (slices.Contains(names.IDs, rule.WrittenID()) || names.Cover(rule)) {
			a.say("%s is your safeguard, so it stays on for you; --scope local switches it off", rule.ID)
		}
	}
	return nil
}

func (a *app) ruleIncludeCommand() *cobra.Command {
	return exclusionCommand(&cobra.Command{
		Use:     "include [ID...]",
		Short:   "Switch excluded rules on again",
		Example: "  kelpie rule include no-print\n  kelpie rule include --tag style --scope project",
	}, func(scope rules.Scope, names rules.Exclusions) error {
		if err := a.change(func(w *manage.Workspace) error { return w.Include(scope, names) }); err != nil {
			return err
		}
		return a.workspace().StillOff(names)
	})
}

func (a *app) ruleProfileCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "profile",
		Short:   "List and apply your named sets of exclusions",
		Example: "  kelpie rule exclude --tag style --profile prototype\n  kelpie rule profile apply prototype",
	}
	command.AddCommand(
		&cobra.Command{
			Use: "list", Short: "List your profiles", Example: "  kelpie rule profile list", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return a.printProfiles() },
		},
		a.profileCommand("apply", "Copy a profile's exclusions into this repository's",
			(*manage.Workspace).ApplyProfile),
		a.profileCommand("revert", "Take a profile's exclusions out of this repository's", (*manage.Workspace).Include),
	)
	return command
}

func (a *app) printProfiles() error {
	profiles := a.workspace().Project().Settings.User.Profiles
	if len(profiles) == 0 {
		a.say("no profiles; `kelpie rule exclude ID --profile NAME` makes one")
		return nil
	}
	rows := [][]string{{"NAME", "IDS", "TAGS", "DESCRIPTION"}}
	for _, name := range slices.Sorted(maps.Keys(profiles)) {
		profile := profiles[name]
		rows = append(rows,
			[]string{name, strings.Join(profile.IDs, ","), strings.Join(profile.Tags, ","), profile.Description})
	}
	return a.printTable(rows)
}

func (a *app) profileCommand(
	verb, short string, use func(*manage.Workspace, rules.Scope, rules.Exclusions) error,
) *cobra.Command {
	command := &cobra.Command{Use: verb + " NAME", Short: short, Example: "  kelpie rule profile " + verb +
		" prototype", Args: cobra.ExactArgs(1)}
	scope := addScopeFlag(command, "scope", exclusionScopeUsage, rules.ScopeLocal)
	command.RunE = func(_ *cobra.Command, names []string) error {
		return a.change(func(w *manage.Workspace) error {
			profile, err := w.Profile(names[0])
			if err != nil {
				return err
			}
			return use(w, scope.scope(), profile.Exclusions)
		})
	}
	return command
}

func (a *app) ruleDisableCommand() *cobra.Command {
	return a.pathSwitch("disable", "off", "Switch kelpie off, for you alone, under a path or in this repository",
		(*manage.Workspace).Disable)
}

func (a *app) ruleEnableCommand() *cobra.Command {
	return a.pathSwitch("enable", "on", "Switch kelpie on again under a path or in this repository",
		(*manage.Workspace).Enable)
}

func (a *app) pathSwitch(verb, state, short string, set func(*manage.Workspace, string) error) *cobra.Command {
	return &cobra.Command{
		Use:     verb + " [PATH]",
		Short:   short,
		Example: "  kelpie rule " + verb + "\n  kelpie rule " + verb + " ~/scratch",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			path := a.realPaths(paths)[0]
			if repo := fspath.Repository(path); len(paths) == 0 && repo != "" {
				path = repo
			}
			err := set(a.workspace(), path)
			if err == nil {
				a.say("kelpie is %s under %s", state, path)
			}
			return err
		},
	}
}
