package engine

import (
	"fmt"
	"slices"

	"kelpie/engine/finding"
	"kelpie/engine/match"
	"kelpie/engine/notebook"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// A pass is one run of the structural rules over one text.
type pass struct {
	project  *Project
	document *Document              // nil to parse afresh
	wanted   func(*rules.Rule) bool // nil for every rule
	part     *part                  // nil for the whole file
	byAgent  bool
	bare     bool // findings need no words or fixes

	finding.Result                 // its notices are about the file
	faults         []rules.Problem // of the rules that it needed
	directives     []suppress.Directive
}

// result gives a file's findings that no comment silences, and says what kept
// any rule from judging it.
func (p pass) result(file *source.File) finding.Result {
	if p.project.Skips(file.Path) {
		return finding.Result{}
	}
	p.run(file)
	result := finding.Result{Findings: p.Findings, Notices: slices.Clip(p.project.Notices)}
	result.Notify(append(p.faults, p.Notices...)...)
	return result
}

func (p *pass) run(file *source.File) {
	defer func() {
		if cause := recover(); cause != nil {
			p.Result = finding.Result{Notices: []finding.Notice{finding.NotChecked(file.Path, fmt.Errorf("internal error: %v", cause))}}
		}
	}()
	language := p.project.Language(file.Path, file.Text)
	if language == nil && p.document != nil {
		language = p.document.Language
	}
	if !p.project.looksAt(file.Path, language) {
		return
	}
	err := file.Checkable(p.project.Settings.Limits.SourceFile)
	if err == nil && notebook.Is(file.Path) && language == notebook.Language() {
		err = p.cells(file)
	} else if err == nil {
		err = p.code(file, language)
	}
	if err != nil {
		p.Result = finding.Result{Notices: []finding.Notice{finding.NotChecked(file.Path, err)}}
	}
}

func (p *pass) cells(file *source.File) error {
	code, err := notebook.Read(file)
	if err == nil {
		err = p.code(code.File, notebook.Language())
		code.Restore(p.Findings)
	}
	return err
}

// code parses a file only if something in it could match.
func (p *pass) code(file *source.File, language *syntax.Language) error {
	mentioned := suppress.Mentioned(file.Text)
	own, selection := p.selection(file, language)
	embeds := own.embedding != nil && own.embedding.Possible(file.Text)
	if selection.Empty() && !mentioned && !embeds {
		return nil
	}
	tree, err := p.tree(file, language, own.set, selection, mentioned || embeds)
	if tree == nil {
		return err
	}
	defer tree.Recycle()
	p.search(file, tree, own.set, selection, mentioned)
	if embeds {
		if err := p.embedded(file, tree, own.embedding, mentioned); err != nil {
			return err
		}
	}
	if mentioned {
		p.silence(file, language)
	}
	finding.Sort(p.Findings)
	return nil
}

func (p *pass) selection(file *source.File, language *syntax.Language) (*compiled, match.Selection) {
	ready := p.project.languages[language].compile()
	p.faults = append(p.faults, ready.problems...)
	return ready, ready.set.Select(file.Text, func(rule *rules.Rule) bool { return (p.wanted == nil || p.wanted(rule)) && rule.Covers(file.Path) })
}

func (p *pass) search(file *source.File, tree *syntax.Tree, set *match.Set, selection match.Selection, mentioned bool) {
	find := set.Find
	if p.bare {
		find = set.Locate
	}
	if found := find(file, tree, selection); p.Findings == nil && p.Notices == nil {
		p.Result = found
	} else {
		p.Add(found)
	}
	if mentioned {
		p.directives = append(p.directives, suppress.Read(file, tree)...)
	}
}

// embedded checks the code of other languages within a file.
func (p *pass) embedded(file *source.File, host *syntax.Tree, embedding *match.Embedding, mentioned bool) error {
	regions, err := embedding.Regions(file, host)
	if err != nil {
		return err
	}
	selections := map[*syntax.Language]match.Selection{}
	for _, region := range regions {
		group := p.project.languages[region.Language]
		if group == nil {
			continue
		}
		if _, known := selections[region.Language]; !known {
			_, selections[region.Language] = p.selection(file, region.Language)
		}
		if selections[region.Language].Empty() && !mentioned {
			continue
		}
		tree, err := syntax.ParseRegion(region.Language, file.Text, region.Span)
		if err != nil {
			return err
		}
		p.search(file, tree, group.compile().set, selections[region.Language], mentioned)
		tree.Recycle()
	}
	return nil
}

// silence applies the directives, and adds the findings about them.
func (p *pass) silence(file *source.File, language *syntax.Language) {
	project := p.project
	var unused []suppress.Directive
	p.Findings, unused = suppress.Apply(p.directives, p.Findings)
	// While a rule is left out, its directives only look unused, and the fix would delete them.
	if !project.chosen && len(project.Notices)+len(p.faults)+len(p.Notices) == 0 && !project.Excludes(suppress.UnusedRule.ID) {
		for _, directive := range unused {
			if !project.mayServe(directive, file.Path) {
				p.Findings = append(p.Findings, directive.Unused(file, language.Name, project.Set))
			}
		}
	}
	if p.byAgent && project.Settings.Guard {
		p.Findings = append(p.Findings, suppress.Unexplained(p.directives, file, language.Name)...)
	}
}

// mayServe reports whether a directive could be for a rule that did not run
// here: a script or prose rule, or one that is excluded for this person.
func (p *Project) mayServe(directive suppress.Directive, path string) bool {
	named := func(rule *rules.Rule) bool {
		return (directive.IDs == nil || slices.Contains(directive.IDs, rule.ID)) && rule.Covers(path)
	}
	return slices.ContainsFunc(p.Rules, func(rule *rules.Rule) bool { return (rule.Script != nil || rule.Prose != nil) && named(rule) }) ||
		slices.ContainsFunc(p.Inactive, func(off rules.Inactive) bool {
			return off.Rule.Severity != rules.Off && p.Rule(off.Rule.ID) == nil && named(off.Rule)
		})
}
