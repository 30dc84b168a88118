package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"kelpie/engine"
)

// changeFlags narrow a check to what a change created, or to one shard.
type changeFlags struct {
	since, shard string
	staged       bool
	preCommit    bool
}

func (f *changeFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.since, "since", "", "report only what is new since the branch left `REF`")
	flags.BoolVar(&f.staged, "staged", false, "report only what is new in git's index")
	flags.StringVar(&f.shard, "shard", "", "do only part `I/N` of the check, as one job of a CI matrix")
	flags.BoolVar(&f.preCommit, "pre-commit", false, "check the commit, range or files that pre-commit is run on")
	command.MarkFlagsMutuallyExclusive("staged", "fix")
	for _, name := range []string{"since", "staged", "fix", "stdin-filename"} {
		command.MarkFlagsMutuallyExclusive("pre-commit", name)
	}
	for _, name := range []string{"since", "staged", "shard"} {
		command.MarkFlagsMutuallyExclusive("stdin-filename", name)
	}
}

// read refuses an empty value, which is what an unset variable in a CI job gives.
func (f *changeFlags) read(command *cobra.Command, options *engine.Options) (err error) {
	if command.Flags().Changed("since") && f.since == "" {
		return errors.New("--since was given no REF; name a branch, such as origin/main")
	}
	if command.Flags().Changed("shard") {
		options.Shard, err = engine.ParseShard(f.shard)
	}
	return err
}

func (c *check) checkChange(ctx context.Context, paths []string) error {
	diff, err := c.engine.Diff(ctx, engine.Selection{Since: c.since, Staged: c.staged, Paths: paths})
	if err != nil {
		return err
	}
	c.fixer.Recheck = diff.Recheck
	c.checkFiles(ctx, diff.Projects(), len(diff.Changes), diff.Scan, diff.CheckExternal)
	c.show(diff.Unaccompanied())
	return nil
}
