// Package inventory takes stock of a project through the engine: which rules meet
// a file, what silences them, what they cost, and which findings are accepted.
package inventory

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"kelpie/engine"
	"kelpie/engine/check"
	"kelpie/engine/check/structural"
	"kelpie/engine/parallel"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/engine/toolcall"
	"kelpie/engine/walk"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// RulesFor returns the rules that reading or editing a file could meet, the
// strictest first. The file need not exist, and may be named through a link.
func RulesFor(ctx context.Context, e *engine.Engine, dir, name string) (found []*rules.Rule) {
	for _, call := range []toolcall.Call{
		{Tool: toolcall.Read, Dir: dir, Reads: []string{name}},
		{Tool: toolcall.Edit, Dir: dir, Writes: []toolcall.Write{{Path: name}}},
	} {
		for _, hit := range e.Run(ctx, check.Subject{Call: &call}, check.Occasion{At: check.BeforeCall}).Hits {
			if hit.LiftedBy == nil && hit.Rule.Action > rules.Allow && !slices.Contains(found, hit.Rule) {
				found = append(found, hit.Rule)
			}
		}
	}
	path := fspath.Real(name)
	project := e.ProjectOf(path)
	for _, rule := range project.Rules {
		if isFor(project, rule, path) {
			found = append(found, rule)
		}
	}
	slices.SortStableFunc(found, func(a, b *rules.Rule) int {
		return cmp.Or(cmp.Compare(b.Action, a.Action), cmp.Compare(b.Severity, a.Severity))
	})
	return found
}

func isFor(project *engine.Project, rule *rules.Rule, path string) bool {
	return project.Covers(path, func(other *rules.Rule) bool { return other == rule })
}

// A Suppression is a comment that silences findings.
type Suppression struct {
	Path   string
	Line   int      // from 1
	IDs    []string // nil for every rule
	Reason string
}

// Suppressions lists those in a listing's files, in order.
func Suppressions(ctx context.Context, e *engine.Engine, listing *engine.Listing) (all []Suppression) {
	parallel.InOrder(ctx, slices.Collect(listing.Files), func(entry walk.Entry) (found []Suppression) {
		project := e.Project(entry.Home)
		if !project.Reads(entry.Path) {
			return nil
		}
		file, err := source.Read(entry.Path, project.Settings.Limits.SourceFile)
		if err != nil || !suppress.Mentioned(file.Text) { // what cannot be read is not checked, so silences nothing
			return nil
		}
		for _, d := range project.Directives(file) {
			found = append(found, Suppression{file.Path, file.LineOf(d.Span.Start) + 1, d.IDs, d.Reason})
		}
		return found
	}, func(found []Suppression) { all = append(all, found...) })
	return all
}

// A Cost is the time that a structural rule, by itself, took to search some files.
type Cost struct {
	Files int
	Took  time.Duration
}

// sampleSize is how many files of each language rules are timed on.
const sampleSize = 40

// Measure times the rules on a sample of a listing's files, by id.
func Measure(ctx context.Context, e *engine.Engine, listing *engine.Listing) map[string]Cost {
	costs, byExtension := map[string]Cost{}, map[string][]walk.Entry{}
	for entry := range listing.Files {
		byExtension[filepath.Ext(entry.Path)] = append(byExtension[filepath.Ext(entry.Path)], entry)
	}
	timer := structural.New(e.Env())
	for entries := range maps.Values(byExtension) {
		for i := 0; i < len(entries) && ctx.Err() == nil; i += (len(entries) + sampleSize - 1) / sampleSize {
			timer.Time(e.Project(entries[i].Home).Project, entries[i].Path, func(rule *rules.Rule, took time.Duration) {
				costs[rule.ID] = Cost{costs[rule.ID].Files + 1, costs[rule.ID].Took + took}
			})
		}
	}
	return costs
}
