package match

import "strings"

// keywords gives, for some languages, the kinds that cannot occur without a
// token. An entry is kind:token or, if the kind starts with the word, the kind. Tokens
// may be joined by & and |, and :_ is a colon that does not open a block.
var keywords = [...]struct{ languages, kinds string }{
	{"Python", `assert_statement await break_statement class_definition continue_statement delete_statement:del
		elif_clause else_clause except_clause exec_statement finally_clause for_statement for_in_clause
		function_definition:def future_import_statement:__future__ global_statement import_statement
		import_from_statement:import lambda match_statement case_clause nonlocal_statement pass_statement
		print_statement raise_statement return_statement try_statement while_statement with_statement
		wildcard_import:import yield decorator:@ named_expression::= comment:# if_statement
		conditional_expression:if decorated_definition:@ parameters:def default_parameter:= typed_parameter::_
		typed_default_parameter::_ type::_|->|type|def&[|class&[ keyword_argument:= assignment:=|:_ call:(
		argument_list:( attribute:. subscript:[ list:[ dictionary:{ set:{ pair::_ list_comprehension:for
		set_comprehension:for dictionary_comprehension:for generator_expression:for boolean_operator:and|or
		not_operator string:"|'`},
	{"JavaScript TypeScript Tsx", `await_expression break_statement catch_clause class class_declaration
		class_body:class continue_statement debugger_statement do_statement else_clause export_statement
		finally_clause for_statement for_in_statement function_declaration function_expression
		generator_function_declaration:function if_statement import_statement import_specifier new_expression
		return_statement switch_statement switch_case:case throw_statement try_statement
		variable_declaration:var while_statement with_statement yield_expression arrow_function:=> decorator:@
		enum_declaration interface_declaration type_alias_declaration:type abstract_class_declaration
		as_expression satisfies_expression ambient_declaration:declare spread_element:...
		lexical_declaration:let|const pair:: object:{ array:[ method_definition:( formal_parameters:(
		ternary_expression:? non_null_expression:! type_annotation:: template_string:` + "`"},
	{"Go", `break_statement continue_statement defer_statement fallthrough_statement for_statement go_statement
		goto_statement if_statement import_declaration import_spec interface_type map_type channel_type:chan
		range_clause return_statement select_statement struct_type expression_switch_statement:switch
		type_switch_statement:switch send_statement:<- call_expression:( selector_expression:. func_literal
		function_declaration:func method_declaration:func short_var_declaration::= var_declaration
		const_declaration type_declaration`},
	{"Rust", `async_block await_expression enum_item for_expression impl_item loop_expression
		macro_definition:macro_rules match_expression match_arm:=> mod_item static_item struct_item trait_item
		union_item unsafe_block use_declaration while_expression function_item:fn let_declaration
		try_expression:? macro_invocation:! call_expression:( type_cast_expression:as`},
	{"Java", `assert_statement catch_clause enum_declaration finally_clause import_declaration
		instanceof_expression interface_declaration synchronized_statement throw_statement try_statement
		try_with_resources_statement while_statement lambda_expression:-> class_declaration
		object_creation_expression:new return_statement if_statement for_statement enhanced_for_statement:for
		annotation:@ marker_annotation:@ method_invocation:(`},
}

// keyword returns text that code with a node of the kind must hold, or "".
func keyword(language, kind string) string {
	for _, group := range keywords {
		if entry(group.languages, language) != "" {
			found := entry(group.kinds, kind)
			if _, word, ok := strings.Cut(found, ":"); ok {
				return word
			}
			word, _, _ := strings.Cut(found, "_")
			return word
		}
	}
	return ""
}

// entry returns the item of a list that is name or starts with "name:", or "".
func entry(list, name string) string {
	if !strings.Contains(list, name) { // as for most kinds of node, and a rule may ask about each
		return ""
	}
	for item := range strings.FieldsSeq(list) {
		if rest, ok := strings.CutPrefix(item, name); ok && (rest == "" || rest[0] == ':') {
			return item
		}
	}
	return ""
}
