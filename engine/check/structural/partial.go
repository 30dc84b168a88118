package structural

import (
	"slices"
	"sync"

	"kelpie/engine/finding"
	"kelpie/engine/match"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// tree parses as little of a file as the selected rules need, and returns nil if none is left to search.
// It also returns the selection to search that tree with.
func (p *pass) tree(
	file *source.File, language *syntax.Language, set *match.Set, selection match.Selection, whole bool,
) (*syntax.Tree, match.Selection, error) {
	all := sync.OnceValues(func() (*syntax.Tree, error) { return p.buffer.Parse(language, file.Text) })
	var tree *syntax.Tree
	switch {
	case p.part != nil:
		if !selection.Empty() {
			selection, tree = p.changedUnits(file, set, selection)
		}
		if tree != nil && !whole {
			return tree, selection, nil
		}
		// The earlier text must answer for the same units as the later did, whatever that takes.
		if p.needsWhole = !p.bare; p.needsWhole {
			return nil, selection, nil
		}
	case whole:
	default:
		// A syntax error can swallow sound units after it, so broken text is read as a scan reads it.
		if p.buffer != nil {
			if tree, err := all(); err == nil && !tree.Broken() {
				return tree, selection, nil
			}
		}
		if outline := language.Outline(file.Text); outline != nil {
			defer outline.Recycle()
			how := match.Narrowing{Outline: outline, Whole: p.marked}
			if len(file.Text) <= shareLength {
				if selection, tree = set.Narrow(selection, how); tree != nil || selection.Empty() {
					return tree, selection, nil
				}
			} else if p.searchShares(file, set, selection, how) {
				return nil, selection, nil
			}
		}
	}
	tree, err := all()
	return tree, selection, err
}

// shareLength is the most text to parse at once. A tree takes a hundred times the memory of its text, or more.
const shareLength = 256 << 10

// searchShares searches a long text bit by bit. If one does not parse, it finds nothing and reports false.
func (p *pass) searchShares(file *source.File, set *match.Set, selection match.Selection, how match.Narrowing) bool {
	earlier := p.Result
	for share, tree := range set.Shares(selection, how, shareLength) {
		if tree == nil {
			p.Result = earlier
			return false
		}
		p.search(file, tree, set, share)
		tree.Recycle()
	}
	finding.Sort(p.Findings)
	return true
}

// changedUnits parses what a change bears on. A mark needs all of its finding, and a rule about
// classes could have the whole class that holds the change parsed for that, though it seldom fires.
func (p *pass) changedUnits(
	file *source.File, set *match.Set, selection match.Selection,
) (match.Selection, *syntax.Tree) {
	how := match.Narrowing{Outline: p.part.Outline, Change: p.part}
	if p.part.Nested {
		narrowed, tree := set.Narrow(selection, how)
		isCut := func(found finding.Finding) bool { return !tree.Holds(found.Span) }
		if tree == nil || !slices.ContainsFunc(set.Locate(file, tree, narrowed).Findings, isCut) {
			return narrowed, tree
		}
		tree.Recycle()
	}
	how.Whole = true
	return set.Narrow(selection, how)
}
