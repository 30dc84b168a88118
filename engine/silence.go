package engine

import (
	"slices"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/source"
	"kelpie/engine/suppress"
	"kelpie/rules"
)

// silence applies the directives in one side of a subject to what was found there,
// and adds the findings about them. It returns the findings that it took out.
func (e *Engine) silence(
	result *check.Result, subject check.Subject, on check.Occasion, side func(source.Change) *source.File,
) (silenced []finding.Finding) {
	for _, file := range withDirectives(result, subject, side) {
		project := e.ProjectOf(file.Path)
		language := project.Language(file.Path, file.Text)
		if language == nil && subject.Buffer != nil {
			language = subject.Buffer.Language
		}
		var here []finding.Finding
		result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool {
			isHere := !found.Gone && (found.File == file.File || !file.isCells && found.Path() == file.Path)
			if isHere {
				here = append(here, found)
			}
			return isHere
		})
		directives := project.DirectivesIn(file.File, language, subject.Buffer)
		kept, unused := suppress.Apply(directives, slices.Clone(here))
		silenced, result.Findings = append(silenced, without(here, kept)...), append(result.Findings, kept...)
		if !file.inSubject || subject.Imaginary || on.At == check.BeforeCall ||
			!subject.Has(project.Project, file.Path) {
			continue
		}
		var name string
		if language != nil {
			name = language.Name
		}
		if e.ranAll(project, file.Path, result.Notices, on) {
			for _, directive := range unused {
				if !project.mayServe(directive, file.Path) {
					result.Findings = append(result.Findings, directive.Unused(file.File, name, project.Set))
				}
			}
		}
		if e.wants(on, suppress.UnexplainedRule) && on.InHook() && project.Settings.Guard && project.Reads(file.Path) {
			result.Findings = append(result.Findings, suppress.Unexplained(directives, file.File, name)...)
		}
		finding.Sort(result.Findings)
	}
	if subject.Marked {
		e.env.Mark(result.Findings)
	}
	for _, cells := range result.Cells {
		cells.Restore(result.Findings)
	}
	return silenced
}

func (e *Engine) wants(on check.Occasion, rule *rules.Rule) bool {
	return on.Wants(rule, e.Needs(rule))
}

// A directed is a text that may hold directives.
type directed struct {
	*source.File
	inSubject bool // for every rule, and not only named by a program
	isCells   bool // of a notebook
}

func withDirectives(
	result *check.Result, subject check.Subject, side func(source.Change) *source.File,
) (all []directed) {
	var seen map[string]bool
	consider := func(file directed) {
		if file.File == nil || seen[file.Path] {
			return
		}
		for _, cells := range result.Cells {
			if cells.Path == file.Path {
				file.File, file.isCells = cells.File, true
			}
		}
		if seen == nil {
			seen = map[string]bool{}
		}
		if seen[file.Path] = true; suppress.Mentioned(file.Text) {
			all = append(all, file)
		}
	}
	for _, change := range subject.Files {
		consider(directed{File: side(change), inSubject: !change.Ignored})
	}
	for i := range result.Findings {
		if found := &result.Findings[i]; !found.Gone {
			consider(directed{File: found.File})
		}
	}
	return all
}

// without returns the findings that are not in kept, which has the rest in their order.
func without(all, kept []finding.Finding) (rest []finding.Finding) {
	for _, found := range all {
		if len(kept) > 0 && kept[0].Rule == found.Rule && kept[0].Span == found.Span {
			kept = kept[1:]
		} else {
			rest = append(rest, found)
		}
	}
	return rest
}

// ranAll reports whether a directive that silenced nothing in a file is known to be
// unused. While a rule is left out, its directives only look so.
func (e *Engine) ranAll(project *Project, path string, notices []finding.Notice, on check.Occasion) bool {
	leftOut := func(notice finding.Notice) bool { return notice.Cause == rules.Miswritten || notice.Place.File == path }
	return e.options.Choose == nil && e.wants(on, suppress.UnusedRule) && !project.Excludes(suppress.UnusedRule.ID) &&
		!slices.ContainsFunc(project.Notices, leftOut) && !slices.ContainsFunc(notices, leftOut) &&
		!project.Skips(path) && project.Covers(path, project.scans)
}

// mayServe reports whether a directive could be for a rule that does not run with
// every check: a slow one, or one that is excluded for this person.
func (p *Project) mayServe(directive suppress.Directive, path string) bool {
	named := func(rule *rules.Rule) bool {
		return (directive.IDs == nil || slices.Contains(directive.IDs, rule.ID)) && rule.Covers(path)
	}
	isOccasional := func(rule *rules.Rule) bool { return p.engine.readsFiles(rule) && !p.scans(rule) && named(rule) }
	return slices.ContainsFunc(p.Rules, isOccasional) || slices.ContainsFunc(p.Inactive, func(off rules.Inactive) bool {
		return off.Rule.Severity != rules.Off && p.Rule(off.Rule.ID) == nil && named(off.Rule)
	})
}
