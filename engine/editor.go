package engine

import (
	"cmp"

	"kelpie/engine/baseline"
	"kelpie/engine/source"
)

// WithUnsaved returns a new engine like this one, for which a rule or
// configuration file holds the text that an editor has.
func (e *Engine) WithUnsaved(file *source.File) *Engine {
	edited := New(e.options)
	edited.loader = e.loader.WithUnsaved(file.Path, file.Text)
	return edited
}

// BaselineFiles lists the files, present or not, that may excuse the project's findings.
func (p *Project) BaselineFiles() (files []string) {
	roots := map[string]bool{p.Root: true}
	for _, rule := range p.Rules {
		roots[cmp.Or(rule.Origin.Root, p.Root)] = true
	}
	for root := range roots {
		files = append(files, baseline.Files(root)...)
	}
	return files
}
