package engine

import (
	"context"
	"path/filepath"

	"kelpie/engine/external"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// A Trial tries one rule on a test's case, whatever the rule's files, ignores
// and severity say, and with no suppression or baseline in the way.
type Trial func(context.Context, rules.Case) finding.Result

// Trial prepares a rule, which need not be in force, for its tests.
func (e *Engine) Trial(project *Project, rule *rules.Rule) Trial {
	alone := newProject(project.Set, func(*rules.Set) []*rules.Rule { return []*rules.Rule{rule} })
	switch rule.Kind() {
	case rules.KindStructural:
		return alone.structuralTrial(rule)
	case rules.KindScript, rules.KindProse:
		return e.runner().Trial(external.Project{Set: project.Set, Reader: project}, rule)
	case rules.KindTask:
		return taskTrial(rule)
	default:
		return e.gateTrial(alone, rule)
	}
}

// structuralTrial reads a case in the language of its file name or, without
// one, in the rule's first language.
func (p *Project) structuralTrial(rule *rules.Rule) Trial {
	return func(_ context.Context, example rules.Case) (result finding.Result) {
		file := source.New(filepath.Join(p.Root, example.File), []byte(example.Value))
		first := rules.Text{Place: rule.Origin.Place}
		if rule.Languages != nil {
			first = rule.Languages[0]
		} else {
			first.Value = byExtension(rule)[0].Name
		}
		language, err := syntax.Named(first.Value)
		if named := p.Language(file.Path, nil); example.File != "" && p.languages[named] != nil {
			language, err = named, nil
		}
		var tree *syntax.Tree
		if err == nil {
			tree, err = syntax.Parse(language, file.Text)
		}
		if err != nil {
			result.Notify(finding.Notice{Place: first.Place, RuleID: rule.ID, Message: err.Error()})
			return result
		}
		ready := p.languages[language].compile()
		result = ready.set.Find(file, tree, ready.set.Select(file.Text, nil))
		result.Notify(ready.problems...)
		finding.Sort(result.Findings)
		return result
	}
}
