package fix

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strings"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
)

// parseBudget is how many bytes are parsed, for one file, to tell its harmful fixes from the others.
const parseBudget = 16 << 20

// A trial makes a file's edits in memory, and sets the Harm of those that do any.
type trial struct {
	file   *source.File
	budget int
}

// A piece is a part of the file that parses alone, with the edits in it.
type piece struct {
	language *syntax.Language
	span     source.Span
	edits    []*edit
	before   *syntax.Tree // of the span's text
	faults   int          // in before
	isHost   bool         // the edits are to code that is embedded in it
}

func (t *trial) run(edits []*edit) {
	var own, embedded []*edit
	var regions []piece
	for _, e := range edits {
		if e.Region == (source.Span{}) {
			own = append(own, e)
			continue
		}
		if embedded = append(embedded, e); len(regions) == 0 || regions[len(regions)-1].span != e.Region {
			regions = append(regions, piece{language: languageOf(e), span: e.Region})
		}
		regions[len(regions)-1].edits = append(regions[len(regions)-1].edits, e)
	}
	whole := source.Span{End: len(t.file.Text)}
	if len(own) > 0 {
		if language := languageOf(own[0]); !t.arePlainlyHarmless(language, own) && !t.tryItems(language, own) {
			t.try(&piece{language: language, span: whole, edits: own})
		}
	}
	for i := range regions {
		t.try(&regions[i])
	}
	if embedded = harmless(embedded); len(embedded) > 0 {
		t.try(&piece{language: syntax.ForFile(t.file.Path, t.file.Text), span: whole, edits: embedded, isHost: true})
	}
}

// languageOf is nil for a finding that no tree gave.
func languageOf(e *edit) (language *syntax.Language) {
	if e.found.Language != "" {
		language, _ = syntax.Named(e.found.Language)
	}
	return language
}

// arePlainlyHarmless spares the usual fixes a parse of the old text, and of most of the new: each
// stays within a line and becomes one node, with no comment in it, of a statement without a fault.
func (t *trial) arePlainlyHarmless(language *syntax.Language, edits []*edit) bool {
	if language == nil || !language.Outlined() {
		return false
	}
	fixes, spans, shift := make([]finding.Fix, len(edits)), make([]source.Span, len(edits)), 0
	for i, e := range edits {
		if strings.Contains(e.Text, "\n") || bytes.Contains(t.file.Slice(e.Span), []byte("\n")) {
			return false
		}
		fixes[i], spans[i] = e.Fix, source.Span{Start: e.Span.Start + shift, End: e.Span.Start + shift + len(e.Text)}
		shift += growth(e.Fix)
	}
	outline := language.Outline(Apply(t.file, fixes).Text)
	if outline == nil {
		return false
	}
	defer outline.Recycle()
	after := outline.ParseSpans(spans...)
	if after == nil {
		return false
	}
	defer after.Recycle()
	isOdd := func(span source.Span) bool { return !isOneNodeOfCode(after, span) }
	return !slices.ContainsFunc(spans, isOdd) && after.Faults() == 0
}

func isOneNodeOfCode(tree *syntax.Tree, span source.Span) bool {
	n := tree.NodeAt(span.Start)
	for n != syntax.Root && tree.Span(n).End < span.End {
		n = tree.Parent(n)
	}
	for part := n; tree.Span(n) == span && !tree.IsComment(part); {
		if part++; part == tree.After(n) {
			return true
		}
	}
	return false
}

// tryItems parses only the top-level items that hold the edits, if those are sound.
func (t *trial) tryItems(language *syntax.Language, edits []*edit) (ok bool) {
	if language == nil {
		return false
	}
	outline := language.Outline(t.file.Text)
	if outline == nil {
		return false
	}
	defer outline.Recycle()
	itemAt := func(offset int) source.Span {
		items := outline.Items
		return items[min(sort.Search(len(items), func(i int) bool { return items[i].End > offset }), len(items)-1)]
	}
	var pieces []*piece
	for _, e := range edits {
		span := source.Span{Start: itemAt(e.Span.Start).Start, End: itemAt(e.Span.End).End}
		if strings.TrimSpace(e.Text) == "" { // what follows may take its place
			span.End = itemAt(span.End).End
		}
		if len(pieces) == 0 || pieces[len(pieces)-1].span.End <= span.Start {
			pieces = append(pieces, &piece{language: language, span: span})
		}
		last := pieces[len(pieces)-1]
		last.span.End, last.edits = max(last.span.End, span.End), append(last.edits, e)
	}
	if slices.ContainsFunc(pieces, func(p *piece) bool { return t.parse(p) != nil || p.before.Broken() }) {
		return false
	}
	for _, p := range pieces {
		t.try(p)
	}
	return true
}

func (t *trial) parse(p *piece) (err error) {
	if p.before == nil {
		if p.before, err = syntax.Parse(p.language, t.file.Slice(p.span)); err == nil {
			p.faults = p.before.Faults()
		}
	}
	return err
}

func (t *trial) try(p *piece) {
	if p.language == nil {
		return
	}
	if err := t.parse(p); err != nil {
		withhold(p.edits, "the result cannot be checked, since "+err.Error())
		return
	}
	t.admit(p, nil, p.edits)
	p.before.Recycle()
}

// admit returns kept and those of edits that do no harm beside them. It finds
// the others by halving, so whatever it returns was tried as a whole.
func (t *trial) admit(p *piece, kept, edits []*edit) []*edit {
	if t.budget < 0 {
		withhold(edits, "too many of the file's fixes would do harm to tell which would not")
		return kept
	}
	all := slices.Concat(kept, edits)
	harm := t.harm(p, all)
	if harm == "" {
		return all
	}
	if t.budget -= 2 * (p.span.End - p.span.Start); len(edits) == 1 {
		edits[0].Harm = harm
		return kept
	}
	half := len(edits) / 2
	return t.admit(p, t.admit(p, kept, edits[:half]), edits[half:])
}

func withhold(edits []*edit, harm string) {
	for _, e := range edits {
		e.Harm = harm
	}
}

// harm says what is wrong with a piece once edits are made, if anything.
func (t *trial) harm(p *piece, edits []*edit) (harm string) {
	fixes := make([]finding.Fix, len(edits))
	for i, e := range edits {
		fixes[i] = finding.Fix{
			Span: source.Span{Start: e.Span.Start - p.span.Start, End: e.Span.End - p.span.Start},
			Text: e.Text,
		}
	}
	after, err := syntax.Parse(p.language, Apply(source.New("", p.before.Text), fixes).Text)
	if err != nil {
		return unparsed
	}
	defer after.Recycle()
	if after.Faults() > p.faults {
		return unparsed
	}
	shift := 0
	for i, fix := range fixes {
		c := change{before: p.before, after: after, old: fix.Span, limit: len(p.before.Text), found: edits[i].found}
		if c.now.Start = fix.Span.Start + shift; i+1 < len(fixes) {
			c.limit = fixes[i+1].Span.Start
		}
		if c.now.End = c.now.Start + len(fix.Text); i > 0 {
			c.floor = fixes[i-1].Span.End
		}
		if harm = c.neighbours(); !p.isHost {
			harm = cmp.Or(harm, c.comments(), c.indentation())
		}
		if harm != "" {
			return harm
		}
		shift += growth(fix)
	}
	return ""
}
