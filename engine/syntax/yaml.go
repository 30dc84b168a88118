//go:build !noyaml

package syntax

import "github.com/smacker/go-tree-sitter/yaml"

// yamlGrammar is apart because its scanner is the only C++ in the build.
var yamlGrammar = yaml.GetLanguage
