package names

import (
	"bytes"
	"cmp"
	"slices"

	"kelpie/engine/source"
	"kelpie/rules"
)

// Problems says what may have kept an answer from being right: another file that could not be read, or a syntax error.
func (f *File) Problems() []rules.Problem {
	parsed := cmp.Or(f.whole, f)
	damages := parsed.Damages()
	if damages == nil {
		return f.problems
	}
	// Where brackets and quotes pair up, an error stays in its item, and is most often syntax too new for the grammar.
	outline := f.Language.Outline(f.Text)
	if outline != nil {
		defer outline.Recycle()
	}
	var harmless source.Span
	for _, damage := range damages {
		at := min(damage.Offset, len(f.Text))
		if damage.Item == harmless || bytes.HasPrefix(f.Text[at:], []byte("type *")) { // see javaScript.clauses
			continue
		}
		if outline != nil && f.Seeks != nil && !f.mayHideNames(parsed, damage.Item) {
			harmless = damage.Item
			continue
		}
		return append(slices.Clip(f.problems), rules.Problem{
			Cause: rules.Dubious, Place: rules.Place{File: f.path, Line: 1 + bytes.Count(f.Text[:at], []byte("\n"))},
			Message: "this code does not parse, so refers, calls and imports may miss names in the file",
		})
	}
	return f.problems
}

// mayHideNames reports whether some of a tree's code has a word of an import, or of a name that is looked for.
func (f *File) mayHideNames(parsed *File, code source.Span) bool {
	parsed.index()
	keywords := ImportWords(f.Language)
	for n := parsed.NodeAt(code.Start); int(n) < parsed.Len() && parsed.start(n) < code.End; n++ {
		if !parsed.IsLeaf(n) || parsed.IsMissing(n) || parsed.start(n) < code.Start {
			continue
		}
		word := parsed.text(n)
		mayEnd := func(p *Pattern) bool { return p.last == word || parsed.imported[word] != nil && f.renamed(p) }
		if slices.Contains(keywords, word) && !parsed.is(n, "property_identifier") || f.Seeks(mayEnd) {
			return true
		}
	}
	return false
}
