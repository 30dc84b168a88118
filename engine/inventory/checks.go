package inventory

import (
	"context"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/check/task"
)

// Checks returns the task rules that name a command, of a folder and of the
// configurations below it: all of them, or those with the given ids.
func Checks(ctx context.Context, e *engine.Engine, dir string, ids []string) ([]task.Check, error) {
	return task.Checks(e.Project(dir).Project, func() (nested []*check.Project) {
		for _, project := range e.Nested(ctx, dir) {
			nested = append(nested, project.Project)
		}
		return nested
	}, ids)
}
