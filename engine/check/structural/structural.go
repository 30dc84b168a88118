// Package structural is the kind of rule that matches a file's syntax tree.
//
// It parses as little as the rules need: nothing unless a file has their literals
// and, of a change, only the items that differ.
package structural

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"kelpie/engine/check"
	"kelpie/engine/finding"
	"kelpie/engine/match"
	"kelpie/engine/parallel"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
)

// A Checker runs structural rules. It compiles a language's when a file of that language is first checked.
type Checker struct {
	env     *check.Env
	indexes sync.Map // by *check.Project
}

// New returns the checker.
func New(env *check.Env) *Checker { return &Checker{env: env} }

// An index holds a project's structural rules by language.
type index struct {
	*check.Project
	env       *check.Env
	languages map[*syntax.Language]*group
}

type group struct {
	rules   []*rules.Rule
	compile func() *compiled
}

type compiled struct {
	set      *match.Set
	problems []rules.Problem
	unfit    []rules.Problem // see setAside
}

func (c *Checker) indexOf(project *check.Project) *index {
	known, ok := c.indexes.Load(project)
	if !ok {
		known, _ = c.indexes.LoadOrStore(project, newIndex(c.env, project))
	}
	x, _ := known.(*index)
	return x
}

func newIndex(env *check.Env, project *check.Project) *index {
	x := &index{project, env, map[*syntax.Language]*group{}}
	for _, rule := range project.Of(rules.KindStructural) {
		for _, language := range x.languagesOf(rule) {
			if x.languages[language] == nil {
				g := &group{}
				g.compile = sync.OnceValue(func() *compiled {
					ready := &compiled{}
					ready.set, ready.problems = match.Compile(language, g.rules, project.Utils)
					ready.setAside(g.rules)
					return ready
				})
				x.languages[language] = g
			}
			x.languages[language].rules = append(x.languages[language].rules, rule)
		}
	}
	return x
}

func (x *index) languagesOf(rule *rules.Rule) []*syntax.Language {
	if rule.Languages == nil {
		return byExtension(rule)
	}
	return x.LanguagesOf(rule)
}

// covers reports whether any wanted rule could have a finding in a file of a language.
func (x *index) covers(path string, language *syntax.Language, wanted check.Filter) bool {
	covered := func(language *syntax.Language) bool {
		g := x.languages[language]
		return g != nil && slices.ContainsFunc(g.rules, func(rule *rules.Rule) bool {
			return wanted(rule) && rule.Covers(path)
		})
	}
	return (covered(language) || slices.ContainsFunc(x.guests(path, language), covered)) && !x.Skips(path)
}

// apart picks the safeguards that must look at a file in their own project, since the repository's settings would
// keep them from it, give it another grammar or add a search that could fail. It is nil if there are none.
func (c *Checker) apart(project *check.Project, path string, text []byte) check.Filter {
	if project.Safeguards == nil {
		return nil
	}
	own := c.indexOf(project.Safeguards)
	language := own.Language(path, text)
	if !project.Skips(path) && project.Language(path, text) == language &&
		len(project.Guests(language)) == len(own.Guests(language)) {
		return nil
	}
	return func(rule *rules.Rule) bool {
		return rule.IsSafeguard() && own.covers(path, language, func(other *rules.Rule) bool { return other == rule })
	}
}

// Needs lets a rule with an action judge a write before it is made.
func (*Checker) Needs(rule *rules.Rule) check.Needs {
	needs := check.Needs{Reads: check.Text, Cost: check.InProcess, Moments: check.OnFiles}
	if rule.Action > rules.Allow {
		needs.Moments |= check.BeforeCall
	}
	return needs
}

// Covers takes in the rules of embedded languages.
func (c *Checker) Covers(project *check.Project, path string, wanted check.Filter) bool {
	if project == nil || project.Of(rules.KindStructural) == nil {
		return false
	}
	return c.indexOf(project).covers(path, project.Language(path, nil), project.Keeping(wanted, path, nil)) ||
		c.Covers(project.Safeguards, path, wanted)
}

// Verify compiles every rule and injection.
func (c *Checker) Verify(project *check.Project) (notices []finding.Notice) {
	x := c.indexOf(project)
	hasRules := func(language *syntax.Language) bool { return x.languages[language] != nil }
	for _, language := range syntax.Languages() {
		if hasRules(language) {
			notices = append(notices, x.languages[language].compile().problems...)
			notices = append(notices, x.doubts(language)...)
		}
		if hasRules(language) || slices.ContainsFunc(x.Guests(language), hasRules) {
			_, problems := x.Embedding(language)
			notices = append(notices, problems...)
		}
	}
	return append(notices, x.unfitEverywhere()...)
}

// doubts lists the parts of rules that can never match. A rule that names no language is not at fault in each.
func (x *index) doubts(language *syntax.Language) []finding.Notice {
	all := slices.Clone(x.languages[language].compile().set.Doubts())
	return slices.DeleteFunc(all, func(doubt finding.Notice) bool {
		rule := x.Rule(doubt.RuleID)
		return rule != nil && rule.Languages == nil && len(byExtension(rule)) > 1
	})
}

// Prepare readies the rules for a file.
func (c *Checker) Prepare(project *check.Project, path string) {
	if g := c.indexOf(project).languages[project.Language(path, nil)]; g != nil {
		g.compile()
	}
}

// Example reads a case that names no file in the rule's first language.
func (c *Checker) Example(project *check.Project, rule *rules.Rule, example rules.Case) check.Subject {
	name := cmp.Or(example.File, "case")
	if languages := c.indexOf(project).languagesOf(rule); example.File == "" && languages != nil {
		name += languages[0].Extension()
	}
	return check.File(source.New(filepath.Join(cmp.Or(rule.Origin.Root, project.Root), name), []byte(example.Value)))
}

// Check searches the files in parallel.
func (c *Checker) Check(ctx context.Context, subject check.Subject, on check.Occasion) (result check.Result) {
	if !on.Pays(check.InProcess) {
		return result
	}
	var searches []*search
	wanted := on.For(c)
	for _, change := range subject.Files {
		searches = c.plan(searches, &subject, change, wanted)
	}
	parallel.InOrder(ctx, searches, (*search).after, result.Add)
	if subject.Compare {
		result.Earlier = append(result.Earlier, func(fired check.Filter) (earlier check.Result) {
			parallel.InOrder(ctx, searches, func(s *search) check.Result {
				if s.change.Before == nil {
					return check.Result{}
				}
				project := c.env.ProjectOf(s.change.Before.Path)
				if s.isApart {
					project = cmp.Or(project.Safeguards, project)
				}
				return s.before(c.indexOf(project),
					func(rule *rules.Rule) bool { return fired(rule) && s.wanted(rule) })
			}, earlier.Add)
			return earlier
		})
	}
	return result
}

// plan adds the searches that a change needs: one or, if some safeguards must look apart, two.
func (c *Checker) plan(
	searches []*search, subject *check.Subject, change source.Change, wanted check.Filter,
) []*search {
	project := c.env.ProjectOf(change.Path())
	if !subject.Has(project, change.Path()) {
		return searches
	}
	add := func(view *check.Project, wanted check.Filter) {
		if subject.Whole || !c.onlyMoves(view, change) {
			searches = append(searches, &search{
				index: c.indexOf(view), change: change, wanted: wanted, subject: subject, isApart: view != project,
			})
		}
	}
	if apart := c.apart(project, change.Path(), change.Last().Text); apart != nil {
		add(project, func(rule *rules.Rule) bool { return wanted(rule) && !apart(rule) })
		add(project.Safeguards, func(rule *rules.Rule) bool { return wanted(rule) && apart(rule) })
	} else {
		add(project, wanted)
	}
	return searches
}

// onlyMoves reports whether a file kept its text and stayed under the same
// rules. A move to where a rule applies creates that rule's findings.
func (c *Checker) onlyMoves(project *check.Project, change source.Change) bool {
	before, after := change.Before, change.After
	if before == nil || after == nil || before.Path == after.Path || !bytes.Equal(before.Text, after.Text) {
		return false
	}
	from, to := before.Path, after.Path
	gains := func(rule *rules.Rule) bool {
		return rule.Covers(to) && (!rule.Covers(from) || project.Omits(rule, from, before.Text))
	}
	return c.env.ProjectOf(to) == c.env.ProjectOf(from) && !project.Skips(from) &&
		project.Language(from, before.Text) == project.Language(to, after.Text) &&
		!slices.ContainsFunc(project.Rules, gains) && !c.indexOf(project).goesByMeaning(after)
}
