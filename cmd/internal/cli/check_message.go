package cli

import (
	"cmp"
	"context"
	"os"

	checks "kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/git"
	"kelpie/engine/source"
	"kelpie/rules/fspath"
)

// checkMessage holds the message of a commit that is being made to the rules on such texts.
func (c *checkRun) checkMessage(ctx context.Context) {
	path, project := fspath.Real(c.commitMsg), c.engine.Project(c.dir)
	c.notify(project.Notices)
	file, err := source.Read(path, project.Settings.Limits.SourceFile)
	var draft git.Commit
	if err == nil { // git tells its hooks so when it opens no editor
		edited := os.Getenv("GIT_EDITOR") != ":"
		draft, err = git.Open(cmp.Or(project.Repo, c.dir)).Draft(ctx, string(file.Plain()), edited)
	}
	if err != nil {
		c.notify([]finding.Notice{finding.NotChecked(path, err)})
		return
	}
	subject := checks.Subject{Root: c.dir, Commits: func() ([]git.Commit, error) { return []git.Commit{draft}, nil }}
	result := c.engine.Run(ctx, subject, checks.Occasion{At: checks.InCheck, Costs: checks.InProcess})
	c.notify(result.Notices)
	c.show(result.Findings)
}
