package engine

import (
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/rules/load"
)

// IsSettings reports whether a file has a say in the rules.
func (e *Engine) IsSettings(path string) bool { return load.IsSettings(e.ProjectOf(path).Set, path) }

// without returns a new engine like this one, for which some changes to settings were never made.
func (e *Engine) without(changes []source.Change) *Engine {
	texts := map[string][]byte{}
	for _, change := range changes {
		texts[change.Path()] = nil
	}
	for _, change := range changes {
		if change.Before != nil {
			texts[change.Before.Path] = append([]byte{}, change.Before.Text...)
		}
	}
	earlier := New(e.options)
	earlier.loader = e.loader.WithUnsaved(texts)
	return earlier
}

func (e *Engine) before(changes []source.Change) *check.Env { return e.without(changes).env }

// withoutParts keeps the account short: a test that is gone stands for its assertions too.
func withoutParts(findings []finding.Finding) []finding.Finding {
	spans := map[*source.File][]source.Span{}
	isPlaced := func(found finding.Finding) bool { return found.Rule.InAccount() && !found.Unplaced }
	for _, found := range findings {
		if isPlaced(found) {
			spans[found.File] = append(spans[found.File], found.Span)
		}
	}
	type place struct {
		file *source.File
		span source.Span
	}
	seen := map[place]bool{}
	return slices.DeleteFunc(findings, func(found finding.Finding) bool {
		if !isPlaced(found) {
			return false
		}
		repeated := seen[place{found.File, found.Span}] && found.Rule.Loosened == 0
		seen[place{found.File, found.Span}] = true
		return repeated || found.Gone && slices.ContainsFunc(spans[found.File], func(whole source.Span) bool {
			return whole != found.Span && whole.Start <= found.Span.Start && found.Span.End <= whole.End
		})
	})
}
