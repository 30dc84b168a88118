//go:build noyaml

package syntax

import sitter "github.com/smacker/go-tree-sitter"

// The Makefile sets the tag where there is no C++ compiler.
var yamlGrammar func() *sitter.Language
