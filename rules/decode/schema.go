package decode

import (
	_ "embed"
	"slices"
	"strings"

	"kelpie/rules"
)

//go:embed schema.json
var schema string

// SchemaFiles are the sorts of file that the JSON Schema describes.
var SchemaFiles = []string{"rule", "test", "util", "config", "sgconfig", "pack", "lock"}

// schemaRoots names the definition of each of SchemaFiles.
var schemaRoots = []string{"ruleFile", "test", "util", "config", "sgconfig", "packFile", "lockFile"}

// Schema returns the JSON Schema (draft 7) of a rule file. Its definitions
// describe every other sort of file too.
func Schema() []byte { return []byte(schema) }

// SchemaFor returns the JSON Schema of one of SchemaFiles.
func SchemaFor(file string) ([]byte, error) {
	index := slices.Index(SchemaFiles, file)
	if index < 0 {
		return nil, rules.Unknown("sort of file", file, SchemaFiles)
	}
	return []byte(strings.Replace(schema, "#/definitions/ruleFile", "#/definitions/"+schemaRoots[index], 1)), nil
}
