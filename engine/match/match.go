// Package match runs structural rules over syntax trees, with the results
// that ast-grep 0.51.3 gives.
//
// A Set never changes once compiled, so any goroutine may use it. The work of
// a rule on a tree is bounded: one that would take too long gives a notice
// instead of findings, and the other rules are not affected.
package match

import (
	"cmp"
	"slices"

	"kelpie/engine/finding"
	"kelpie/engine/names"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// A Set is the structural rules of one language, ready to run.
type Set struct {
	language *syntax.Language
	rules    []*rule
	literals literals
	doubts   []rules.Problem
}

// A rule is a compiled rules.Rule.
type rule struct {
	*rules.Rule
	query
	kinds kindSet
	need  *need
	// sketch is for a language with outlines.
	sketch    func() *ruleSketch
	rewriters []*rewriter

	byMeaning bool
	sought    []*names.Pattern
	cycles    []*importsMatcher
	root      string // see rootOf

	message, prompt template
	fixes           []fix
}

// Compile prepares structural rules for a language. Of utils, it reads only
// those of that language that a rule calls. A broken rule is left out and
// gives a problem.
func Compile(language *syntax.Language, all []*rules.Rule, utils []*rules.Util) (*Set, []rules.Problem) {
	set := &Set{language: language}
	c := newCompiler(language, utils, &set.literals)
	var problems []rules.Problem
	for _, written := range all {
		compiled := c.rule(written)
		doubts := c.doubts
		if problem := c.takeProblem(); problem != nil {
			problem.RuleID = written.ID
			problems = append(problems, *problem)
		} else {
			set.rules = append(set.rules, compiled)
			for _, doubt := range doubts {
				doubt.RuleID = written.ID
				set.doubts = append(set.doubts, doubt)
			}
		}
	}
	return set, problems
}

// A Selection is the rules of a Set that might match one text.
type Selection struct {
	rules []*rule
	path  string      // of the file
	names *names.File // see With

	// only, if set, has the units of an outline in which each rule's matches are wanted.
	only    map[*rule]unitSet
	outline *syntax.Outline
}

// Empty reports whether nothing can match, so that the text need not be parsed.
func (s Selection) Empty() bool { return len(s.rules) == 0 }

// Select picks the wanted rules whose literals are all in a file. A nil wanted
// takes every rule.
func (s *Set) Select(file *source.File, wanted func(*rules.Rule) bool) Selection {
	selection, search := Selection{path: file.Path}, s.literals.search(file.Path, file.Text)
	for _, rule := range s.rules {
		if (wanted == nil || wanted(rule.Rule)) && search.satisfies(rule.need) {
			selection.rules = append(selection.rules, rule)
		}
	}
	return selection
}

// Find runs the selected rules over a tree of file. The findings are in the
// order of the text.
func (s *Set) Find(file *source.File, tree *syntax.Tree, selection Selection) finding.Result {
	return find(file, tree, selection, true)
}

// Locate is a cheaper Find, whose findings have only a rule, file, language and span.
func (s *Set) Locate(file *source.File, tree *syntax.Tree, selection Selection) finding.Result {
	return find(file, tree, selection, false)
}

// A hit is a match whose finding is not built yet. Hits are small, so they
// are sorted first.
type hit struct {
	rule     *rule
	node     syntax.Node
	from, to mark // in the run's kept stacks
}

func find(file *source.File, tree *syntax.Tree, selection Selection, detailed bool) (result finding.Result) {
	r := startRun(file, tree)
	defer r.finish()
	if r.names = selection.names; r.names == nil && selection.ByMeaning() {
		r.names = names.Open(names.NewResolver(selection.rules[0].Origin.Root), file.Path, tree, tree.Parts)
	}
	giveUp := func(rule *rule, err error) {
		notice := finding.NotChecked(file.Path, err)
		notice.RuleID = rule.ID
		result.Notify(notice)
	}
	for _, rule := range selection.rules {
		count := len(r.hits)
		r.root = rule.root
		err := r.each(&rule.query, rule.kinds, func(n syntax.Node) {
			if !selection.wants(rule, tree, n) {
				return
			}
			from := r.kept.mark()
			if detailed {
				r.kept.bindings = append(r.kept.bindings, r.bindings...)
				r.kept.related = append(r.kept.related, r.related...)
			}
			r.hits = append(r.hits, hit{rule, n, from, r.kept.mark()})
		})
		if err != nil {
			r.hits = r.hits[:count]
			giveUp(rule, err)
		}
	}
	slices.SortFunc(r.hits, func(a, b hit) int {
		if a.node != b.node {
			return cmp.Compare(a.node, b.node)
		}
		return cmp.Compare(a.rule.ID, b.rule.ID)
	})

	r.allow()
	result.Findings = slices.Grow(result.Findings, len(r.hits))
	for _, hit := range r.hits {
		found := finding.Finding{
			Rule: hit.rule.Rule, File: file, Span: tree.Span(hit.node), Language: tree.Language.Name,
		}
		found.Node = int32(hit.node)
		if detailed {
			r.steps = max(r.steps, stepsPerFinding)
			if err := r.describe(&found, hit); err != nil {
				giveUp(hit.rule, err)
				continue
			}
		}
		result.Findings = append(result.Findings, found)
	}
	return result
}
