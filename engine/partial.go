package engine

import (
	"sync"

	"kelpie/engine/finding"
	"kelpie/engine/match"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/engine/syntax"
)

// parseSpans parses only some top-level items. It returns nil if they do not
// parse, for a syntax error can reach into other items.
func parseSpans(language *syntax.Language, text []byte, spans ...source.Span) *syntax.Tree {
	if tree, err := syntax.Parse(language, text, spans...); err == nil && !tree.Broken() {
		return tree
	}
	return nil
}

// checkChangedItems is CheckChange for the usual edit, whose findings can be
// told from the top-level items that it touches. Otherwise ok is false.
func (e *Engine) checkChangedItems(change Change) (result finding.Result, ok bool) {
	before, after, project := change.Before, change.After, e.ProjectOf(change.After.Path)
	if before == nil || before.Path != after.Path || suppress.Mentioned(before.Text) || suppress.Mentioned(after.Text) {
		return result, false
	}
	language := project.Language(after.Path, after.Text)
	if language == nil || language != project.Language(before.Path, before.Text) || notebook.Is(after.Path) {
		return result, false
	}
	old, now, ok := language.Changed(before.Text, after.Text)
	if !ok || now.End-now.Start > len(after.Text)/2 { // an incremental parse is then cheaper
		return result, false
	}
	how := pass{project: project, part: &part{span: now}}
	if result = how.result(after); how.part.failed || len(result.Findings) == 0 {
		return result, !how.part.failed
	}
	how.part.span, how.wanted, how.bare = old, firedIn(result.Findings), true
	earlier := how.result(before).Findings
	created := len(finding.Created(earlier, result.Findings))
	// A baseline counts the findings of the whole file.
	result = e.fresh(earlier, result)
	return result, !how.part.failed && len(result.Findings) == created
}

// A part confines a pass to some top-level items.
type part struct {
	span   source.Span
	failed bool // the whole file is needed after all
}

// tree parses as little of a file as the selected rules need, and returns nil if that is nothing.
func (p *pass) tree(file *source.File, language *syntax.Language, set *match.Set, selection match.Selection, whole bool) (*syntax.Tree, error) {
	switch {
	case p.part != nil:
		var tree *syntax.Tree
		if !whole && selection.Confined() {
			tree = parseSpans(language, file.Text, p.part.span)
		}
		p.part.failed = tree == nil
		return tree, nil
	case whole:
		return p.document.parse(language, file.Text)
	}
	all := sync.OnceValues(func() (*syntax.Tree, error) { return p.document.parse(language, file.Text) })
	// A syntax error can swallow sound items after it, so broken text is read as a scan reads it.
	if p.document != nil {
		if tree, err := all(); err == nil && !tree.Broken() {
			return tree, nil
		}
	}
	narrowed, spans := set.Narrow(file.Text, selection)
	if narrowed.Empty() {
		return nil, nil
	}
	if spans != nil && spans[0] != (source.Span{End: len(file.Text)}) {
		if tree := parseSpans(language, file.Text, spans...); tree != nil {
			return tree, nil
		}
	}
	return all()
}
