package structural

import (
	"sync"

	"kelpie/engine/match"
	"kelpie/engine/source"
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

// tree parses as little of a file as the selected rules need, and returns nil if that is nothing.
func (p *pass) tree(
	file *source.File, language *syntax.Language, set *match.Set, selection match.Selection, whole bool,
) (*syntax.Tree, error) {
	switch {
	case p.part != nil:
		var tree *syntax.Tree
		if !whole && selection.Confined() {
			tree = parseSpans(language, file.Text, *p.part)
		}
		p.needsWhole, p.parsed = tree == nil, []source.Span{*p.part}
		return tree, nil
	case whole:
		return p.buffer.Parse(language, file.Text)
	}
	all := sync.OnceValues(func() (*syntax.Tree, error) { return p.buffer.Parse(language, file.Text) })
	// A syntax error can swallow sound items after it, so broken text is read as a scan reads it.
	if p.buffer != nil {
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
			p.parsed = spans
			return tree, nil
		}
	}
	return all()
}
