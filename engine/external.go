package engine

import (
	"cmp"
	"context"
	"slices"

	"kelpie/engine/external"
	"kelpie/engine/finding"
	"kelpie/engine/judge"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/engine/walk"
	"kelpie/rules"
)

// An Occasion says why script and prose rules are run.
type Occasion = external.Occasion

// The moments at which a door asks for them.
const (
	InCheck  = external.InCheck
	InEditor = external.InEditor
)

// HasExternal reports whether the project has a script or prose rule.
func (p *Project) HasExternal() bool {
	return slices.ContainsFunc(p.Rules, func(rule *rules.Rule) bool { return rule.Script != nil || rule.Prose != nil })
}

// HasSyntaxError reports whether a file has a grammar, and does not keep to it.
func (p *Project) HasSyntaxError(file *source.File) bool {
	language := p.Language(file.Path, file.Text)
	if language == nil {
		return false
	}
	tree, err := syntax.Parse(language, file.Text)
	if err != nil {
		return false
	}
	defer tree.Recycle()
	return tree.Broken()
}

// CheckEdits is CheckChanges for work in progress, whose earlier texts may not parse.
func (e *Engine) CheckEdits(ctx context.Context, changes []Change) finding.Result {
	result := e.CheckChanges(ctx, changes)
	if len(result.Findings) > 0 {
		result.Findings = e.runner().WithoutUncovered(changes, result.Findings)
	}
	return result
}

func (e *Engine) runner() *external.Runner {
	return &external.Runner{
		Trust: e.options.Trust, Cache: e.options.Cache, InShard: e.options.Shard.runs,
		Project: func(dir string) external.Project {
			project := e.Project(dir)
			return external.Project{Set: project.Set, Reader: project}
		},
		Unaccepted: func(findings []finding.Finding) finding.Result {
			return e.fresh(nil, finding.Result{Findings: findings})
		},
	}
}

// Consent says why a rule may not run what it names, or returns nil.
func (e *Engine) Consent(rule *rules.Rule) error { return e.runner().Consent(rule) }

// CheckExternal runs the script and prose rules, and returns only the findings
// that the changes created. In the editor it returns all that scripts find in
// the files. An After that differs from the disk is checked in a copy.
func (e *Engine) CheckExternal(ctx context.Context, changes []Change, occasion Occasion) external.Outcome {
	return e.runner().OverChanges(changes, occasion).Run(ctx)
}

// CheckExternal is Engine.CheckExternal for the change, which it brings up to
// date with what scripts rewrite.
func (d *Diff) CheckExternal(ctx context.Context, occasion Occasion) finding.Result {
	outcome := d.engine.CheckExternal(ctx, d.Changes, occasion)
	outcome.Apply(d.Changes)
	if len(d.merged) == 0 || len(outcome.Findings) == 0 {
		return outcome.Result
	}
	// What either side of a merge had is not new.
	changes := slices.Clone(d.Changes)
	for i, change := range changes {
		changes[i].Before = cmp.Or(d.merged[change.Path()], change.Before)
	}
	newToThem := d.engine.CheckExternal(ctx, changes, occasion)
	outcome.Notify(newToThem.Notices...)
	type place struct {
		rule *rules.Rule
		path string
		span source.Span
	}
	isNew := map[place]bool{}
	for _, found := range newToThem.Findings {
		isNew[place{found.Rule, found.Path(), found.Span}] = true
	}
	outcome.Findings = slices.DeleteFunc(outcome.Findings, func(found finding.Finding) bool { return !isNew[place{found.Rule, found.Path(), found.Span}] })
	return outcome.Result
}

// CheckTextExternal returns all that script and prose rules find in a text, saved or not.
func (e *Engine) CheckTextExternal(ctx context.Context, file *source.File, occasion Occasion) finding.Result {
	return e.runner().OverText(file, occasion).Run(ctx).Result
}

// ScanExternal returns all that script and prose rules find in a listing's files.
func (e *Engine) ScanExternal(ctx context.Context, listing *Listing, occasion Occasion) finding.Result {
	return e.roundOver(listing, occasion).Run(ctx).Result
}

func (e *Engine) roundOver(listing *Listing, occasion Occasion) *external.Round {
	var files []walk.Entry
	if slices.ContainsFunc(e.Projects(listing), (*Project).HasExternal) {
		files = slices.Collect(listing.Files)
	}
	return e.runner().OverFiles(files, listing.folders, occasion)
}

// Prompts returns the calls that judging a selection takes. With neither Since
// nor Staged, that is of whole files.
func (e *Engine) Prompts(ctx context.Context, selection Selection) ([]judge.Call, []finding.Notice, error) {
	if selection.Since == "" && !selection.Staged {
		listing := e.List(ctx, selection.Paths)
		calls, notices := e.roundOver(listing, Occasion{Judge: true}).Prompts()
		return calls, append(listing.Notices, notices...), nil
	}
	diff, err := e.Diff(ctx, selection)
	if err != nil {
		return nil, nil, err
	}
	calls, notices := e.runner().OverChanges(diff.Changes, Occasion{Judge: true}).Prompts()
	return calls, append(diff.notices, notices...), nil
}
