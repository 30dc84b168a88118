id: loosening-test-removed-in-python
severity: warning
tags: [loosening]
message: A test was here.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: Python
files: ["{,**/}{test_*,test,tests}.py", "*_test.py"] # no other file's tests are collected
change: removed
rule:
  any:
    - {kind: function_definition, has: {field: name, regex: ^test}}
    - {kind: class_definition, has: {field: name, regex: ^Test}}
---
id: loosening-assertion-removed-in-python
severity: warning
tags: [loosening]
message: An assertion was here.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: Python
files: ["{,**/}{test,tests,testing}/**", "{,**/}{test*,conftest}.py", "*_test.py"]
change: removed
rule:
  any:
    - kind: assert_statement
    - {kind: call, has: {field: function, regex: '(^|\.)(assert[A-Z_]\w*|raises)$'}}
---
id: loosening-test-removed-in-typescript
severity: warning
tags: [loosening]
message: A test or an assertion was here.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: [JavaScript, TypeScript, Tsx]
files: ["{,**/}{test,tests,__tests__,spec,e2e}/**", "*.{test,spec,cy}.*"]
change: removed
rule:
  any:
    - {kind: call_expression, has: {field: function, regex: '^[xf]?(it|test)(\.(only|skip|todo|concurrent|serial|fixme|fails|failing|each[\s\S]*))*$'}}
    - {kind: expression_statement, regex: '^(await\s+)?(expect(\.soft|TypeOf)?\(|assert[.(])'}
---
id: loosening-test-removed-in-go
severity: warning
tags: [loosening]
message: A test or an assertion was here.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: Go
files: ["*_test.go"]
change: removed
rule:
  any:
    - {kind: function_declaration, has: {field: name, regex: '^(Test|Fuzz)'}}
    - {kind: call_expression, has: {field: function, regex: '^(t\.(Error|Fatal|Fail)\w*|(assert|require)\.\w+)$'}}
---
id: loosening-test-removed-in-rust
severity: warning
tags: [loosening]
message: A test or an assertion was here.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: Rust
change: removed
utils:
  test:
    kind: function_item
    follows: {kind: attribute_item, regex: '^#\[(\w+::)*(rs)?test\b', stopBy: {not: {kind: attribute_item}}}
rule:
  any:
    - matches: test
    - {kind: macro_invocation, regex: ^assert, inside: {matches: test, stopBy: end}}
---
id: loosening-test-skipped-in-python
severity: warning
tags: [loosening]
message: Fewer tests run.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: Python
change: {is: added, when: stop}
rule:
  any:
    - refers:
        - pytest.{skip,xfail,importorskip}
        - pytest.mark.{skip,skipif,xfail}
        - unittest.{skip,skipIf,skipUnless,expectedFailure,SkipTest}
    - {kind: attribute, regex: '^(self\.skipTest|pytest\.mark\.(skip|skipif|xfail))$'}
    - {kind: assignment, regex: '^(__test__\s*=\s*False|collect_ignore(_glob)?\s*=)'}
    - kind: return_statement
      precedes: {not: {kind: comment}, regex: \w, stopBy: end}
      inside: {inside: {kind: function_definition, has: {field: name, regex: ^test}}}
---
id: loosening-test-skipped-in-typescript
severity: warning
tags: [loosening]
message: Fewer tests run.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: [JavaScript, TypeScript, Tsx]
change: {is: added, when: stop}
rule:
  any:
    - kind: member_expression
      regex: '^((it|test|describe|suite|context)(\.\w+)?\.(only|skip|skipIf|runIf|todo|fixme|fails|failing)|(this|t|ctx)\.skip)$'
    - {kind: identifier, regex: '^([xf](it|describe)|xtest)$', inside: {kind: call_expression, field: function}}
    - kind: pair
      regex: '^(skip|only|todo):\s*true$'
      inside: {inside: {inside: {kind: call_expression, regex: '^(it|test|describe)\('}}}
    - kind: return_statement
      precedes: {kind: expression_statement, regex: 'expect|assert', stopBy: end}
      inside: {inside: {inside: {inside: {kind: call_expression, regex: '^(it|test)\('}}}}
---
id: loosening-test-skipped-in-go
severity: warning
tags: [loosening]
message: Fewer tests run.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: Go
files: ["*_test.go"]
change: {is: added, when: stop}
rule:
  any:
    - {kind: selector_expression, regex: '^(t|b|f|tb|s\.T\(\))\.Skip(f|Now)?$'}
    - {kind: comment, regex: '^//go:build\s+(ignore|never|skip|disabled?)\b'}
    - kind: return_statement
      precedes: {not: {kind: comment}, regex: \w, stopBy: end}
      inside: {inside: {inside: {kind: function_declaration, has: {field: name, regex: ^Test}}}}
---
id: loosening-test-skipped-in-rust
severity: warning
tags: [loosening]
message: Fewer tests run.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: Rust
change: {is: added, when: stop}
rule:
  kind: attribute
  regex: '^ignore\b|^cfg_attr\(.*,\s*ignore\b|^cfg\((any\(\)|false)\)'
---
id: loosening-assertion-void-in-python
severity: warning
tags: [loosening]
message: This can no longer fail.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: Python
change: {is: added, when: stop}
rule:
  any:
    - {kind: assert_statement, regex: '^assert\s+(True|[1-9]\d*|not\s+(False|None)|True\s+or\b.*|.*\bor\s+(True|1))\s*(,.*)?$'}
    - {kind: assert_statement, has: {any: [{pattern: $A == $A}, {pattern: $A is $A}], not: {has: {kind: call}}}}
    - pattern: self.assertEqual($A, $A)
    - pattern: self.assertTrue(True)
    - pattern: self.assertFalse(False)
    - kind: except_clause
      regex: '^except\s*(:|\(?(AssertionError|Exception|BaseException)\b)'
      not: {has: {any: [{kind: raise_statement}, {kind: assert_statement}, {kind: identifier, regex: ^fail}], stopBy: end}}
      follows: {kind: block, has: {kind: assert_statement, stopBy: end}, stopBy: end}
    - {kind: if_statement, regex: '^if (False|0):', has: {kind: assert_statement, stopBy: end}}
---
id: loosening-assertion-void-in-typescript
severity: warning
tags: [loosening]
message: This can no longer fail.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: [JavaScript, TypeScript, Tsx]
change: {is: added, when: stop}
rule:
  any:
    - {pattern: expect($A).$M($A), not: {has: {kind: arguments, has: {kind: call_expression, stopBy: end}}}}
    - pattern: assert.$M($A, $A)
    - {kind: call_expression, regex: '^(expect\((true|1)\)\.(toBeTruthy|toBeDefined)\(\)|assert(\.ok)?\((true|1)\))$'}
    - {kind: call_expression, regex: '^(expect|assert(\.ok)?)\([^()]*(\([^()]*\))?[^()]*\|\|\s*true\)$'}
    - kind: catch_clause
      not: {regex: 'expect|assert|throw|fail|done\('}
      follows: {kind: statement_block, regex: '\b(expect\(|assert[.(])'}
---
id: loosening-assertion-void-in-go
severity: warning
tags: [loosening]
message: This can no longer fail.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: Go
files: ["*_test.go"]
change: {is: added, when: stop}
rule:
  any:
    - {kind: call_expression, regex: '^(assert|require)\.(True\(t, true|False\(t, false|(Nil|NoError)\(t, nil)[,)]'}
    - pattern: {context: 'func f() { $P.Equal(t, $A, $A) }', selector: call_expression}
    - kind: if_statement
      regex: '\bt\.(Error|Fatal|Fail)'
      has: {field: condition, any: [{regex: '^false($|\s*&&)|&&\s*false$'}, {pattern: $A != $A}]}
---
id: loosening-assertion-void-in-rust
severity: warning
tags: [loosening]
message: This can no longer fail.
prompt: Undo this and meet the check, or tell the user why it must stay.
language: Rust
change: {is: added, when: stop}
rule:
  any:
    - {kind: macro_invocation, regex: '^assert!\((true\s*[,)|]|.*\|\|\s*true\s*\)$)'}
    - pattern: assert_eq!($A, $A)
    - {kind: attribute, regex: ^should_panic$}
