package engine

import (
	"cmp"

	"kelpie/engine/finding"
	"kelpie/engine/fix"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// Directives returns a file's silencing comments, even if it has no grammar, since
// scripts check those too.
func (p *Project) Directives(file *source.File) []suppress.Directive {
	if language := p.Language(file.Path, file.Text); language != nil {
		return p.directivesIn(file, language, language)
	}
	return suppress.ReadPlain(file)
}

// Suppression returns the insertion of a comment that silences a finding in a
// text of a language, if one does. Each way is tried, so none lands in a string.
func (p *Project) Suppression(found *finding.Finding, language *syntax.Language) (finding.Fix, bool) {
	guest, _ := syntax.Named(found.Language) // a script's finding names none
	written := cmp.Or(guest, language)
	if language == nil || written.Comment.Open == "" || found.Unplaced || found.Rule == suppress.UnusedRule {
		return finding.Fix{}, false
	}
	for _, way := range suppress.Insertions(found, written) {
		moved := *found
		if moved.File = fix.Apply(found.File, []finding.Fix{way}); way.Span.Start <= found.Span.Start {
			moved.Span.Start += len(way.Text)
		}
		if kept, _ := suppress.Apply(p.directivesIn(moved.File, language, written), []finding.Finding{moved}); len(kept) == 0 {
			return way, true
		}
	}
	return finding.Fix{}, false
}

// directivesIn reads the directives that are written in a file's own language, or in one within it.
func (p *Project) directivesIn(file *source.File, host, written *syntax.Language) []suppress.Directive {
	if written != host {
		reading := pass{project: p, document: &Document{Language: host}, wanted: func(*rules.Rule) bool { return false }}
		defer reading.document.Close()
		reading.run(file)
		return reading.directives
	}
	tree, err := syntax.Parse(host, file.Text)
	if err != nil {
		return nil
	}
	defer tree.Recycle()
	return suppress.Read(file, tree)
}
