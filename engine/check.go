package engine

import (
	"bytes"
	"context"
	"slices"

	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/fspath"
)

// Check runs the structural rules on a file.
func (e *Engine) Check(file *source.File) finding.Result {
	return e.fresh(nil, pass{project: e.ProjectOf(file.Path)}.result(file))
}

// Prepare readies a file's grammar and rules. On a goroutine of its own, it does
// so while the caller reads the rule files and writes its state.
func (e *Engine) Prepare(path string) {
	defer func() { _ = recover() }() // the check panics in the same way, and reports it
	if language := syntax.ForFile(path, nil); language != nil {
		_, _ = syntax.Parse(language, []byte("a(b)")) // pages in the parser
	}
	path = fspath.Real(path)
	project := e.ProjectOf(path)
	if group := project.languages[project.Language(path, nil)]; group != nil {
		group.compile()
	}
}

// A Change is one file before and after.
type Change = source.Change

// CheckChange runs the structural rules, and returns only the findings that
// the change created.
func (e *Engine) CheckChange(change Change) finding.Result {
	if change.After == nil || e.onlyMoves(change) {
		return finding.Result{}
	}
	if result, ok := e.checkChangedItems(change); ok {
		return result
	}
	how := pass{project: e.ProjectOf(change.After.Path), byAgent: change.ByAgent}
	if change.Before != nil {
		how.document = &Document{}
		defer how.document.Close()
	}
	result := how.result(change.After)
	var before []finding.Finding
	if len(result.Findings) > 0 && change.Before != nil {
		how.project, how.wanted, how.bare = e.ProjectOf(change.Before.Path), firedIn(result.Findings), true
		before = how.result(change.Before).Findings
	}
	return e.fresh(before, result)
}

// firedIn picks the rules that must run on the earlier text to tell which findings are new.
func firedIn(findings []finding.Finding) func(*rules.Rule) bool {
	fired := map[string]bool{}
	for i := range findings {
		fired[findings[i].Rule.ID] = true
	}
	if fired[suppress.UnusedRule.ID] { // only all the rules can tell what was unused
		return nil
	}
	return func(rule *rules.Rule) bool { return fired[rule.ID] }
}

// onlyMoves reports whether a file kept its text and stayed under the same
// rules. A move to where a rule applies creates that rule's findings.
func (e *Engine) onlyMoves(change Change) bool {
	if change.Before == nil || change.Before.Path == change.After.Path || !bytes.Equal(change.Before.Text, change.After.Text) {
		return false
	}
	from, to, project := change.Before.Path, change.After.Path, e.ProjectOf(change.After.Path)
	return project == e.ProjectOf(from) && !project.Skips(from) && project.Language(from, nil) == project.Language(to, nil) &&
		!slices.ContainsFunc(project.Rules, func(rule *rules.Rule) bool { return rule.Covers(to) && !rule.Covers(from) })
}

// CheckChanges is CheckChange for many files, in parallel.
func (e *Engine) CheckChanges(ctx context.Context, changes []Change) (all finding.Result) {
	inOrder(ctx, changes, e.CheckChange, all.Add)
	return all
}

// A Document checks one version of a text after another, and parses only what
// changed. Its zero value is ready. It is for one goroutine at a time.
type Document struct {
	// Language, if set, is used when the file's name and shebang give none.
	Language *syntax.Language

	parser *syntax.Parser
}

// Check gives the same result as e.Check.
func (d *Document) Check(e *Engine, file *source.File) finding.Result {
	return e.fresh(nil, pass{project: e.ProjectOf(file.Path), document: d}.result(file))
}

// Close frees the parser's memory.
func (d *Document) Close() {
	if d.parser != nil {
		d.parser.Close()
		d.parser = nil
	}
}

func (d *Document) parse(language *syntax.Language, text []byte) (*syntax.Tree, error) {
	if d == nil {
		return syntax.Parse(language, text)
	}
	if d.parser == nil || d.parser.Language() != language {
		d.Close()
		d.parser = syntax.NewParser(language)
	}
	return d.parser.Parse(text)
}
