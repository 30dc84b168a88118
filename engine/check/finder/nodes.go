package finder

import (
	"slices"

	"kelpie/engine/component"
	"kelpie/engine/finding"
	"kelpie/engine/match"
	"kelpie/engine/names"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// Found is what the rules find in one text.
type Found struct {
	finding.Result
	// Premises are what the findings owe to other files.
	Premises names.Premises

	trees []*syntax.Tree // one for each language that was parsed
}

// Tree returns the tree of a finding that is a node.
func (f Found) Tree(node *finding.Finding) *syntax.Tree {
	holds := func(tree *syntax.Tree) bool { return tree.Language.Name == node.Language }
	return f.trees[slices.IndexFunc(f.trees, holds)]
}

// Broken reports whether a syntax error may hide a node.
func (f Found) Broken() bool { return slices.ContainsFunc(f.trees, (*syntax.Tree).Broken) }

// Recycle frees the trees.
func (f Found) Recycle() {
	for _, tree := range f.trees {
		tree.Recycle()
	}
}

// hasNodes is IsFor for a rule on nodes. Those of a component are in its scripts.
func (f *Finder) hasNodes(rule *rules.Rule, path string, text []byte) bool {
	if !component.Is(path) || f.Language(path, text) != nil {
		return !notebook.Is(path) && f.Project.IsFor(rule, path, text)
	}
	inScripts := func(language *syntax.Language) bool { return slices.Contains(component.Languages(), language) }
	return slices.ContainsFunc(f.LanguagesOf(rule), inScripts) &&
		fspath.Within(f.Top, path) && f.Counts(rule, path) && !f.Omits(rule, path, text)
}

func (f *Finder) findNodes(found *Found, file *source.File, wanted []*rules.Rule, part *syntax.Change) (ok bool) {
	if err := file.Checkable(f.Settings.Limits.SourceFile); err != nil {
		found.Notify(finding.NotChecked(file.Path, err))
		return true
	}
	whole := component.Script{Language: f.Language(file.Path, file.Text)}
	if whole.Language != nil {
		return f.findInScript(found, file, whole, wanted, part)
	}
	for _, script := range component.Scripts(file.Path, file.Text) {
		f.findInScript(found, file, script, wanted, nil)
	}
	return true
}

func (f *Finder) findInScript(
	found *Found, file *source.File, script component.Script, wanted []*rules.Rule, part *syntax.Change,
) (ok bool) {
	compile := f.nodes[script.Language]
	if compile == nil {
		return true
	}
	set, faults := compile()
	found.Notify(faults...)
	selection := set.Select(file, func(rule *rules.Rule) bool { return slices.Contains(wanted, rule) })
	if selection.Empty() {
		return true
	}
	var tree *syntax.Tree
	var err error
	if part == nil {
		tree, err = syntax.Parse(script.Language, file.Text, script.Spans...)
	} else if !selection.ByMeaning() {
		selection, tree = set.Narrow(selection, match.Narrowing{Outline: part.Outline, Change: part, Whole: true})
	}
	if err != nil {
		found.Notify(finding.NotChecked(file.Path, err))
	}
	if tree == nil {
		return part == nil
	}
	found.trees = append(found.trees, tree)
	var meanings *names.File
	if selection.ByMeaning() {
		meanings = names.Open(f.env.Resolver(f.Top), file.Path, tree, nil)
	}
	if found.Add(set.Find(file, tree, selection.With(meanings))); meanings != nil {
		found.Notify(meanings.Problems()...)
		found.Premises.Add(meanings.Premises())
	}
	return true
}
