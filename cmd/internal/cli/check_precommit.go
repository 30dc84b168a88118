package cli

import (
	"cmp"
	"context"
	"os"
	"slices"

	"kelpie/engine/git"
	"kelpie/rules/fspath"
)

// followPreCommit chooses what to check as a hook of the pre-commit program, and
// returns the paths. That program names a range in the environment, but tells
// --all-files from a commit only by passing files that are not staged.
func (c *checkRun) followPreCommit(ctx context.Context, names []string) ([]string, error) {
	// A hook that passes no names can only ask for --staged.
	nameless := c.staged && c.since == "" && len(names) == 0 && os.Getenv("PRE_COMMIT") == "1"
	if !c.preCommit && !nameless {
		return names, nil
	}
	c.since = os.Getenv("PRE_COMMIT_FROM_REF")
	top := fspath.Repository(c.dir)
	if c.staged = c.since == ""; !c.staged || top == "" {
		return nil, nil
	}
	repo := git.Open(top)
	head, noHead := repo.Commit(ctx, "HEAD")
	staged, err := repo.Staged(ctx, head)
	if err = cmp.Or(noHead, err); err != nil {
		return nil, err
	}
	if nameless {
		c.staged = len(staged) > 0 || os.Getenv("GIT_INDEX_FILE") != "" // which git sets for a commit's hooks
		return nil, nil
	}
	isStaged := map[string]bool{}
	for _, delta := range staged {
		isStaged[delta.Path] = true
	}
	// As in a walk, links are left out, and ignore files count.
	names = slices.DeleteFunc(names, func(name string) bool {
		info, err := os.Lstat(name)
		return err != nil || !info.Mode().IsRegular()
	})
	c.staged = !slices.ContainsFunc(names, func(name string) bool { return !isStaged[fspath.Real(name)] })
	if c.staged {
		return nil, nil
	}
	return names, nil
}
