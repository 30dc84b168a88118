package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"kelpie/cmd/internal/report"
	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/disk"
	"kelpie/engine/finding"
	"kelpie/engine/fix"
	"kelpie/engine/source"
	"kelpie/rules"
	"kelpie/rules/bounded"
	"kelpie/rules/fspath"
)

// A checkRun is one run of `kelpie check`.
type checkRun struct {
	*app
	changeFlags
	format, failOn, stdinFilename string
	only                          []string
	fix, diff, noCache, trust     bool
	judge                         bool

	engine    *engine.Engine
	fixer     fix.Batch
	report    *report.Report
	threshold rules.Severity
	failed    bool
	notices   []finding.Notice
	shown     int
	previewed int    // fixes in the diff
	diffRoot  string // the folder that its paths start from
}

func (a *app) checkCommand() *cobra.Command {
	c := &checkRun{app: a}
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check files against the rules",
		Long: "Check files against the rules. Folders are searched, less what git and .ignore files leave out.\n\n" +
			"Exits 0 if all is clean, 1 for a finding at --fail-on or above, and 2 if something could not be checked.",
		Example: "  kelpie check\n  kelpie check --fix src\n  kelpie check --since origin/main --format github",
		RunE: func(command *cobra.Command, paths []string) error {
			options := engine.Options{Trust: c.trust, Cache: !c.noCache}
			if len(c.only) > 0 {
				options.Choose = func(set *rules.Set) []*rules.Rule {
					return slices.DeleteFunc(slices.Clone(set.Rules), func(rule *rules.Rule) bool {
						return !slices.Contains(c.only, rule.ID)
					})
				}
			}
			if err := c.read(command, &options); err != nil {
				return err
			}
			paths, err := c.followPreCommit(command.Context(), paths)
			if err != nil {
				return err
			}
			return c.run(command.Context(), options, paths)
		},
	}
	flags := command.Flags()
	flags.StringVar(&c.format, "format", "text", "write findings as `FORMAT`: "+strings.Join(report.Formats, ", "))
	flags.StringVar(&c.failOn, "fail-on", "error",
		"exit 1 for a finding of this `SEVERITY` or above: error, warning, info or hint")
	flags.StringSliceVar(&c.only, "rule", nil, "run only the rule with this `ID`; may be repeated")
	flags.BoolVar(&c.fix, "fix", false, "apply the rules' fixes, and report what is left")
	flags.BoolVar(&c.diff, "diff", false, "show the fixes as a diff, and change nothing, even with --fix")
	flags.StringVar(&c.stdinFilename, "stdin-filename", "", "check standard input as if it were the file at `PATH`")
	flags.BoolVar(&c.noCache, "no-cache", false, "neither read nor write the cache")
	flags.BoolVar(&c.trust, "trust", false, "run the repository's scripts without recorded consent, as in CI")
	flags.BoolVar(&c.judge, "judge", false, "also have a model judge the prose rules")
	command.MarkFlagsMutuallyExclusive("stdin-filename", "fix")
	c.register(command)
	return command
}

func (c *checkRun) run(ctx context.Context, options engine.Options, paths []string) (err error) {
	if c.threshold, err = rules.ParseSeverity(c.failOn); err != nil || c.threshold == rules.Off {
		return rules.Unknown("--fail-on severity", c.failOn, []string{"error", "warning", "info", "hint"})
	}
	if c.stdinFilename != "" && len(paths) > 0 {
		return errors.New("--stdin-filename takes no PATH beside it")
	}
	if c.diff && c.format != "text" {
		return errors.New("--diff prints a patch, which has no --format; the json and sarif formats carry the fixes " +
			"themselves")
	}
	c.engine = c.app.engine(options)
	c.fixer = fix.Batch{Recheck: c.engine.Check, Left: func(left finding.Result) {
		c.notify(left.Notices)
		c.show(left.Findings)
	}}
	top := cmp.Or(fspath.Repository(c.dir), c.dir)
	c.report, err = report.New(c.format, c.stdout,
		report.Options{Dir: c.dir, Top: top, Color: wantsColor(c.stdout), Version: version})
	if err != nil {
		return err
	}
	for _, path := range paths { // which are followed, wherever a clone's links lead
		if !filepath.IsAbs(path) {
			path = filepath.Join(c.dir, path)
		}
		if c.fix && !c.diff {
			if _, err := disk.RootOf(c.dir).For(path).Resolve(path); err != nil {
				return err
			}
		}
	}
	if c.diff {
		c.diffRoot = commonFolder(c.dir, c.realPaths(append(paths, cmp.Or(c.stdinFilename, "."))))
	}
	if c.commitMsg != "" {
		c.checkMessage(ctx)
	} else if c.stdinFilename != "" {
		c.checkStdin(ctx)
	} else if c.since == "" && !c.staged {
		c.checkPaths(ctx, c.realPaths(paths))
	} else if err := c.checkChange(ctx, c.realPaths(paths)); err != nil {
		return err
	}
	if !c.diff {
		if err := c.report.Close(c.notices); err != nil {
			return err
		}
	}
	if left := c.shown - c.previewed; c.diff && left > 0 { // or the run could fail without a word
		fmt.Fprintf(c.stderr, "kelpie: the diff leaves %s; run without --diff to see them\n",
			finding.Plural(left, "finding"))
	}
	if c.fixer.Fixed > 0 {
		fmt.Fprintf(c.stderr, "kelpie: fixed %s\n", finding.Plural(c.fixer.Fixed, "finding"))
	}
	if err := c.announce(c.notices); err != nil || !c.failed {
		return err
	}
	return exitFindings
}

func (c *checkRun) checkStdin(ctx context.Context) {
	path := fspath.Real(c.stdinFilename)
	project := c.engine.ProjectOf(path)
	c.notices = append(project.Verify(), c.missingRules([]*engine.Project{project})...)
	text, err := bounded.ReadAll(c.stdin, 0, project.Settings.Limits.SourceFile, "limits.sourceFile")
	if err != nil {
		c.notices = append(c.notices, finding.NotChecked(path, err))
		return
	}
	file := source.New(path, text)
	result := c.engine.Check(file)
	c.notify(result.Notices)
	c.take(result.Findings)
	c.show(c.runSlowRules(ctx, []*engine.Project{project}, func() check.Subject { return check.File(file) }))
}

func (c *checkRun) checkPaths(ctx context.Context, paths []string) {
	paceCollections()
	listing := c.engine.List(ctx, paths)
	if c.preCommit {
		c.engine.Heed(ctx, listing)
	}
	projects := c.engine.Projects(listing)
	c.sayIfOff(projects)
	// Scripts and fixes may both rewrite files; whichever was asked to goes first.
	var slow []finding.Finding
	if !c.fix {
		slow = c.runSlowRules(ctx, projects, listing.Subject)
	}
	var terminal io.Writer
	if isTerminal(c.stderr) {
		terminal = c.stderr
	}
	progress, watched := report.NewProgress(terminal, listing.Count), isTerminal(c.stdout)
	notices := c.engine.Scan(ctx, listing, func(findings []finding.Finding) {
		if len(findings) > 0 && watched {
			progress.Clear()
			defer c.report.Flush() // Close reports a failed write
		}
		c.take(findings)
		progress.Step()
	})
	progress.Clear()
	if c.fixer.Wait(); c.fix {
		slow = c.runSlowRules(ctx, projects, listing.Subject)
	}
	c.show(slow)
	later := slices.DeleteFunc(c.notices, func(notice finding.Notice) bool { return slices.Contains(notices, notice) })
	c.notices = slices.Concat(notices, later, c.missingRules(projects))
}

// sayIfOff keeps the person's choice from looking like a pass.
func (c *checkRun) sayIfOff(projects []*engine.Project) {
	if slices.ContainsFunc(projects, func(p *engine.Project) bool { return p.Disabled(c.dir) }) {
		fmt.Fprintln(c.stderr, switchedOff)
	}
}

// slowCosts are what the run pays beside its own time. --diff starts no program, since one may change files.
func (c *checkRun) slowCosts(projects []*engine.Project) check.Cost {
	judged := check.Occasion{At: check.InCheck, Costs: check.Model}
	switch {
	case c.diff:
		return 0
	case c.judge:
		return check.Program | check.Model
	case slices.ContainsFunc(projects, func(p *engine.Project) bool { return p.Runs(judged) }):
		// No fault, so the run may still pass.
		fmt.Fprintln(c.stderr, "kelpie: prose rules are judged only with --judge")
	}
	return check.Program
}

func (c *checkRun) runSlowRules(
	ctx context.Context, projects []*engine.Project, subject func() check.Subject,
) []finding.Finding {
	on := check.Occasion{At: check.InCheck, Costs: c.slowCosts(projects)}
	if on.Costs == 0 || !slices.ContainsFunc(projects, func(p *engine.Project) bool { return p.Runs(on) }) {
		return nil
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	result := c.engine.Run(ctx, subject(), on)
	c.notify(result.Notices)
	return result.Findings
}

// missingRules keeps a run with nothing to enforce from looking like a pass.
func (c *checkRun) missingRules(projects []*engine.Project) (notices []finding.Notice) {
	if len(projects) > 0 && c.only == nil && !slices.ContainsFunc(projects, func(p *engine.Project) bool {
		return !p.Blank()
	}) {
		if slices.ContainsFunc(projects, func(p *engine.Project) bool { return p.Configured }) {
			return []finding.Notice{
				{Message: "no rules were found; they go in .kelpie/rules, and `kelpie doctor` finds misplaced ones"},
			}
		}
		return []finding.Notice{{Message: errNoRules.Error()}}
	}
	for _, id := range c.only {
		if len(projects) > 0 && !slices.ContainsFunc(projects, func(p *engine.Project) bool {
			return p.Rule(id) != nil
		}) {
			notices = append(notices,
				finding.Notice{Message: fmt.Sprintf("no rule in force has the id %q; see `kelpie rule list`", id)})
		}
	}
	return notices
}

func (c *checkRun) notify(notices []finding.Notice) {
	all := finding.Result{Notices: c.notices}
	all.Notify(notices...)
	c.notices = all.Notices
}

// take reports one file's findings, or fixes them first.
func (c *checkRun) take(findings []finding.Finding) {
	if c.fix && !c.diff {
		c.fixer.Add(findings)
		return
	}
	if c.diff {
		c.showDiff(findings)
	}
	c.show(findings)
}

// show reports findings of any kind.
func (c *checkRun) show(findings []finding.Finding) {
	c.shown += len(findings)
	c.failed = c.failed || (&finding.Result{Findings: findings}).Reaches(c.threshold)
	if !c.diff {
		c.report.Add(findings)
	}
}

// commonFolder returns dir, or the nearest folder above it that holds every path.
func commonFolder(dir string, paths []string) string {
	for _, path := range paths {
		for !fspath.Within(dir, path) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
	return dir
}

func (c *checkRun) showDiff(findings []finding.Finding) {
	plan := fix.Choose(findings)
	c.notify(plan.Notices())
	fixes := plan.Fixes
	if len(fixes) == 0 {
		return
	}
	c.previewed += len(fixes)
	checked := findings[0].File
	fixed := fix.Apply(checked, fixes)
	name := strings.TrimPrefix(finding.OneLine(fspath.Relative(c.diffRoot, checked.Path)), "/")
	diff := udiff.Unified("a/"+name, "b/"+name, string(checked.Text), string(fixed.Text))
	if isTerminal(c.stdout) { // anywhere else it must stay a patch that applies
		diff = finding.Printable(diff)
	}
	fmt.Fprint(c.stdout, diff)
}
