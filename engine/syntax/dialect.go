package syntax

import "strings"

// A dialect is the little that an outline needs to know of a language. Its strings are lists of words.
type dialect struct {
	// A unit starts a line with any word but a continuation, or with the mark.
	continuations string
	mark          byte
	// The code before it ends with one of the bytes of closers or, if there are
	// any danglers, with a name or number that is not one of them.
	closers, danglers string

	// root and bodies are the kinds whose children are units. Of the bodies, bare has no brackets of its own.
	root, bodies, bare string
	// statements are the last words of the kinds that those children can have, or empty for any.
	statements string
	// holders are the only other kinds that can hold a body, or empty if nearly any can.
	holders string
	// counted is the field that more than one of those children can have.
	counted string

	python     bool // indentation, # comments, triple quotes and f-strings
	golang     bool
	javaScript bool // regexes and templates
	jsx        bool
	java       bool // text blocks
	rust       bool // lifetimes, raw strings, nested comments and macros
}

var (
	pythonDialect = dialect{
		python: true, continuations: "else elif except finally", closers: ")]}\"'",
		danglers: "and or not in is if elif else for while with as from import def class lambda del assert " +
			"await async global nonlocal",
		root: "module", bodies: "block", bare: "block", counted: "alternative",
		statements: "statement definition case_clause line_continuation",
		holders: "if_statement for_statement while_statement try_statement with_statement match_statement " +
			"function_definition class_definition decorated_definition " +
			"elif_clause else_clause except_clause finally_clause case_clause",
	}
	goDialect = dialect{
		golang: true, continuations: "else", closers: ")]}\"'`",
		danglers: "case chan const defer else for func go goto if import interface map package range select struct " +
			"switch type var",
		root: "source_file", bodies: "block statement_list", bare: "statement_list",
		statements: "statement declaration block package_clause",
	}
	javaScriptDialect = dialect{
		javaScript: true, jsx: true, continuations: scriptContinuations, closers: "};",
		root: "program", bodies: scriptBodies, statements: scriptStatements, counted: "member decorator",
	}
	typeScriptDialect = dialect{
		javaScript: true, continuations: scriptContinuations, closers: "};",
		root: "program", bodies: scriptBodies, statements: scriptStatements, counted: "decorator",
	}
	javaDialect = dialect{
		java: true, continuations: "else catch finally while instanceof", mark: '@', closers: "};",
		root: "program", bodies: "block class_body interface_body constructor_body annotation_type_body module_body",
		statements: "statement declaration block initializer directive switch_expression " +
			"explicit_constructor_invocation",
	}
	rustDialect = dialect{
		rust: true, continuations: "else as", mark: '#', closers: "};",
		root: "source_file", bodies: "block declaration_list match_block",
	}
)

const (
	scriptContinuations = "else catch finally while in instanceof as satisfies of from extends implements with assert"
	scriptBodies        = "statement_block class_body object_type interface_body"
	scriptStatements    = "statement declaration definition signature block decorator module internal_module " +
		"import_alias hash_bang_line"
)

// among is listed for code, where letter case counts and most words are in no list.
func among(list, word string) bool {
	for at := 0; word != ""; at++ {
		found := strings.Index(list[at:], word)
		if found < 0 {
			break
		}
		at += found
		if end := at + len(word); (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
	return false
}

// Outlined reports whether the language has outlines.
func (l *Language) Outlined() bool { return l.dialect != nil }

// A Role is a set of the things that a node may be to the units of an outline.
type Role uint8

const (
	// Statement is a child of a body, and so may belong to another unit than its parent and siblings.
	Statement Role = 1 << iota
	// Loose is a comment or punctuation, which may stand among statements and yet belong to their parent's unit.
	Loose
	// Body is a parent of statements.
	Body
	// Holder is a body, or has one among its descendants.
	Holder
	// Top is the root.
	Top
	// AnyRole is for a node of which nothing is known.
	AnyRole = Statement | Loose | Body | Holder | Top
)

// RoleOf returns what a node of a kind may be, in a language with outlines.
func (l *Language) RoleOf(kind Kind) (role Role) {
	d, info := l.dialect, l.grammar().kinds[kind]
	ending := info.name[strings.LastIndexByte(info.name, '_')+1:]
	switch {
	case info.name == d.root:
		return Top | Body | Holder
	case info.flags&isNamed == 0, info.flags&isComment != 0:
		return Statement | Loose
	case kind == l.ErrorKind():
		return AnyRole
	case among(d.bodies, info.name):
		role = Body | Holder
	case among(d.holders, info.name), d.holders == "" && !among("identifier string fragment number", ending):
		role = Holder
	}
	switch {
	case info.name == d.bare && d.golang: // a comment beside it may be in one of its units
		role |= Loose
	case info.name != d.bare && (d.statements == "" || among(d.statements, ending) || among(d.statements, info.name)):
		role |= Statement
	}
	return role
}

// RoleIn returns what a child in a field may be. If counted is set, statements can share the field.
func (l *Language) RoleIn(field Field) (role Role, counted bool) {
	name := l.grammar().fields[field]
	if l.dialect.python && !among("body consequence alternative definition", name) {
		return Loose, false
	}
	return AnyRole, among(l.dialect.counted, name)
}
