package rules

import (
	"fmt"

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

// ReadTests reads the test files of a folder.
func (s *Set) ReadTests(folder TestFolder) (tests []Test, problems []Problem) {
	files, _, problems := YAMLFiles(folder.Path)
	for _, path := range files {
		if Within(folder.Snapshots, path) {
			continue
		}
		text, err := ReadFile(path, s.Settings.Limits.RuleFile, "limits.ruleFile")
		if err != nil {
			problems = append(problems, Problem{Place: Place{File: path}, Message: fmt.Sprintf("not loaded: %v", err)})
		}
		found, faults := ParseTests(path, text, folder.Snapshots)
		tests, problems = append(tests, found...), append(problems, faults...)
	}
	return tests, problems
}

// ParseTests reads the tests in one file's text.
func ParseTests(file string, data []byte, snapshots string) ([]Test, []Problem) {
	return parseEach(file, data, func(r *reader, node *yaml.Node) (Test, string) {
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
