// JSON with comments, under the node kinds and fields that ast-grep rules name.
// Run `go generate` in this folder after a change.

const listOf = (open, item, close) => seq(open, optional(seq(item, repeat(seq(",", item)))), close);

module.exports = grammar({
  name: "json",
  extras: ($) => [/\s/, $.comment],
  supertypes: ($) => [$._value],
  rules: {
    // Several values in one file are JSON Lines.
    document: ($) => repeat($._value),
    _value: ($) => choice($.object, $.array, $.number, $.string, $.true, $.false, $.null),

    object: ($) => listOf("{", $.pair, "}"),
    pair: ($) => seq(field("key", $.string), ":", field("value", $._value)),
    array: ($) => listOf("[", $._value, "]"),

    string: ($) => seq('"', repeat(choice($.string_content, $.escape_sequence)), '"'),
    // The precedence keeps a // inside a string from starting a comment.
    string_content: () => token.immediate(prec(1, /[^"\\\n]+/)),
    // The digits after \u belong to the content that follows, as they do in ast-grep.
    escape_sequence: () => token.immediate(/\\["\\/bfnrtu]/),

    number: () => /-?(0|[1-9][0-9]*)(\.[0-9]*)?([eE][-+]?[0-9]+)?/,
    true: () => "true",
    false: () => "false",
    null: () => "null",
    comment: () => token(choice(/\/\/[^\n]*/, /\/\*([^*]|\*+[^*/])*\*+\//)),
  },
});
