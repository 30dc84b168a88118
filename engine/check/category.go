package check

import (
	"cmp"

	"kelpie/rules"
)

// CategoriesOf says what a file is to a rule, which goes by the folders below its own root.
// With a nil text, that is only what its path and attributes say.
func (p *Project) CategoriesOf(rule *rules.Rule, path string, text []byte) rules.Categories {
	return p.Classifier.Of(cmp.Or(rule.Origin.Root, p.Root), path, text)
}

// Omits reports whether a rule's skip leaves a file out.
func (p *Project) Omits(rule *rules.Rule, path string, text []byte) bool {
	return rule.Skip != 0 && rule.Skip&p.CategoriesOf(rule, path, text) != 0
}

// Keeping narrows a filter to the rules that do not omit a file, and looks at the file once for all of them.
// The result is for one goroutine.
func (p *Project) Keeping(wanted Filter, path string, text []byte) Filter {
	var root *string
	var is rules.Categories
	return func(rule *rules.Rule) bool {
		if !wanted(rule) {
			return false
		}
		if rule.Skip != 0 && (root == nil || *root != rule.Origin.Root) {
			root, is = &rule.Origin.Root, p.CategoriesOf(rule, path, text)
		}
		return rule.Skip&is == 0
	}
}
