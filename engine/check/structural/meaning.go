package structural

import (
	"kelpie/engine/match"
	"kelpie/engine/names"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// open prepares a tree's names, if a selected rule goes by meaning. Otherwise it returns nil.
func (p *pass) open(file *source.File, tree *syntax.Tree, selection match.Selection) *names.File {
	if !selection.ByMeaning() {
		return nil
	}
	return names.Open(p.env.Resolver(p.Top), file.Path, tree, tree.Parts)
}

// rebinds reports whether a change to some items, which a pass has searched, could give a name in
// another item a new meaning, as an edit to an import does.
func (s *search) rebinds(now *pass, old *syntax.Change) bool {
	if now.bindings == nil {
		return false
	}
	before := s.change.Before
	tree := old.ParseSpans(old.Units)
	if tree == nil {
		return true
	}
	defer tree.Recycle()
	earlier := names.Open(s.env.Resolver(s.Top), before.Path, tree, nil).Bindings()
	return now.bindings.Rebind(earlier, s.change.After.Text, now.part.Units)
}

// goesByMeaning reports whether a rule may ask what a file's names mean, which can change when the file moves.
func (x *index) goesByMeaning(file *source.File) bool {
	language := x.Language(file.Path, file.Text)
	for _, language := range append(x.guests(file.Path, language), language) {
		covers := func(rule *rules.Rule) bool { return rule.Covers(file.Path) }
		if g := x.languages[language]; g != nil && g.compile().set.AsksMeaning(file, covers) {
			return true
		}
	}
	return false
}
