package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/finding"
)

// changeFlags narrow a check to what a change created, or to one shard.
type changeFlags struct {
	commitMsg      string
	since, shard   string
	staged         bool
	preCommit, why bool
}

func (f *changeFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.since, "since", "", "report only what is new since the branch left `REF`")
	flags.BoolVar(&f.staged, "staged", false, "report only what is new in git's index")
	flags.StringVar(&f.shard, "shard", "", "do only part `I/N` of the check, as one job of a CI matrix")
	flags.BoolVar(&f.preCommit, "pre-commit", false, "check the commit, range or files that pre-commit is run on")
	flags.BoolVar(&f.why, "why", false,
		"with --since or --staged, say why each finding in a changed file is new or old")
	flags.StringVar(&f.commitMsg, "commit-msg", "", "check only the commit message in `FILE`, as git's commit-msg hook")
	for _, name := range []string{"since", "staged", "shard", "pre-commit", "fix", "diff", "stdin-filename"} {
		command.MarkFlagsMutuallyExclusive("commit-msg", name)
	}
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
	if command.Flags().Changed("commit-msg") && f.commitMsg == "" {
		return errors.New(`--commit-msg was given no FILE; in git's hook, pass "$1"`)
	}
	if f.why && f.since == "" && !f.staged {
		return errors.New("--why explains a change; give --since REF or --staged too")
	}
	if command.Flags().Changed("shard") {
		options.Shard, err = engine.ParseShard(f.shard)
	}
	return err
}

func (c *checkRun) checkChange(ctx context.Context, paths []string) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	selection := engine.Selection{Since: c.since, Staged: c.staged, Paths: paths}
	diff, err := c.engine.Diff(ctx, selection)
	if err == nil && c.fix && !c.diff { // what is left is then judged afresh
		c.fixer.Left = func(left finding.Result) { c.notify(left.Notices) }
		c.takeByFile(c.engine.Run(ctx, diff.Subject,
			check.Occasion{At: check.InCheck, Costs: check.InProcess}).Findings)
		c.fixer.Wait()
		diff, err = c.engine.Diff(ctx, selection)
	}
	if err != nil {
		return err
	}
	c.sayIfOff(diff.Projects)
	for _, project := range diff.Projects {
		c.notify(project.Verify())
	}
	diff.Whole = c.why
	on := check.Occasion{At: check.InCheck, Costs: check.InProcess | c.slowCosts(diff.Projects)}
	result := c.engine.Run(ctx, diff.Subject, on)
	if c.notify(slices.Concat(diff.Notices, result.Notices, c.missingRules(diff.Projects))); c.diff {
		c.takeByFile(result.Findings)
	} else {
		c.show(result.Findings)
	}
	if c.why {
		c.explain(slices.Concat(result.Findings, result.Undecided, result.Old))
	}
	return nil
}

func (c *checkRun) takeByFile(findings []finding.Finding) {
	for start, end := 0, 1; end <= len(findings); end++ {
		if end == len(findings) || findings[end].Path() != findings[start].Path() {
			c.take(findings[start:end:end])
			start = end
		}
	}
}

// explain keeps out of any output that a program is to read.
func (c *checkRun) explain(findings []finding.Finding) {
	out := c.stderr
	if c.format == "text" && !c.diff {
		c.report.Flush()
		out = c.stdout
	}
	finding.Sort(findings)
	for i := range findings {
		fmt.Fprintln(out, finding.Why(&findings[i], c.dir))
	}
}
