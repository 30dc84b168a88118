package engine

import (
	"context"
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/source"
	"kelpie/engine/walk"
	"kelpie/rules"
)

// Ignore files are the repository's, so they keep a file from every rule but the person's safeguards.

// HeedIgnores marks the changes to files that ignore files list, and drops those that no safeguard reads.
func (e *Engine) HeedIgnores(ctx context.Context, changes []source.Change) []source.Change {
	filter := walk.NewFilter(ctx)
	for i, change := range changes {
		changes[i].Ignored = filter.Ignores(e.ProjectOf(change.Path()).Top, change.Path())
	}
	return slices.DeleteFunc(changes, func(change source.Change) bool {
		return change.Ignored && !e.ProjectOf(change.Path()).Guards(change.Path())
	})
}

// Guards reports whether a safeguard needs a file's text.
func (p *Project) Guards(path string) bool { return p.Covers(path, p.engine.guardsFiles) }

func (e *Engine) guardsFiles(rule *rules.Rule) bool { return rule.IsSafeguard() && e.readsFiles(rule) }

// guardsAny reports whether it is worth listing what is ignored below a folder.
func (e *Engine) guardsAny(home string) bool {
	own := e.Project(home).Own
	return own != nil && slices.ContainsFunc(own.Rules, e.guardsFiles)
}

// checkHeeding has a checker run only the safeguards on a subject's ignored files.
func (e *Engine) checkHeeding(
	ctx context.Context, checker check.Checker, subject check.Subject, on check.Occasion,
) check.Result {
	isIgnored := func(change source.Change) bool { return change.Ignored }
	isUnlisted := func(entry walk.Entry) bool { return entry.Ignored }
	if !slices.ContainsFunc(subject.Files, isIgnored) && !slices.ContainsFunc(subject.Listed, isUnlisted) {
		return checker.Check(ctx, subject, on)
	}
	inSight := subject
	inSight.Files = slices.DeleteFunc(slices.Clone(subject.Files), isIgnored)
	inSight.Listed = slices.DeleteFunc(slices.Clone(subject.Listed), isUnlisted)
	result := checker.Check(ctx, inSight, on.Narrowed(func(rule *rules.Rule) bool { return !e.guardsFiles(rule) }))
	result.Add(checker.Check(ctx, subject, on.Narrowed(e.guardsFiles)))
	return result
}
