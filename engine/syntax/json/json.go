// Package json is kelpie's grammar for JSON. Everything under src is
// generated from grammar.js by the tree-sitter command, version 0.26.
package json

//go:generate tree-sitter generate --abi 14

// #include "src/parser.c"
import "C"

import "unsafe"

// Language returns the grammar's TSLanguage.
func Language() unsafe.Pointer { return unsafe.Pointer(C.tree_sitter_json()) }
