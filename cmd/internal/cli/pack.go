package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/manage"
	"kelpie/engine/trust"
	"kelpie/rules"
	"kelpie/rules/load"
	"kelpie/rules/packs"
)

func (a *app) packCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "pack",
		Short:   "List, add and fetch bundles of rules",
		Example: "  kelpie pack list\n  kelpie pack add git python",
	}
	command.AddCommand(a.packListCommand(), a.packAddCommand(), a.packRemoveCommand(), a.packFetchCommand(),
		a.packUpdateCommand())
	return command
}

// A listedPack is a row of `kelpie pack list`.
type listedPack struct {
	Name        string `json:"name"`
	Source      string `json:"source"` // built-in, a folder or a git address
	Commit      string `json:"commit,omitempty"`
	Scope       string `json:"scope,omitempty"` // that lists it
	Loaded      bool   `json:"loaded"`
	Description string `json:"description"`
}

func (a *app) packListCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "list",
		Short:   "List the packs in use here, and the others on offer",
		Example: "  kelpie pack list",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			project := a.workspace().Project()
			rows := []listedPack{}
			for _, pack := range append(slices.Clip(project.Packs), manage.Unlisted(project.Set)...) {
				row := listedPack{Name: pack.Name, Source: cmp.Or(pack.Address(), pack.Folder), Commit: pack.Commit,
					Loaded: pack.Loaded}
				if packs.IsBuiltin(pack.Folder) {
					row.Source = "built-in"
				}
				if pack.Listed.File != "" {
					row.Scope = pack.Listed.Scope.String()
				}
				if pack.Folder != "" {
					row.Description = load.DescribePack(pack.Folder)
				}
				rows = append(rows, row)
			}
			if err := a.printPacks(rows, asJSON); err != nil {
				return err
			}
			return a.announce(project.Problems)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "write a JSON array")
	return command
}

func (a *app) printPacks(packs []listedPack, asJSON bool) error {
	if asJSON {
		return a.printJSON(packs)
	}
	rows := [][]string{{"NAME", "LISTED IN", "SOURCE", "DESCRIPTION"}}
	for _, pack := range packs {
		if pack.Commit != "" {
			pack.Source += fmt.Sprintf(" at %.12s", pack.Commit)
		}
		if pack.Scope != "" && !pack.Loaded {
			pack.Scope += " (missing)"
		}
		rows = append(rows, []string{pack.Name, pack.Scope, pack.Source, pack.Description})
	}
	return a.printTable(rows)
}

func (a *app) packAddCommand() *cobra.Command {
	var from rules.Pack
	command := &cobra.Command{
		Use:   "add (NAME... | URL)",
		Short: "Switch on a built-in pack, one of your own, or one from a git repository",
		Long: "List a pack in a scope's config.yml.\n\n" +
			"A pack from git is fetched into your own folders and pinned to a commit in " + load.LockFile +
			", which belongs in git too.",
		Example: "  kelpie pack add git python\n  kelpie pack add https://git.example.com/team/rules.git --ref v2 " +
			"--name team",
		Args: cobra.MinimumNArgs(1),
	}
	scope := addScopeFlag(command, "scope", "list it in this `SCOPE`: "+scopeChoice)
	command.Flags().StringVar(&from.Name, "name", "", "call a pack from git by this `NAME`")
	command.Flags().StringVar(&from.Ref, "ref", "", "follow this `BRANCH`, tag or commit of the repository")
	command.Flags().StringVar(&from.Path, "path", "", "take the pack from this `FOLDER` of the repository")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		if from != (rules.Pack{}) && (len(arguments) > 1 || !manage.IsAddress(arguments[0])) {
			return errors.New("--name, --ref and --path are for one pack from git")
		}
		into := a.scopeOrUsual(scope)
		return a.changePacks(command.Context(), func(ctx context.Context, w *manage.Workspace) error {
			for _, argument := range arguments {
				pack := manage.PackFor(argument, from)
				if err := w.AddPack(ctx, into, pack); err != nil {
					return err
				}
				a.say("listed %s in %s", pack.Name, w.ConfigFile(into))
				if pack.Address() != pack.Git {
					a.say("the URL's login was not saved; give it to git's credential helper for later fetches")
				}
			}
			return nil
		})
	}
	return command
}

// changePacks is change for a command that may bring in a pack's rules, and so
// says which of them are broken or wait for consent.
func (a *app) changePacks(ctx context.Context, do func(context.Context, *manage.Workspace) error) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	if err := a.change(func(w *manage.Workspace) error { return do(ctx, w) }); err != nil {
		return err
	}
	project := a.workspace().Project()
	for _, rule := range project.Rules {
		if rule.Origin.Scope == rules.ScopePack && trust.Examine(project.Set, rule).Err() != nil {
			a.say("%s runs a program, so it waits for `kelpie trust`", rule.ID)
		}
	}
	return a.announce(project.Verify())
}

func (a *app) packRemoveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "remove NAME...",
		Short:   "Stop using a pack",
		Example: "  kelpie pack remove python",
		Args:    cobra.MinimumNArgs(1),
	}
	scope := addScopeFlag(command, "scope", "take it out of this `SCOPE`: "+scopeChoice)
	command.RunE = func(_ *cobra.Command, names []string) error {
		from := a.scopeOrUsual(scope)
		return a.change(func(w *manage.Workspace) error {
			for _, name := range names {
				if err := w.RemovePack(from, name); err != nil {
					return err
				}
				a.say("took %s out of %s", name, w.ConfigFile(from))
			}
			return nil
		})
	}
	return command
}

func (a *app) packFetchCommand() *cobra.Command {
	const short = "Download the pinned commits of the packs from git"
	return a.gitPackCommand("fetch", short, func(ctx context.Context, _ *manage.Workspace, pack rules.Pack) error {
		if pack.Commit == "" {
			return fmt.Errorf("%s has no commit for %q; run `kelpie pack update`", manage.LockOf(pack), pack.Name)
		}
		_, err := manage.FetchPack(ctx, pack)
		if err == nil {
			a.say("%s is at %.12s", pack.Name, pack.Commit)
		}
		return err
	})
}

func (a *app) packUpdateCommand() *cobra.Command {
	const short = "Pin the packs from git to their newest commits"
	return a.gitPackCommand("update", short, func(ctx context.Context, w *manage.Workspace, pack rules.Pack) error {
		commit, err := w.UpdatePack(ctx, pack)
		if err == nil && pack.Commit != "" && pack.Commit != commit {
			a.say("%s moved from %.12s to %.12s", pack.Name, pack.Commit, commit)
		} else if err == nil {
			a.say("%s is at %.12s", pack.Name, commit)
		}
		return err
	})
}

// gitPackCommand goes on to the other packs when one fails.
func (a *app) gitPackCommand(
	verb, short string, each func(context.Context, *manage.Workspace, rules.Pack) error,
) *cobra.Command {
	return &cobra.Command{
		Use:     verb + " [NAME...]",
		Short:   short,
		Example: "  kelpie pack " + verb,
		RunE: func(command *cobra.Command, names []string) error {
			return a.changePacks(command.Context(), func(ctx context.Context, w *manage.Workspace) error {
				packs, err := manage.Named(w.GitPacks(ctx), names)
				for _, pack := range packs {
					err = errors.Join(err, each(ctx, w, pack))
				}
				return err
			})
		},
	}
}
