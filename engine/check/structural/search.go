package structural

import (
	"fmt"
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/component"
	"kelpie/engine/delta"
	"kelpie/engine/finding"
	"kelpie/engine/match"
	"kelpie/engine/names"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// A search is the work on one file: on its text after a change and, if asked, before.
type search struct {
	*index
	subject *check.Subject
	change  source.Change
	wanted  check.Filter
	isApart bool // its index is of the safeguards alone, and another search has the file too

	buffer *check.Buffer
	found  bool // anything in After
	// oldUnits are the units of Before that changed, if After was searched only as far as its own bear on.
	oldUnits *syntax.Change
	// damaged counts the lines of After on which a syntax error starts.
	damaged map[string]int
}

func (s *search) after() check.Result {
	if s.change.After == nil {
		return check.Result{}
	}
	how := pass{index: s.index, wanted: s.wanted, marked: s.subject.Marked}
	if !s.isApart {
		how.buffer = s.subject.Buffer
	}
	if old, now := s.changedUnits(); now != nil {
		inPart := how
		if inPart.part = now; inPart.run(s.change.After) && !s.rebinds(&inPart, old) {
			s.oldUnits, s.found = old, inPart.Findings != nil
			return inPart.Result
		}
	}
	if how.buffer == nil && s.parsesTwice() { // Before is then an incremental parse
		s.buffer = &check.Buffer{}
		how.buffer = s.buffer
	}
	if how.run(s.change.After); how.Findings == nil {
		s.buffer.Close()
	}
	s.found, s.damaged = how.Findings != nil, map[string]int{}
	for _, damage := range how.damages {
		s.damaged[lineAt(s.change.After, damage.Offset)]++
	}
	return how.Result
}

// parsesTwice reports whether the one file of a subject has two texts, and no outline to spare parts of them.
func (s *search) parsesTwice() bool {
	language := s.Language(s.change.After.Path, s.change.After.Text)
	return s.change.Before != nil && len(s.subject.Files) == 1 && language != nil && !language.Outlined()
}

// changedUnits returns the statements that the usual edit touches, or nil.
func (s *search) changedUnits() (old, now *syntax.Change) {
	before, after := s.change.Before, s.change.After
	if before == nil || s.subject.Whole || before.Path != after.Path || notebook.Is(after.Path) ||
		suppress.Mentioned(before.Text) || suppress.Mentioned(after.Text) { // a directive may reach into other units
		return nil, nil
	}
	language := s.Language(after.Path, after.Text)
	if s.languages[language] == nil || language != s.Language(before.Path, before.Text) {
		return nil, nil
	}
	byMeaning := s.goesByMeaning(after) // a statement can then give a name a new meaning anywhere in its function
	if byMeaning && !names.ReadsParts(language) {
		return nil, nil
	}
	old, now = language.Compare(before.Text, after.Text, !byMeaning)
	if now == nil || now.Units.End-now.Units.Start > len(after.Text)/2 { // all of those would be parsed
		return nil, nil
	}
	return old, now
}

// before searches as much of the earlier text as was searched of the later.
func (s *search) before(x *index, wanted check.Filter) check.Result {
	defer s.buffer.Close()
	file := s.change.Before
	how := pass{index: x, wanted: wanted, marked: true, bare: true, part: s.oldUnits, buffer: s.buffer}
	how.run(file)
	if s.found && !how.searched { // a syntax error may have taken away the very words that a rule needs
		how.damages = s.damagesBefore(x)
	}
	var gaps []delta.Gap
	for _, damage := range how.damages {
		// An error that is still there, as of syntax too new for the grammar, hides the same on both sides.
		line := lineAt(file, damage.Offset)
		if s.damaged[line] > 0 {
			s.damaged[line]--
		} else {
			gaps = append(gaps, delta.Gap{Span: damage.Item})
		}
	}
	for _, notice := range how.Result.Notices {
		if notice.Cause == rules.Unreadable { // a text in another encoding, or too much for one rule
			gaps = append(gaps, delta.Gap{Rule: notice.RuleID, Failed: notice.RuleID != ""})
		}
	}
	for _, gap := range slices.Compact(gaps) {
		for _, rule := range x.Of(rules.KindStructural) {
			if wanted(rule) && (gap.Rule == "" || gap.Rule == rule.ID) {
				how.Gaps = append(how.Gaps,
					delta.Gap{Rule: rule.ID, Path: file.Path, Span: gap.Span, Failed: gap.Failed})
			}
		}
	}
	how.Result.Notices = nil
	return how.Result
}

func (s *search) damagesBefore(x *index) []syntax.Damage {
	file := s.change.Before
	language := x.Language(file.Path, file.Text)
	if language == nil || notebook.Is(file.Path) {
		return nil
	} else if s.oldUnits != nil && s.oldUnits.ParseSpans(s.oldUnits.Units) != nil {
		return nil
	}
	tree, err := s.buffer.Parse(language, file.Text)
	if err != nil {
		return nil
	}
	defer tree.Recycle()
	return tree.Damages()
}

func lineAt(file *source.File, offset int) string {
	const reach = 120
	offset = min(offset, len(file.Text))
	return finding.Fold(string(file.Slice(file.Widen(source.Span{Start: offset, End: offset}, reach))))
}

// A pass is one run of the rules over one text.
type pass struct {
	*index
	wanted check.Filter
	buffer *check.Buffer
	part   *syntax.Change // nil for the whole file
	marked bool
	bare   bool // findings need no words or fixes

	check.Result
	damages    []syntax.Damage
	searched   bool
	needsWhole bool
	bindings   *names.Bindings // of the part, if a rule goes by meaning
}

// run reports false if a part will not do.
func (p *pass) run(file *source.File) (done bool) {
	fail := func(err error) {
		p.Result = check.Result{}
		p.Notify(finding.NotChecked(file.Path, err))
	}
	defer func() {
		if cause := recover(); cause != nil {
			fail(fmt.Errorf("internal error: %v", cause))
		}
	}()
	language := p.Language(file.Path, file.Text)
	if language == nil && p.buffer != nil && !component.Is(file.Path) {
		language = p.buffer.Language
	}
	if p.wanted = p.Keeping(p.wanted, file.Path, file.Text); !p.covers(file.Path, language, p.wanted) {
		return true
	}
	err := file.Checkable(p.Settings.Limits.SourceFile)
	switch {
	case err == nil && notebook.Is(file.Path) && language == notebook.Language():
		err = p.cells(file)
	case err == nil && language == nil:
		err = p.scripts(file)
	case err == nil:
		err = p.code(file, language)
	}
	if err != nil {
		fail(err)
	}
	return !p.needsWhole
}

func (p *pass) cells(file *source.File) error {
	code, err := notebook.Read(file)
	if err == nil {
		err = p.code(code.File, notebook.Language())
		p.Cells, p.damages = append(p.Cells, code), nil
	}
	return err
}

// code parses a file only if something in it could match.
func (p *pass) code(file *source.File, language *syntax.Language) error {
	set, selection := p.selection(file, language)
	embedding, problems := p.Embedding(language)
	p.Notify(problems...)
	embeds := embedding != nil && embedding.Possible(file.Text)
	if selection.Empty() && !embeds {
		return nil
	}
	tree, selection, err := p.tree(file, language, set, selection, embeds)
	if tree == nil {
		return err
	}
	defer tree.Recycle()
	if p.search(file, tree, set, selection); embeds {
		err = p.embedded(file, tree, embedding)
	}
	finding.Sort(p.Findings)
	return err
}

func (p *pass) selection(file *source.File, language *syntax.Language) (*match.Set, match.Selection) {
	if p.languages[language] == nil {
		return nil, match.Selection{}
	}
	ready := p.languages[language].compile()
	p.Notify(ready.problems...)
	return ready.set, ready.set.Select(file, func(rule *rules.Rule) bool {
		return p.wanted(rule) && rule.Covers(file.Path)
	})
}

func (p *pass) search(file *source.File, tree *syntax.Tree, set *match.Set, selection match.Selection) {
	if selection.Empty() {
		return
	}
	find := set.Find
	if p.bare {
		find = set.Locate
	}
	meanings := p.open(file, tree, selection)
	found := find(file, tree, selection.With(meanings))
	if meanings != nil {
		found.Notify(meanings.Problems()...)
		if p.Premises.Add(meanings.Premises()); p.part != nil && !p.bare {
			p.bindings = meanings.Bindings()
		}
	}
	if p.searched = true; p.marked {
		marker := delta.NewMarker(tree)
		for i := range found.Findings {
			marker.Match(&found.Findings[i])
		}
		p.damages = append(p.damages, tree.Damages()...)
	}
	p.Add(check.Result{Result: found})
}

// embedded checks the code of other languages within a file.
func (p *pass) embedded(file *source.File, host *syntax.Tree, embedding *match.Embedding) error {
	regions, err := embedding.Regions(file, host)
	if err != nil {
		return err
	}
	selections := map[*syntax.Language]match.Selection{}
	for _, region := range regions {
		if _, known := selections[region.Language]; !known {
			_, selections[region.Language] = p.selection(file, region.Language)
		}
		if selections[region.Language].Empty() {
			continue
		}
		tree, err := syntax.ParseRegion(region.Language, file.Text, region.Span)
		if err != nil {
			return err
		}
		p.search(file, tree, p.languages[region.Language].compile().set, selections[region.Language])
		tree.Recycle()
	}
	return nil
}
