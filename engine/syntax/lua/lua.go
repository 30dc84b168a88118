// Package lua is kelpie's grammar for Lua. Everything under src is
// generated from grammar.js by the tree-sitter command, version 0.26.
package lua

//go:generate tree-sitter generate --abi 14

// #include "src/parser.c"
import "C"

import "unsafe"

// Language returns the grammar's TSLanguage.
func Language() unsafe.Pointer { return unsafe.Pointer(C.tree_sitter_lua()) }
