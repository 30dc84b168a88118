package script

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kelpie/engine/check"
	"kelpie/engine/check/script/job"
	"kelpie/engine/finding"
	"kelpie/rules"
	"kelpie/rules/fspath"
	"kelpie/rules/linter"
)

// A tree is the files of one project, as a round sees them.
type tree struct {
	*job.Layout
	project *check.Project
	index   *index
	before  snapshot // of all its files, once a run needs it and if they are not too many
}

func (r *round) treeOf(ctx context.Context, project *check.Project) *tree {
	if r.trees[project.Top] == nil {
		r.trees[project.Top] = &tree{Layout: layoutOf(ctx, project), project: project}
	}
	return r.trees[project.Top]
}

func layoutOf(ctx context.Context, project *check.Project) *job.Layout {
	return job.NewLayout(ctx, project.Top, project.Repo != "" || project.Configured)
}

// survey takes the tree's snapshot, unless it has one.
func (r *round) survey(t *tree) {
	if t.index == nil && len(t.Files()) <= job.MaxCopyFiles {
		t.index = openIndex(t.Top, r.env.Cache || r.At != check.InCheck)
		t.before = t.index.snapshot(t.Files())
		t.index.save()
	}
}

// mayWrite says how far a run is watched. Somebody else may save a file meanwhile, so
// where a person or an agent is at work, a command that kelpie chose is not suspected.
func (s *scriptRun) mayWrite() (itsFiles, anyFile bool) {
	known := s.jobs[0].Linter
	itsFiles = s.round.At == check.InCheck || s.Script.Linter == "" || s.Script.Args != nil
	return itsFiles, itsFiles && (s.round.At == check.InCheck || known == nil || known.Unit != linter.File)
}

// watch notes the files that some runs could write. Its result names those that have changed since.
func (r *round) watch(ctx context.Context, runs []*scriptRun) func() []finding.Notice {
	var suspects []*scriptRun
	var given []string
	whole := map[*tree]bool{}
	for _, run := range runs {
		itsFiles, anyFile := run.mayWrite()
		if anyFile {
			r.survey(run.tree)
		}
		if anyFile && run.tree.before != nil {
			whole[run.tree] = true
		} else if itsFiles {
			given = append(given, run.Paths...)
		}
		if itsFiles {
			suspects = append(suspects, run)
		}
	}
	before := openIndex("", false).snapshot(given)
	return func() []finding.Notice {
		changed := before.differences(openIndex("", false).snapshot(given))
		if ctx.Err() != nil { // a listing that is cut short lacks files
			return nil
		}
		for t := range whole {
			changed = append(changed, t.before.differences(t.index.snapshot(layoutOf(ctx, t.project).Files()))...)
		}
		if changed == nil {
			return nil
		}
		return []finding.Notice{wrote(suspects, changed)}
	}
}

func wrote(suspects []*scriptRun, paths []string) finding.Notice {
	const shown = 10
	slices.Sort(paths)
	paths = slices.Compact(paths)
	var names, ids []string
	for _, path := range paths[:min(len(paths), shown)] {
		names = append(names, finding.OneLine(fspath.Relative(suspects[0].Project.Top, path)))
	}
	if len(paths) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(paths)-shown))
	}
	for _, run := range suspects {
		ids = append(ids, fmt.Sprintf("%q", run.ID))
	}
	notice, who := finding.Notice{Cause: rules.Dubious}, "the rules "+strings.Join(ids, ", ")
	if len(suspects) == 1 {
		notice.Place, notice.RuleID, who = suspects[0].Origin.Place, suspects[0].ID, "it"
	}
	notice.Message = fmt.Sprintf("%s changed while %s ran. A check should only look: keep it from writing, "+
		"have git ignore its output, or mark a formatter with `rewrites: true`", strings.Join(names, ", "), who)
	return notice
}
