package structural

import (
	"time"

	"kelpie/engine/check"
	"kelpie/engine/source"
	"kelpie/rules"
)

// Time measures each rule on a file. A check matches all its rules in one walk, so
// it cannot say what each costs; here each goes alone, on a tree that is already parsed.
func (c *Checker) Time(project *check.Project, path string, took func(*rules.Rule, time.Duration)) {
	g := c.indexOf(project).languages[project.Language(path, nil)]
	if g == nil || project.Skips(path) {
		return
	}
	file, err := source.Read(path, project.Settings.Limits.SourceFile)
	if err != nil {
		return
	}
	tree := project.Parse(file)
	if tree == nil {
		return
	}
	defer tree.Recycle()
	set := g.compile().set
	for _, rule := range g.rules {
		if !rule.Covers(path) || project.Omits(rule, path, file.Text) {
			continue
		}
		began := time.Now()
		if selection := set.Select(file, func(other *rules.Rule) bool { return other == rule }); !selection.Empty() {
			how := pass{index: c.indexOf(project), bare: true}
			how.search(file, tree, set, selection)
		}
		took(rule, time.Since(began))
	}
}
