id: python-no-swallowed-errors
language: Python
severity: error
skip: tests
rule:
  kind: except_clause
  regex: ^except(\s+(Base)?Exception(\s+as\s+\w+)?)?\s*:\s*(pass|continue|\.\.\.)$
  # Nothing more can be done for a clean-up that fails.
  not:
    follows:
      kind: block
      regex: '^(await )?([\w.]+\.(a?close|shutdown|stop|cancel|terminate|kill|unlink|rmtree)|os\.remove)\([^;\n]*$'
message: Every error here is dropped without a trace.
prompt: Catch only the exception that you expect, or log it or let it rise. If ignoring all errors is right, say why in a comment.
---
id: python-no-pass-through
language: Python
severity: warning
skip: [tests, examples]
rule:
  kind: function_definition
  any:
    - pattern: 'def $NAME($$$ARGS): return $TARGET($$$ARGS)'
    - pattern: 'def $NAME(*$A, **$B): return $TARGET(*$A, **$B)'
    - pattern: 'def $NAME($A: $_): return $TARGET($A)'
    - pattern: 'def $NAME($A: $_, $B: $_): return $TARGET($A, $B)'
    - pattern: 'def $NAME($A: $_) -> $_: return $TARGET($A)'
    - pattern: 'def $NAME($A: $_, $B: $_) -> $_: return $TARGET($A, $B)'
    - pattern: 'def $NAME($A: $_, $B: $_, $C: $_) -> $_: return $TARGET($A, $B, $C)'
  inside: {kind: module}
  has: {field: parameters, has: {any: [{kind: identifier}, {kind: typed_parameter}, {kind: list_splat_pattern}]}}
  not: {follows: {kind: comment}}
constraints:
  # A function that builds an object hides its class on purpose.
  TARGET: {kind: identifier, regex: '^_*[a-z]'}
message: $NAME only hands its arguments to $TARGET.
prompt: Call $TARGET directly and delete $NAME.
---
id: python-no-debugger
language: Python
severity: error
rule:
  calls: [breakpoint, pdb.set_trace, ipdb.set_trace]
  not: {inside: {kind: lambda}} # a handler that offers the debugger
message: A breakpoint was left in.
prompt: Remove it.
---
id: python-no-debug-prints
language: Python
severity: warning
skip: [examples, scripts]
rule:
  calls: print
  any: [{pattern: $_($TEXT)}, {pattern: '$_($TEXT, $$$)'}]
constraints:
  TEXT: {kind: string, regex: '^f?["''](\W*(DEBUG|debug)(\]|:)|DEBUG\b|(here|HERE)\W*\d*["'']$)|^f["'']\{[^{}]+=\}["'']$'}
message: This print looks left over from debugging.
prompt: Remove it, or use the module's logger at debug level.
---
id: python-no-skipped-tests
language: Python
severity: warning
rule:
  kind: decorator
  has:
    any:
      - refers: [pytest.mark.skip, pytest.mark.xfail, unittest.skip]
      - calls: [pytest.mark.skip, pytest.mark.xfail, unittest.skip]
  not: {regex: 'xfail\(\s*(?:[^"''r\s)]|r[^ea])|strict\s*=\s*True'}
message: This test is switched off everywhere.
prompt: Make the test pass. If it cannot run on some systems, use a conditional skip with a reason.
---
id: python-no-blanket-ignores
language: Python
severity: warning
skip: tests
rule:
  kind: comment
  regex: '#\s*((ruff: |flake8: )?noqa|(type|pyright):\s*ignore|pylint:\s*(skip-file|disable=all)|mypy:\s*ignore-errors)\s*($|#)'
message: This silences every check, including those that fail later.
prompt: 'Fix what the checker reports. If it is wrong, name the one code, as in `# noqa: E501` or `# type: ignore[arg-type]`.'
