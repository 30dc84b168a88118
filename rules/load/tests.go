package load

import (
	"cmp"
	"path/filepath"
	"slices"

	"kelpie/rules"
	"kelpie/rules/decode"
	"kelpie/rules/fspath"
	"kelpie/rules/layer"
)

// ReadTests reads the test files of a folder, less the tests of a rule that
// lay beside them and has been shadowed.
func (l *level) ReadTests(folder rules.TestFolder) (tests []rules.Test, problems []rules.Problem) {
	files, _, problems := layer.YAMLFiles(folder.Path)
	var memory decode.Memory
	if l.OpenMemory != nil && len(files) > 0 {
		memory = l.OpenMemory(folder.Path)
		defer memory.Close()
	}
	for _, path := range files {
		if fspath.Within(cmp.Or(folder.Snapshots, filepath.Join(folder.Path, rules.SnapshotFolder)), path) {
			continue
		}
		text, err := l.ReadSource(path)
		if err != nil {
			unread := rules.Problem{Place: rules.Place{File: path}, Message: "not loaded: " + err.Error()}
			problems = append(problems, unread)
		}
		found, faults := decode.RecalledTests(memory, path, text, folder.Snapshots)
		tests, problems = append(tests, found...), append(problems, faults...)
	}
	l.redact(problems)
	shadowed := map[string]bool{}
	for _, inactive := range l.Inactive {
		its, ours := inactive.Rule.Origin, folder.Origin
		if inactive.ShadowedBy != nil && its.Scope == ours.Scope && its.Pack == ours.Pack && its.Root == ours.Root {
			shadowed[inactive.Rule.ID] = true
		}
	}
	return slices.DeleteFunc(tests, func(test rules.Test) bool { return shadowed[test.ID.Value] }), problems
}
