package author

import (
	"slices"
	"strings"

	"kelpie/engine"
	"kelpie/engine/component"
	"kelpie/engine/names"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules/yamltext"
)

// LookUp returns the name or import at an offset, and the key and value with which a rule would match
// it, as YAML. That is empty for a local, and where names are not known. language is nil for a component.
func LookUp(project *engine.Project, language *syntax.Language, file *source.File, offset int) (source.Span, string) {
	var spans []source.Span
	if language == nil && component.Is(file.Path) {
		holds := func(span source.Span) bool { return span.Start <= offset && offset < span.End }
		for _, script := range component.Scripts(file.Path, file.Text) {
			if slices.ContainsFunc(script.Spans, holds) {
				language, spans = script.Language, script.Spans
			}
		}
	}
	if language == nil || !names.Knows(language) || file.Checkable(project.Settings.Limits.SourceFile) != nil {
		return source.Span{}, ""
	}
	tree, err := syntax.Parse(language, file.Text, spans...)
	if err != nil {
		return source.Span{}, ""
	}
	defer tree.Recycle()
	meanings := Names(project.Set, file, tree)
	node := meanings.At(offset)
	if node == syntax.None {
		return source.Span{}, ""
	}
	meaning := meanings.Meaning(node, project.Root)
	if meaning.Key == "" {
		return source.Span{}, ""
	}
	_, draft := draftByMeaning(meaning)
	return tree.Span(node), strings.TrimSpace(string(yamltext.Encode(draft.Rule)))
}
