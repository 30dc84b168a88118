package finder

import (
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// For returns the finder of a file's project.
func (p *Pool) For(path string) *Finder { return p.Of(p.Env.ProjectOf(path)) }

// Find searches the whole of a file, which may be nil.
func (p *Pool) Find(file *source.File, wanted check.Filter) Found {
	if file == nil {
		return Found{}
	}
	return p.For(file.Path).Find(file, wanted)
}

// FindChanged searches both texts of a file. Where the rules allow, it parses only the top-level items that differ.
func (p *Pool) FindChanged(change source.Change, wanted check.Filter) (before, after Found) {
	if change.Before != nil && change.After != nil && change.Before.Path == change.After.Path {
		f := p.For(change.Path())
		if old, now := f.changedItems(change, wanted); now != nil {
			var doneBefore, doneAfter bool
			if before, doneBefore = f.findIn(change.Before, wanted, old); doneBefore {
				after, doneAfter = f.findIn(change.After, wanted, now)
			}
			if doneAfter {
				return before, after
			}
			before.Recycle()
			after.Recycle()
		}
	}
	return p.Find(change.Before, wanted), p.Find(change.After, wanted)
}

func (f *Finder) changedItems(change source.Change, wanted check.Filter) (old, now *syntax.Change) {
	path := change.Path()
	language := f.Language(path, change.After.Text)
	parses := slices.ContainsFunc(f.Rules, func(rule *rules.Rule) bool {
		return rule.Structural != nil && wanted(rule) && f.IsFor(rule, path, change.After.Text)
	})
	if !parses || language == nil || language != f.Language(path, change.Before.Text) {
		return nil, nil
	}
	return language.Compare(change.Before.Text, change.After.Text, false)
}
