package rules

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"kelpie/rules/fspath"

	"gopkg.in/yaml.v3"
)

// A Test lists what one rule must and must not fire on.
type Test struct {
	ID             Text
	Valid, Invalid []Case
	Snapshots      string // the folder that holds its snapshots
}

// A Case is an input for a rule: code, a shell line, or whatever else its kind judges.
type Case struct {
	Text
	File string // the name that the code has, for a rule that goes by names
}

var (
	testShape = shape{"test", []string{"id", "valid", "invalid"}}
	caseShape = shape{"case", []string{"code", "file"}}
)

// ReadTests reads the test files of a folder, less the tests of a rule that
// lay beside them and has been shadowed.
func (s *Set) ReadTests(folder TestFolder) (tests []Test, problems []Problem) {
	files, _, problems := YAMLFiles(folder.Path)
	var memory Memory
	if s.openMemory != nil && len(files) > 0 {
		memory = s.openMemory(folder.Path)
		defer memory.Close()
	}
	for _, path := range files {
		if fspath.Within(cmp.Or(folder.Snapshots, filepath.Join(folder.Path, SnapshotFolder)), path) {
			continue
		}
		text, err := s.ReadSource(path)
		if err != nil {
			problems = append(problems, Problem{Place: Place{File: path}, Message: fmt.Sprintf("not loaded: %v", err)})
		}
		found, faults := parseTests(memory, path, text, folder.Snapshots)
		tests, problems = append(tests, found...), append(problems, faults...)
	}
	s.discreet(problems)
	shadowed := map[string]bool{}
	for _, inactive := range s.Inactive {
		if origin := inactive.Rule.Origin; inactive.ShadowedBy != nil &&
			origin.Scope == folder.Origin.Scope && origin.Pack == folder.Origin.Pack && origin.Root == folder.Origin.Root {
			shadowed[inactive.Rule.ID] = true
		}
	}
	return slices.DeleteFunc(tests, func(test Test) bool { return shadowed[test.ID.Value] }), problems
}

// ParseTests reads the tests in one file's text.
func ParseTests(file string, data []byte, snapshots string) ([]Test, []Problem) {
	return parseTests(nil, file, data, snapshots)
}

func parseTests(memory Memory, file string, data []byte, snapshots string) ([]Test, []Problem) {
	return parseEach(memory, file, data, func(r *reader, node *yaml.Node) (Test, string) {
		fields := r.fields(node, testShape)
		test := Test{r.located(fields.need("id")), each(r, fields.get("valid"), r.testCase), each(r, fields.get("invalid"), r.testCase), snapshots}
		return test, test.ID.Value
	})
}

func (r *reader) testCase(node *yaml.Node) Case {
	if node.Kind != yaml.MappingNode {
		return Case{Text: r.located(node)}
	}
	fields := r.fields(node, caseShape)
	return Case{r.located(fields.need("code")), r.text(fields.get("file"))}
}
