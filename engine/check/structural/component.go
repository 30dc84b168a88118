package structural

import (
	"slices"

	"kelpie/engine/component"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// guests returns the languages that a file may embed. A component has none of its own, unless a setting gives it one.
func (x *index) guests(path string, language *syntax.Language) []*syntax.Language {
	if language == nil && component.Is(path) {
		return component.Languages()
	}
	return slices.Clip(x.Guests(language))
}

// scripts checks the code of a component.
func (p *pass) scripts(file *source.File) error {
	for _, script := range component.Scripts(file.Path, file.Text) {
		set, selection := p.selection(file, script.Language)
		if selection.Empty() {
			continue
		}
		tree, err := syntax.Parse(script.Language, file.Text, script.Spans...)
		if err != nil {
			return err
		}
		earlier := len(p.Findings)
		p.search(file, tree, set, selection)
		tree.Recycle()
		for _, found := range p.Findings[earlier:] {
			for i := range found.Fixes {
				found.Fixes[i].Region = script.Holding(found.Span)
			}
		}
	}
	finding.Sort(p.Findings)
	return nil
}
