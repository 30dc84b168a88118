package loosened

import (
	"bytes"
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/source"
	"kelpie/rules"
)

// requirements reports the files that meet a task rule by white space alone.
func (r *review) requirements() {
	var blank []*source.File
	for _, change := range r.subject.Files {
		requires := func(rule *rules.Rule) bool { return rule.Requires(change.Path()) }
		if change.After != nil && slices.ContainsFunc(r.now.ProjectOf(change.Path()).Rules, requires) &&
			bytes.Equal(withoutSpace(change.Before), withoutSpace(change.After)) {
			blank = append(blank, change.After)
		}
	}
	if blank == nil || r.subject.Paths == nil {
		return
	}
	asIs, without := check.Subject{Paths: r.subject.Paths, Nested: true}, check.Subject{Nested: true}
	without.Paths = func() []check.Path {
		return slices.DeleteFunc(slices.Clone(r.subject.Paths()), func(changed check.Path) bool {
			return slices.ContainsFunc(blank, func(file *source.File) bool { return file.Path == changed.Path })
		})
	}
	on := check.Occasion{At: check.InCheck, Costs: check.InProcess}
	unmet := lacking(r.now.Run(r.ctx, without, on), r.now.Run(r.ctx, asIs, on))
	for _, file := range blank {
		var ids []string
		for _, found := range unmet {
			if found.Rule.Requires(file.Path) {
				ids = append(ids, found.Rule.ID)
			}
		}
		if ids != nil {
			r.report(rules.LoosenedRequirement, whole(file), "Only white space changed here, which meets "+
				named(ids)+".")
		}
	}
}

func withoutSpace(file *source.File) []byte {
	if file == nil {
		return nil
	}
	return bytes.Join(bytes.Fields(file.Plain()), nil)
}
