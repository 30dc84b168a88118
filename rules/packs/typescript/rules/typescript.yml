id: typescript-no-as-any
language: [TypeScript, Tsx]
severity: error
skip: tests
rule:
  any: [{pattern: $VALUE as any}, {pattern: '$VALUE as any[]'}]
message: '`as any` switches off type checking for this value.'
prompt: Give the value its real type, or take it as `unknown` and narrow it.
---
id: typescript-no-swallowed-errors
language: [TypeScript, Tsx, JavaScript]
severity: error
skip: tests
rule:
  any:
    - kind: catch_clause
      has: {field: body, regex: '^\{\s*\}$'}
      # Nothing more can be done for a clean-up that fails.
      not: {follows: {regex: '^\{\s*(await )?[\w.?]+\.(close|end|destroy|abort|cancel|kill)\([\w.]*\);?\s*\}$'}}
    - kind: call_expression
      all:
        - has: {field: function, has: {field: property, regex: ^catch$}}
        - has: {field: arguments, regex: '^\((\(\w*\)|\w+)\s*=>\s*\{\s*\}\)$'}
      not: {inside: {kind: expression_statement, follows: {kind: comment}}}
message: Every error here is dropped without a trace.
prompt: Handle the error, log it or let it rise. If ignoring it is right, say why in a comment inside the braces.
---
id: typescript-no-pass-through
language: [TypeScript, Tsx]
severity: warning
skip: [tests, examples]
rule:
  kind: function_declaration
  any:
    - pattern: 'function $NAME($A: $_): $TYPE { return $TARGET($A) }'
    - pattern: 'function $NAME($A: $_, $B: $_): $TYPE { return $TARGET($A, $B) }'
    - pattern: 'function $NAME($A: $_, $B: $_, $C: $_): $TYPE { return $TARGET($A, $B, $C) }'
    - pattern: 'function $NAME($A: $_) { return $TARGET($A) }'
    - pattern: 'function $NAME($A: $_, $B: $_) { return $TARGET($A, $B) }'
  not:
    any:
      - inside: {kind: statement_block} # its target may be a variable that changes
      - has: {field: parameters, has: {has: {field: value, regex: .}}} # it supplies a default
      - has: {field: return_type, kind: type_predicate_annotation}
      - follows: {any: [{kind: comment}, {kind: function_signature}]}
      - inside: {kind: export_statement, follows: {any: [{kind: comment}, {has: {kind: function_signature}}]}}
constraints:
  TARGET: {kind: identifier}
message: $NAME only hands its arguments to $TARGET.
prompt: Call $TARGET directly and delete $NAME.
---
id: typescript-no-debugger
language: [TypeScript, Tsx, JavaScript]
severity: error
rule: {kind: debugger_statement}
message: A breakpoint was left in.
prompt: Remove it.
---
id: typescript-no-debug-prints
language: [TypeScript, Tsx, JavaScript]
severity: warning
skip: [examples, scripts]
rule:
  calls: console.log
  any: [{pattern: $_($TEXT)}, {pattern: '$_($TEXT, $$$)'}]
constraints:
  TEXT: {regex: '^["''`](\W*(DEBUG|debug)(\]|:)|DEBUG\b|(here|HERE)\W*\d*["''`]$)|^\{ ?\w+(, \w+)* ?\}$'}
message: This log line looks left over from debugging.
prompt: Remove it, or use the project's logger at debug level.
---
id: typescript-no-skipped-tests
language: [TypeScript, Tsx, JavaScript]
severity: warning
rule:
  kind: call_expression
  all:
    - has: {field: function, regex: '^((test\.)?(it|test|describe)\.(skip|only)|xit|xdescribe|fit|fdescribe)$'}
    - has: {field: arguments, regex: '^\(\s*["''`]', has: {any: [{kind: arrow_function}, {kind: function_expression}]}}
message: This switches tests off.
prompt: Make the test pass, and remove the skip or the only.
---
id: typescript-no-blanket-ignores
language: [TypeScript, Tsx, JavaScript]
severity: warning
skip: tests
rule:
  kind: comment
  regex: '^/[/*]\s*(@ts-(ignore|nocheck)\b|(@ts-expect-error|eslint-disable(-next-line|-line)?)\s*(\*/)?$)'
message: This silences every check, including those that fail later.
prompt: Fix what the checker reports. If it is wrong, use `@ts-expect-error` with a reason, or name the one ESLint rule.
