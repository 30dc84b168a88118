package engine

import (
	"context"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules"
)

// This file holds the calls that lsp makes until it asks Run itself.

// A Change is one file before and after.
type Change = source.Change

// InEditor is the editor's moment.
const InEditor = check.InEditor

// An Occasion says why script or prose rules are run.
type Occasion struct {
	At    check.Moment
	Judge bool
}

// HasExternal reports whether the project has a script or prose rule.
func (p *Project) HasExternal() bool {
	return p.Runs(check.Occasion{At: check.InEditor, Costs: check.Program | check.Model})
}

// CheckExternal is Run for script or prose rules.
func (e *Engine) CheckExternal(ctx context.Context, changes []Change, occasion Occasion) Result {
	on := check.Occasion{At: occasion.At, Costs: check.Program}
	if occasion.Judge {
		on.Costs = check.Model
	}
	return e.Run(ctx, check.Subject{Files: changes}, on)
}

// A Document is a check.Buffer.
type Document struct{ check.Buffer }

// Check is Run for the in-process rules on the next version of the text.
func (d *Document) Check(e *Engine, file *source.File) finding.Result {
	subject := check.File(file)
	subject.Buffer = &d.Buffer
	return e.Run(context.Background(), subject, check.Occasion{At: check.InEditor, Costs: check.InProcess}).Result
}

// ScanExternal is Run for script rules on files on disk.
func (e *Engine) ScanExternal(ctx context.Context, listing *Listing, occasion Occasion) finding.Result {
	return e.Run(ctx, listing.Subject(), check.Occasion{At: occasion.At, Costs: check.Program}).Result
}

// Wants reports whether a rule runs on the occasion.
func (o Occasion) Wants(rule *rules.Rule) bool {
	return o.Judge && rule.Prose != nil || !o.Judge && rule.Script != nil && !rule.Script.AgentsOnly
}
