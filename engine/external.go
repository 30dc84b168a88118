package engine

import (
	"context"
	"slices"

	"kelpie/engine/external"
	"kelpie/engine/finding"
	"kelpie/engine/judge"
	"kelpie/engine/source"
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
