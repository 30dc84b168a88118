package finder

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"kelpie/engine/check"
	"kelpie/engine/source"
	"kelpie/rules"
)

// Example makes a change of a test's case. For a rule on paths alone, a case that is only text is a path.
func Example(project *check.Project, rule *rules.Rule, example rules.Case) (subject check.Subject) {
	if rule.Structural == nil && rule.Plain == nil && example.File == "" && rule.Paths != nil {
		example.File = strings.TrimSpace(example.Value)
	}
	fileOf := func(name, text string) *source.File {
		example := rules.Case{Text: rules.Text{Value: text}, File: name}
		return project.Example(rule, example).Files[0].After
	}
	var change source.Change
	if !example.Deleted {
		change.After = fileOf(example.File, example.Value)
	}
	if example.Before != nil {
		change.Before = fileOf(example.File, *example.Before)
	}
	subject.Files, subject.Compare = []source.Change{change}, rule.Change != nil || change.Before != nil
	subject.Files = append(subject.Files, With(rule, example)...)
	return subject
}

// With returns the other files of a test's case.
func With(rule *rules.Rule, example rules.Case) (added []source.Change) {
	for _, name := range slices.Sorted(maps.Keys(example.With)) {
		other := source.New(filepath.Join(rule.Origin.Root, name), []byte(example.With[name]))
		added = append(added, source.Change{After: other})
	}
	return added
}
