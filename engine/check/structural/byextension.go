package structural

import (
	"path"
	"slices"
	"strings"

	"kelpie/engine/syntax"
	"kelpie/rules"
)

// byExtension returns the languages of a structural rule that names none, as
// bully allows: those of the files that it covers.
func byExtension(rule *rules.Rule) (languages []*syntax.Language) {
	anyFile := len(rule.Files) == 0
	for _, glob := range rule.Files {
		parts := func(r rune) bool { return strings.ContainsRune(".{,}", r) }
		extensions := strings.FieldsFunc(path.Ext(glob.Pattern), parts)
		anyFile = anyFile || len(extensions) == 0
		for _, extension := range extensions {
			if language := syntax.ForFile("name."+extension, nil); language == nil {
				anyFile = true
			} else if !slices.Contains(languages, language) {
				languages = append(languages, language)
			}
		}
	}
	for _, language := range syntax.Languages() {
		// Any text at all is a pattern in these two, and would match .bully.yml itself.
		if anyFile && language.Name != "Yaml" && language.Name != "Markdown" && !slices.Contains(languages, language) {
			languages = append(languages, language)
		}
	}
	return languages
}

// setAside moves out of problems those of rules that merely reach a language in
// which their pattern is not code, and so cannot occur.
func (c *compiled) setAside(among []*rules.Rule) {
	c.problems = slices.DeleteFunc(c.problems, func(problem rules.Problem) bool {
		unfit := slices.ContainsFunc(among, func(rule *rules.Rule) bool {
			return rule.ID == problem.RuleID && rule.Languages == nil && len(byExtension(rule)) > 1
		})
		if unfit {
			c.unfit = append(c.unfit, problem)
		}
		return unfit
	})
}

// unfitEverywhere returns a fault for each such rule that is code in none of its languages.
func (x *index) unfitEverywhere() (problems []rules.Problem) {
	for _, rule := range x.Of(rules.KindStructural) {
		if rule.Languages != nil {
			continue
		}
		languages := byExtension(rule)
		fits := func(language *syntax.Language) bool {
			isAbout := func(problem rules.Problem) bool { return problem.RuleID == rule.ID }
			return !slices.ContainsFunc(x.languages[language].compile().unfit, isAbout)
		}
		if !slices.ContainsFunc(languages, fits) {
			problems = append(problems, rules.Problem{Place: rule.Structural.Matcher.Place, RuleID: rule.ID,
				Message: "the pattern is not code in any language that its scope takes in; set language to see why"})
		}
	}
	return problems
}
