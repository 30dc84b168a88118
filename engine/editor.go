package engine

import (
	"bytes"
	"cmp"

	"kelpie/engine/component"
	"kelpie/engine/finding"
	"kelpie/engine/fix"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/engine/syntax"
)

// WithUnsaved returns a new engine like this one, for which a rule or
// configuration file holds the text that an editor has.
func (e *Engine) WithUnsaved(file *source.File) *Engine {
	edited := New(e.options)
	edited.loader = e.loader.WithUnsaved(map[string][]byte{file.Path: append([]byte{}, file.Text...)})
	return edited
}

// Suppression returns the insertion of a comment that silences a finding in a
// text of a language, if one does. Each way is tried, so none lands in a string.
func (p *Project) Suppression(found *finding.Finding, language *syntax.Language) (finding.Fix, bool) {
	guest, _ := syntax.Named(found.Language) // a script's finding names none
	written := cmp.Or(guest, language)
	if language == nil && !component.Is(found.Path()) {
		written = &syntax.Language{Comment: commentOf(found.File)}
	}
	if written == nil || written.Comment.Open == "" || found.Unplaced || found.Rule == suppress.UnusedRule {
		return finding.Fix{}, false
	}
	for _, way := range suppress.Insertions(found, written) {
		moved := *found
		if moved.File = fix.Apply(found.File, []finding.Fix{way}); way.Span.Start <= found.Span.Start {
			moved.Span.Start += len(way.Text)
		}
		kept, _ := suppress.Apply(p.DirectivesIn(moved.File, language, nil), []finding.Finding{moved})
		if len(kept) == 0 {
			return way, true
		}
	}
	return finding.Fix{}, false
}

// commentOf tells how a file without a grammar writes comments, by the first one that it has.
func commentOf(file *source.File) syntax.Comment {
	for line := range bytes.Lines(file.Plain()) {
		for _, sign := range []string{"#", "//", "--", ";", "%"} {
			if bytes.HasPrefix(line, []byte(sign+" ")) {
				return syntax.Comment{Open: sign}
			}
		}
	}
	return syntax.Comment{}
}
