package author

import (
	"fmt"
	"strings"

	"kelpie/engine/names"
	"kelpie/engine/source"
	"kelpie/engine/syntax"
	"kelpie/rules"
	"kelpie/rules/glob"
)

// Names returns what the names of a whole tree mean in a project, or nil if its language's are not known.
func Names(project *rules.Set, file *source.File, tree *syntax.Tree) *names.File {
	if !names.Knows(tree.Language) {
		return nil
	}
	return names.Open(names.NewResolver(project.Top), file.Path, tree, nil)
}

// draftByMeaning returns a rule against what a call, a name or an import refers to, and that name.
func draftByMeaning(meaning names.Meaning) (name string, draft draftRule) {
	name = meaning.Names[0]
	verb := map[string]string{"calls": "call", "refers": "use", "imports": "import"}[meaning.Key]
	return name, draftRule{
		// A message would read $A as a metavariable.
		Message: fmt.Sprintf("Do not %s `%s`.", verb, strings.ReplaceAll(name, "$", "＄")),
		Rule:    map[string]string{meaning.Key: glob.Literally(name)},
	}
}
