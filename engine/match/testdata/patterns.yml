# Each `want` is what ast-grep 0.51.3 reports.

- name: a metavariable is one named node
  language: js
  rule: {rule: {pattern: 'f($A)'}}
  code: 'f(); f(a); f(a,); f(a, b); f(/*c*/ a); g(a)'
  want:
    - 'f(a) | A=a'
    - 'f(a,) | A=a'
    - 'f(/*c*/ a) | A=a'

- name: two dollars take punctuation too
  language: js
  rule: {rule: {pattern: 'a + $$B'}}
  code: 'a + b; a - b'
  want:
    - 'a + b | B=b'

- name: two dollars match an operator
  language: js
  rule: {rule: {kind: binary_expression, has: {field: operator, pattern: $$OP}}}
  code: 'a + b; a < b'
  want:
    - 'a + b | OP=+'
    - 'a < b | OP=<'

- name: a name used twice is the same code
  language: js
  rule: {rule: {pattern: '$A == $A'}}
  code: 'a == a; a == b; f(x) == f( x ); ''a'' == "a"'
  want:
    - 'a == a | A=a'
    - 'f(x) == f( x ) | A=f( x )'

- name: an underscore binds nothing
  language: js
  rule: {rule: {pattern: 'f($_A, $_A)'}}
  code: 'f(a, b); f(a)'
  want:
    - 'f(a, b)'

- name: a list may be empty
  language: js
  rule: {rule: {pattern: 'f($$$A)'}}
  code: 'f(); f(a, b); f(a,)'
  want:
    - 'f() | A=[]'
    - 'f(a, b) | A=[a , b]'
    - 'f(a,) | A=[a ,]'

- name: a list ends at the first node that fits what follows
  language: js
  rule: {rule: {pattern: 'f($$$A, b, $$$C)'}}
  code: 'f(a, b, c); f(b, a); f(a, b, a, b); f(a)'
  want:
    - 'f(a, b, c) | A=[a] | C=[c]'
    - 'f(b, a) | A=[] | C=[a]'
    - 'f(a, b, a, b) | A=[a] | C=[a , b]'

- name: a list never backtracks
  language: js
  rule: {rule: {pattern: 'f($$$A, $B)'}}
  code: 'f(a); f(a, b)'
  want:
    - 'f(a) | A=[] | B=a'

- name: a list before a list takes one node
  language: js
  rule: {rule: {pattern: "{$$$A\n$$$B}"}}
  code: "{a; b; c}\n{}"
  want:
    - '{a; b; c} | A=[a;] | B=[b; c]'

- name: a list used twice ignores its punctuation
  language: js
  rule: {rule: {pattern: 'f($$$A) + g($$$A)'}}
  code: 'f(a, b) + g(a, b,); f(a) + g(b); f() + g()'
  want:
    - 'f(a, b) + g(a, b,) | A=[a , b ,]'
    - 'f() + g() | A=[]'

- name: code may go on after the pattern
  language: js
  rule: {rule: {pattern: 'if ($A) $B'}}
  code: 'if (a) b; else c;'
  want:
    - 'if (a) b; else c; | A=a | B=b;'

- name: a name is matched whole
  language: js
  rule: {rule: {pattern: 'log($A)'}}
  code: 'log(1); dialog(2); logs(3); a.log(4); "log(5)"'
  want:
    - 'log(1) | A=1'

- name: a lower-case dollar name is code
  language: js
  rule: {rule: {pattern: '$el.hide()'}}
  code: '$el.hide(); el.hide()'
  want:
    - '$el.hide()'

- name: strictness cst
  language: js
  rule: {rule: {pattern: {context: 'f(a)', strictness: cst}}}
  code: 'f(a); f(a,); f(/*c*/ a); f(b); g(a, b)'
  want:
    - 'f(a)'

- name: strictness smart
  language: js
  rule: {rule: {pattern: {context: 'f(a)', strictness: smart}}}
  code: 'f(a); f(a,); f(/*c*/ a); f(b); g(a, b)'
  want:
    - 'f(a)'
    - 'f(a,)'
    - 'f(/*c*/ a)'

- name: strictness ast
  language: js
  rule: {rule: {pattern: {context: 'f(a)', strictness: ast}}}
  code: 'f(a); f(a,); f(/*c*/ a); f(b); g(a, b)'
  want:
    - 'f(a)'
    - 'f(a,)'

- name: strictness relaxed
  language: js
  rule: {rule: {pattern: {context: 'f(a)', strictness: relaxed}}}
  code: 'f(a); f(a,); f(/*c*/ a); f(b); g(a, b)'
  want:
    - 'f(a)'
    - 'f(a,)'
    - 'f(/*c*/ a)'

- name: strictness signature
  language: js
  rule: {rule: {pattern: {context: 'f(a)', strictness: signature}}}
  code: 'f(a); f(a,); f(/*c*/ a); f(b); g(a, b)'
  want:
    - 'f(a)'
    - 'f(a,)'
    - 'f(/*c*/ a)'
    - 'f(b)'

- name: strictness ast ignores keywords and quotes
  language: js
  rule: {rule: {pattern: {context: 'let $A = "x"', strictness: ast}}}
  code: 'const a = ''x''; let b = ''y'''
  want:
    - 'const a = ''x''; | A=a'

- name: strictness template ignores kinds
  language: js
  rule: {rule: {kind: 'identifier, property_identifier', pattern: {context: a, strictness: template}}}
  code: 'a.a; b'
  want:
    - 'a'
    - 'a'

- name: a selector picks a part of its context
  language: js
  rule: {rule: {pattern: {context: 'class C { $F = $V }', selector: field_definition}}}
  code: 'class A { x = 1; m() { y = 2 } }'
  want:
    - 'x = 1 | F=x | V=1'

- name: a selector on a metavariable keeps its kind
  language: js
  rule: {rule: {pattern: {context: 'class C { $F }', selector: field_definition}}}
  code: 'class A { x = 1; m() {} }'
  want:
    - 'x = 1 | F=x = 1'

- name: a lone metavariable matches a comment
  language: js
  rule: {rule: {kind: comment, pattern: $A}}
  code: '// c'
  want:
    - '// c | A=// c'
