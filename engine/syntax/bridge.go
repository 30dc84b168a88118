package syntax

// #include "runtime.h"
import "C"

import (
	"slices"
	"unsafe"
)

// bridge gives an older grammar's trees the shape that they have in ast-grep,
// wherever that takes no more than showing, hiding or labelling nodes.
func (g *grammar) bridge(language string) {
	switch language {
	case "Bash":
		g.renameIf("special_variable_name", "0", "variable_name")
	case "Css":
		g.fill("string_value", "string_content", 1)
		g.fill("class_name", "identifier", 0)
	case "Go":
		g.show("_statement_list", "statement_list")
		g.show("_interpreted_string_literal_basic_content", "interpreted_string_literal_content")
		g.hide("\n")
		g.quote("raw_string_literal", "`", "raw_string_literal_content")
		g.label("keyed_element", "key", "value")
		g.preferIndexing()
	case "JavaScript":
		g.unwrap("expression_statement", "initializer", "condition")
	case "Kotlin":
		g.show("_quest", "quest")
		g.show("_receiver_type", "receiver_type")
		g.show("null", "null_literal")
		g.show("${", "interpolation_expression_start")
		g.show("$", "interpolation_identifier_start")
		g.label("if_expression", "condition", "consequence", "alternative")
		g.labelKind("receiver_type", "receiver")
		g.joinTrailingLambdas()
		g.trim("package_header", "import_header", "import_list")
	case "Markdown":
		g.labelKind("info_string", "info_string")
	case "Php":
		g.show("?>", "php_end_tag")
	case "Python":
		g.show("except_group_clause", "except_clause")
	case "Swift":
		g.show("nil", "nil_literal")
	}
}

// kind returns the kind with a name, which it adds if there is none.
func (g *grammar) kind(name string, named bool) Kind {
	if index := slices.IndexFunc(
		g.kinds,
		func(k kindInfo) bool { return k.name == name && (k.flags&isNamed != 0) == named },
	); index >= 0 {
		return Kind(index)
	}
	return g.addKind(name, named)
}

// field returns the field with a name, which it adds if there is none.
func (g *grammar) field(name string) Field {
	if !slices.Contains(g.fields, name) {
		g.fields = append(g.fields, name)
	}
	return Field(slices.Index(g.fields, name))
}

func (g *grammar) setShown(symbol string, kind Kind) {
	for i, name := range unsafe.Slice(g.tables.symbol_names, len(g.shown)) {
		if *name == C.char(symbol[0]) && staticString(name) == symbol {
			g.kinds[g.shown[i]], g.shown[i] = kindInfo{}, kind
		}
	}
}

// show makes a symbol, hidden or not, a named node.
func (g *grammar) show(symbol, kind string) { g.setShown(symbol, g.kind(kind, true)) }

func (g *grammar) hide(symbol string) { g.setShown(symbol, 0) }
