package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"kelpie/cmd/internal/instructions"
	"kelpie/engine"
	"kelpie/engine/finding"
	"kelpie/engine/inventory"
	"kelpie/rules/fspath"
)

func (a *app) guideCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "guide FILE...",
		Short:   "List the rules for a file, before it is edited",
		Long:    "List the rules and conventions for a file, which need not exist yet. No script is run.",
		Example: "  kelpie guide src/billing/invoice.py",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, names []string) error {
			e := a.engine(engine.Options{})
			var faults finding.Result
			for _, name := range names {
				absolute, err := filepath.Abs(name)
				if err != nil {
					return err
				}
				path := fspath.Real(absolute)
				if info, err := os.Stat(path); err == nil && info.IsDir() {
					return fmt.Errorf("%s is a folder; name a file in it, or see `kelpie rule list`", name)
				}
				project := e.ProjectOf(path)
				faults.Notify(project.Verify()...)
				fmt.Fprint(a.stdout, instructions.Guide(name, inventory.RulesFor(command.Context(), e, a.dir, absolute),
					project.Settings.Conventions))
			}
			return a.announce(faults.Notices)
		},
	}
}
