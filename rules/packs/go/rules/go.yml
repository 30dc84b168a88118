id: go-no-swallowed-errors
language: Go
severity: error
skip: [tests, examples]
rule:
  any:
    - pattern: _ = err
    - kind: if_statement
      all:
        - has: {field: condition, regex: ^err != nil$}
        - has: {field: consequence, regex: '^\{\s*\}$'}
message: This error is dropped without a trace.
prompt: Return it, wrapped with fmt.Errorf and %w, or handle it here.
---
id: go-no-pass-through
language: Go
severity: warning
skip: [tests, examples]
rule:
  kind: function_declaration
  any:
    - pattern: func $NAME($A $_) $_ { return $TARGET($A) }
    - pattern: func $NAME($A $_, $B $_) $_ { return $TARGET($A, $B) }
    - pattern: func $NAME($A $_, $B $_, $C $_) $_ { return $TARGET($A, $B, $C) }
  not:
    any:
      - follows: {kind: comment}
      # Each platform may have its own body.
      - inside: {has: {kind: comment, regex: '^//go:build'}}
      - has: {kind: expression_list, has: {nthChild: 2}, stopBy: end}
      # A conversion looks like a call.
      - has: {field: result, pattern: $TARGET}
      - inside: {has: {kind: type_declaration, has: {has: {field: name, pattern: $TARGET}}}}
constraints:
  NAME: {regex: '^[a-z]'}
  TARGET: {kind: identifier, not: {regex: '^(len|cap|string|rune|byte|u?int\d*|uintptr|float\d+)$'}}
ignores: ['**/*_{linux,darwin,windows,*bsd,plan9,solaris,aix,js,wasm,amd64,arm64,386,arm,s390x}.go']
message: $NAME only hands its arguments to $TARGET.
prompt: Call $TARGET directly and delete $NAME.
---
id: go-no-debug-prints
language: Go
severity: warning
skip: [examples, scripts]
rule:
  calls: ['fmt.Print{,f,ln}', 'log.Print{,f,ln}', println]
  has: {field: arguments, regex: '^\("(\W*(DEBUG|debug)(\]|:)|DEBUG\b|(here|HERE)\W*\d*"\))'}
message: This print looks left over from debugging.
prompt: Remove it, or use the project's logger at debug level.
---
id: go-no-skipped-tests
language: Go
severity: warning
files: ['**/*_test.go']
rule:
  kind: expression_statement
  regex: ^t\.Skip(f|Now)?\(
  inside:
    kind: statement_list
    inside: {kind: block, inside: {kind: function_declaration, has: {field: name, regex: ^Test}}}
  not: {follows: {any: [{kind: if_statement}, {kind: expression_switch_statement}], stopBy: end}}
message: This test is switched off everywhere.
prompt: Make the test pass. If it cannot run on some systems, skip it under that condition only.
---
id: go-no-blanket-ignores
language: Go
severity: warning
rule:
  kind: comment
  regex: ^//\s*nolint(:all)?\s*($|//)
message: This silences every linter, including those that fail later.
prompt: Fix what the linter reports. If it is wrong, name it and say why, as in `//nolint:gosec // the path is a constant`.
