id: rust-no-swallowed-errors
language: Rust
severity: warning
skip: [tests, examples]
rule:
  any:
    - {kind: match_arm, regex: '^Err\(_\w*\)\s*=>\s*(\{\s*\}|\(\)),?$'}
    - {kind: expression_statement, regex: '\)\s*\.ok\(\);$', has: {kind: call_expression}}
  not:
    any:
      - follows: {kind: line_comment}
      - precedes: {kind: line_comment}
      - inside: {kind: mod_item, follows: {kind: attribute_item, regex: 'cfg\(test\)'}, stopBy: end}
message: This error is dropped without a trace.
prompt: Pass it on with `?`, handle it or log it. If ignoring it is right, say why in a comment.
---
id: rust-no-pass-through
language: Rust
severity: warning
skip: [tests, examples]
rule:
  kind: function_item
  any:
    - pattern: 'fn $NAME($A: $_) -> $_ { $TARGET($A) }'
    - pattern: 'fn $NAME($A: $_, $B: $_) -> $_ { $TARGET($A, $B) }'
    - pattern: 'fn $NAME($A: $_, $B: $_, $C: $_) -> $_ { $TARGET($A, $B, $C) }'
  inside: {kind: source_file}
  regex: ^fn \w+\(
  not:
    follows: {any: [{kind: line_comment}, {kind: attribute_item}]}
constraints:
  TARGET: {kind: identifier, regex: '^[a-z]'}
message: $NAME only hands its arguments to $TARGET.
prompt: Call $TARGET directly and delete $NAME.
---
id: rust-no-debug-prints
language: Rust
severity: warning
skip: [examples, scripts]
rule:
  kind: macro_invocation
  any:
    - calls: dbg
    - calls: [println, eprintln]
      regex: '^[\w:]+!\("(\W*(DEBUG|debug)(\]|:)|DEBUG\b|(here|HERE)\W*\d*"\))'
message: This print looks left over from debugging.
prompt: Remove it, or use the project's logger at debug level.
---
id: rust-no-stubs
language: Rust
severity: warning
skip: [tests, examples]
rule:
  kind: macro_invocation
  calls: todo
  not: {inside: {kind: mod_item, follows: {kind: attribute_item, regex: 'cfg\(test\)'}, stopBy: end}}
message: This code panics when it is reached.
prompt: Write it, or tell the person that it is unfinished.
---
id: rust-no-skipped-tests
language: Rust
severity: warning
rule:
  kind: attribute_item
  regex: ^#\[ignore\]$
  not: {precedes: {kind: line_comment}}
message: This test is switched off, and nothing says why.
prompt: Make the test pass. If it is only slow or needs a service, say so with `#[ignore = "reason"]`.
---
id: rust-no-blanket-ignores
language: Rust
severity: warning
skip: [tests, examples]
rule:
  any:
    - {kind: attribute_item, regex: '^#\[allow\(([^)]*, *)?(warnings|clippy::all)[,)]'}
    - {kind: inner_attribute_item, regex: '^#!\[allow\(([^)]*, *)?(warnings|unused|clippy::all)[,)]'}
message: This silences a whole group of lints, including those that fail later.
prompt: Fix what the compiler reports. If it is wrong, put `#[expect(LINT, reason = "...")]` on the one item.
