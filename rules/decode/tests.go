package decode

import (
	"gopkg.in/yaml.v3"

	"kelpie/rules"
)

var (
	testShape = Shape{"test", []string{"id", "valid", "invalid"}}
	caseShape = Shape{"case", []string{"code", "file", "before", "with"}}
)

// Tests reads the tests in one file's text.
func Tests(file string, data []byte, snapshots string) ([]rules.Test, []rules.Problem) {
	return RecalledTests(nil, file, data, snapshots)
}

// RecalledTests is Tests with a memory, which may be nil.
func RecalledTests(memory Memory, file string, data []byte, snapshots string) ([]rules.Test, []rules.Problem) {
	return EachDocument(memory, file, data, func(r *Reader, node *yaml.Node) (rules.Test, string) {
		fields := r.Fields(node, testShape)
		test := rules.Test{
			ID:        r.Located(fields.Need("id")),
			Valid:     Each(r, fields.Get("valid"), r.testCase),
			Invalid:   Each(r, fields.Get("invalid"), r.testCase),
			Snapshots: snapshots,
		}
		return test, test.ID.Value
	})
}

func (r *Reader) testCase(node *yaml.Node) rules.Case {
	if node.Kind != yaml.MappingNode {
		return rules.Case{Text: r.Located(node)}
	}
	fields := r.Fields(node, caseShape)
	example := rules.Case{Text: r.Located(fields.Get("code")), File: r.Text(fields.Get("file"))}
	if before := fields.Get("before"); before == nil {
		fields.Need("code")
	} else if example.Before, example.Deleted = new(r.Text(before)), fields.Get("code") == nil; example.Deleted {
		example.Place = r.Place(before)
	}
	for name, text := range r.Entries(fields.Get("with")) {
		if example.With == nil {
			example.With = map[string]string{}
		}
		example.With[r.Text(name)] = r.Text(text)
	}
	return example
}
