// Lua 5.4, under the node kinds and fields that ast-grep rules name.
// Run `go generate` in this folder after a change.

const commas = (item) => seq(item, repeat(seq(",", item)));
const body = ($, name = "body") => optional(field(name, $.block));

// From the loosest to the tightest. Unary operators come just before the last.
const BINARY = [
  ["or"], ["and"], ["<", ">", "<=", ">=", "~=", "=="], ["|"], ["~"], ["&"], ["<<", ">>"],
  [".."], ["+", "-"], ["*", "/", "//", "%"], [], ["^"],
];
const UNARY = BINARY.length - 1;
const RIGHT = ["..", "^"];

const numeral = (digit, exponent) =>
  seq(
    choice(seq(repeat1(digit), optional(seq(".", repeat(digit)))), seq(".", repeat1(digit))),
    optional(seq(exponent, /[-+]?[0-9]+/)),
    optional(/[uU]?[lL][lL]|[iI]/), // LuaJIT's suffixes
  );

const quoted = ($, quote, content) =>
  seq(field("start", quote), optional(field("content", alias(content, $.string_content))), field("end", token.immediate(quote)));

const bracketed = ($, open, content) =>
  seq(field("start", alias(open, "[[")), field("content", alias($._long_content, content)), field("end", alias($._long_close, "]]")));

module.exports = grammar({
  name: "lua",
  word: ($) => $.identifier,
  extras: ($) => [/\s/, $.comment],
  externals: ($) => [$._long_comment_open, $._long_string_open, $._long_content, $._long_close],
  supertypes: ($) => [$.statement, $.declaration, $.expression, $.variable],
  rules: {
    chunk: ($) => seq(optional($.hash_bang_line), repeat($.statement), optional($.return_statement)),
    hash_bang_line: () => /#[^\r\n]*/,
    block: ($) => choice(seq(repeat1($.statement), optional($.return_statement)), $.return_statement),

    statement: ($) =>
      choice(
        $.empty_statement, $.assignment_statement, $.function_call, $.label_statement, $.break_statement, $.goto_statement,
        $.do_statement, $.while_statement, $.repeat_statement, $.if_statement, $.for_statement, $.declaration,
      ),
    empty_statement: () => ";",
    return_statement: ($) => seq("return", optional($.expression_list), optional(";")),
    assignment_statement: ($) => seq($.variable_list, $._assigned),
    _assigned: ($) => seq(field("operator", "="), alias($._values, $.expression_list)),
    _values: ($) => commas(field("value", $.expression)),
    variable_list: ($) => commas(field("name", $.variable)),
    expression_list: ($) => commas($.expression),
    label_statement: ($) => seq("::", $.identifier, "::"),
    break_statement: () => "break",
    goto_statement: ($) => seq("goto", $.identifier),
    do_statement: ($) => seq("do", body($), "end"),
    while_statement: ($) => seq("while", field("condition", $.expression), "do", body($), "end"),
    repeat_statement: ($) => seq("repeat", body($), "until", field("condition", $.expression)),
    if_statement: ($) =>
      seq(
        "if", field("condition", $.expression), "then", body($, "consequence"),
        repeat(field("alternative", $.elseif_statement)), optional(field("alternative", $.else_statement)), "end",
      ),
    elseif_statement: ($) => seq("elseif", field("condition", $.expression), "then", body($, "consequence")),
    else_statement: ($) => seq("else", body($)),
    for_statement: ($) => seq("for", field("clause", choice($.for_generic_clause, $.for_numeric_clause)), "do", body($), "end"),
    for_generic_clause: ($) => seq(alias($._names, $.variable_list), "in", $.expression_list),
    _names: ($) => commas(field("name", $.identifier)),
    for_numeric_clause: ($) =>
      seq(
        field("name", $.identifier), field("operator", "="), field("start", $.expression), ",", field("end", $.expression),
        optional(seq(",", field("step", $.expression))),
      ),

    declaration: ($) =>
      choice($.function_declaration, field("local_declaration", choice(alias($._local_function, $.function_declaration), $.variable_declaration))),
    function_declaration: ($) =>
      seq("function", field("name", choice($._function_path, alias($._method_name, $.method_index_expression))), $._function_body),
    _function_path: ($) => choice($.identifier, alias($._dotted_name, $.dot_index_expression)),
    _dotted_name: ($) => seq(field("table", $._function_path), ".", field("field", $.identifier)),
    _method_name: ($) => seq(field("table", $._function_path), ":", field("method", $.identifier)),
    _local_function: ($) => seq("local", "function", field("name", $.identifier), $._function_body),
    _function_body: ($) => seq(field("parameters", $.parameters), body($), "end"),
    parameters: ($) => seq("(", optional(commas(choice(field("name", $.identifier), $.vararg_expression))), ")"),
    variable_declaration: ($) => seq("local", choice(alias($._locals, $.variable_list), alias($._local_assignment, $.assignment_statement))),
    _local_assignment: ($) => seq(alias($._locals, $.variable_list), $._assigned),
    _locals: ($) => commas(seq(field("name", $.identifier), optional(field("attribute", $.attribute)))),
    attribute: ($) => seq("<", $.identifier, ">"),

    expression: ($) =>
      choice(
        $.nil, $.false, $.true, $.number, $.string, $.vararg_expression, $.function_definition, $.variable,
        $.function_call, $.parenthesized_expression, $.table_constructor, $.binary_expression, $.unary_expression,
      ),
    // A bracket after a call or variable continues it, and does not start a statement.
    _prefix: ($) => prec(1, choice($.variable, $.function_call, $.parenthesized_expression)),
    variable: ($) => choice($.identifier, $.bracket_index_expression, $.dot_index_expression),
    bracket_index_expression: ($) => seq(field("table", $._prefix), "[", field("field", $.expression), "]"),
    dot_index_expression: ($) => seq(field("table", $._prefix), ".", field("field", $.identifier)),
    method_index_expression: ($) => seq(field("table", $._prefix), ":", field("method", $.identifier)),
    function_call: ($) => seq(field("name", choice($._prefix, $.method_index_expression)), field("arguments", $.arguments)),
    arguments: ($) => choice(seq("(", optional(commas($.expression)), ")"), $.table_constructor, $.string),
    function_definition: ($) => seq("function", $._function_body),
    parenthesized_expression: ($) => seq("(", $.expression, ")"),
    table_constructor: ($) => seq("{", repeat(seq($.field, choice(",", ";"))), optional($.field), "}"),
    field: ($) =>
      seq(
        optional(choice(seq("[", field("name", $.expression), "]", field("operator", "=")), seq(field("name", $.identifier), "="))),
        field("value", $.expression),
      ),
    binary_expression: ($) =>
      choice(
        ...BINARY.flatMap((operators, level) =>
          operators.map((operator) =>
            (RIGHT.includes(operator) ? prec.right : prec.left)(
              level + 1,
              seq(field("left", $.expression), field("operator", operator), field("right", $.expression)),
            ),
          ),
        ),
      ),
    unary_expression: ($) => prec.left(UNARY, seq(field("operator", choice("not", "#", "-", "~")), field("operand", $.expression))),

    nil: () => "nil",
    false: () => "false",
    true: () => "true",
    vararg_expression: () => "...",
    number: () => token(choice(numeral(/[0-9]/, /[eE]/), seq(/0[xX]/, numeral(/[0-9a-fA-F]/, /[pP]/)))),
    // A dollar sign is allowed so that a pattern's metavariables are names.
    identifier: () => /[A-Za-z_$\u0080-\u{10ffff}][A-Za-z0-9_$\u0080-\u{10ffff}]*/u,

    string: ($) => choice(quoted($, '"', $._double_quoted), quoted($, "'", $._single_quoted), bracketed($, $._long_string_open, $.string_content)),
    _double_quoted: ($) => repeat1(choice(token.immediate(prec(1, /[^"\\]+/)), $.escape_sequence)),
    _single_quoted: ($) => repeat1(choice(token.immediate(prec(1, /[^'\\]+/)), $.escape_sequence)),
    escape_sequence: () => token.immediate(/\\([abfnrtv\\"'\n]|\r\n|z\s*|[0-9]{1,3}|x[0-9a-fA-F]{2}|u\{[0-9a-fA-F]+\})/),

    comment: ($) =>
      choice(
        seq(field("start", "--"), field("content", alias(token.immediate(/[^\r\n]*/), $.comment_content))),
        bracketed($, $._long_comment_open, $.comment_content),
      ),
  },
});
