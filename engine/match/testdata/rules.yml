# Each `want` is what ast-grep 0.51.3 reports.

- name: a regex reads the whole node
  language: js
  rule: {rule: {kind: array, regex: "1, b"}}
  code: '[a, 1, b, 2, c]; [1]'
  want:
    - '[a, 1, b, 2, c]'

- name: a range counts characters
  language: js
  rule: {rule: {kind: number, range: {start: {line: 0, column: 4}, end: {line: 0, column: 5}}}}
  code: '"é";1;2'
  want:
    - '1'

- name: nthChild counts named siblings
  language: js
  rule: {rule: {kind: number, nthChild: 2}}
  code: '[a, 1, b, 2, c]'
  want:
    - '1'

- name: nthChild takes a formula
  language: js
  rule: {rule: {kind: identifier, nthChild: -n + 3}}
  code: '[a, 1, b, 2, c]'
  want:
    - 'a'
    - 'b'

- name: nthChild counts from the end
  language: js
  rule: {rule: {kind: number, nthChild: {position: 2n, reverse: true}}}
  code: '[a, 1, b, 2, c]'
  want:
    - '1'
    - '2'

- name: nthChild counts only what ofRule matches
  language: js
  rule: {rule: {kind: number, nthChild: {position: 2, ofRule: {kind: number, pattern: $N}}}}
  code: '[a, 1, b, 2, c]'
  want:
    - '2 | N=2'

- name: follows looks at the very next node
  language: js
  rule: {rule: {kind: identifier, follows: {regex: ","}}}
  code: '[a, 1, b, 2, c]'
  labels: true
  want:
    - 'b | primary b | secondary ,'
    - 'c | primary c | secondary ,'

- name: precedes with stopBy end finds the nearest
  language: js
  rule: {rule: {kind: number, precedes: {kind: identifier, pattern: $A, stopBy: end}}}
  code: '[a, 1, b, 2, c]'
  want:
    - '1 | A=b'
    - '2 | A=c'

- name: the stopBy node is itself looked at
  language: js
  rule: {rule: {kind: number, inside: {kind: array, stopBy: {kind: "array, arguments"}}}}
  code: '[(1)]; [f(2)]'
  want:
    - '1'

- name: has does not go into a stopBy node
  language: js
  rule: {rule: {kind: array, has: {kind: number, pattern: $N, stopBy: {kind: arguments}}}}
  code: '[f(1), (2)]; [f(3)]'
  want:
    - '[f(1), (2)] | N=2'

- name: a stopBy rule has its own metavariables
  language: js
  rule: {rule: {kind: number, pattern: $A, inside: {kind: program, stopBy: {pattern: f($A)}}}}
  code: 'f([1]); g([2])'
  want:
    - '2 | A=2'

- name: has with a field starts at that child
  language: js
  rule: {rule: {kind: call_expression, has: {field: function, kind: identifier, pattern: $A, stopBy: end}}}
  code: 'f(a); g.h(b); 1(c)'
  want:
    - 'f(a) | A=f'
    - 'g.h(b) | A=g'

- name: has with a field and a stopBy rule goes one level in
  language: js
  rule: {rule: {kind: call_expression, has: {field: function, kind: identifier, stopBy: {kind: array}}}}
  code: 'g.h(); i.j.k()'
  want:
    - 'g.h()'

- name: inside with a field checks the way up
  language: js
  rule: {rule: {kind: identifier, inside: {field: function, kind: call_expression, stopBy: end}}}
  code: 'f(a); g.h(b)'
  want:
    - 'f'
    - 'g'

- name: only the first child of a field counts
  language: py
  rule: {rule: {kind: dotted_name, inside: {field: name, kind: import_from_statement}}}
  code: 'from x import a, b'
  want:
    - 'a'

- name: all binds before has
  language: js
  rule: {rule: {kind: array, has: {pattern: f($A)}, all: [{has: {pattern: g($A)}}]}}
  code: '[f(a), f(b), g(b)]; [f(a), g(b), g(a)]'
  labels: true
  want:
    - '[f(a), f(b), g(b)] | A=b | primary [f(a), f(b), g(b)] | secondary g(b) | secondary f(b)'

- name: a failed branch binds nothing
  language: js
  rule: {rule: {kind: array, has: {any: [{pattern: '[$A, 2]'}, {pattern: '[1, $A]'}]}}}
  code: '[[1, b]]'
  want:
    - '[[1, b]] | A=b'

- name: not sees what is bound
  language: js
  rule: {rule: {pattern: '$A + $B', not: {has: {field: right, pattern: $A}}}}
  code: 'a + a; a + b'
  want:
    - 'a + b | A=a | B=b'

- name: a relation of a relation labels the far end
  language: js
  rule: {rule: {kind: number, inside: {inside: {kind: call_expression}}}}
  code: 'f(1)'
  labels: true
  want:
    - '1 | primary 1 | secondary f(1) | secondary f(1)'

- name: a constraint tests and binds
  language: js
  rule: {rule: {pattern: f($A)}, constraints: {A: {pattern: g($B)}, B: {regex: z}}}
  code: 'f(g(x)); f(h(x))'
  want:
    - 'f(g(x)) | A=g(x) | B=x'

- name: a constraint on what is not bound holds
  language: js
  rule: {rule: {any: [{pattern: f($A)}, {pattern: g($B)}]}, constraints: {A: {regex: ^xyz$}}}
  code: 'f(a); g(b)'
  want:
    - 'g(b) | B=b'

- name: labels replace the default ones
  language: js
  rule: {rule: {pattern: 'f($A, $$$B)'}, labels: {B: {style: secondary}}}
  code: 'f(x, y, z); f(x,)'
  labels: true
  want:
    - 'f(x, y, z) | A=x | B=[y , z] | secondary y, z'
    - 'f(x,) | A=x | B=[]'

- name: keys that ast-grep ignores are ignored
  language: js
  rule: {rule: {kind: number, inside: {kind: array, parent: x}, nthChild: {position: 2, ofKind: x}}}
  code: '[a, 1, b, 2, c]'
  want:
    - '1'

- name: selector arguments > identifier
  language: js
  rule: {rule: {kind: 'arguments > identifier'}}
  code: 'f(a, 1, b, 2); g(x.y); [3]'
  want:
    - 'a'
    - 'b'

- name: selector arguments identifier
  language: js
  rule: {rule: {kind: 'arguments identifier'}}
  code: 'f(a, 1, b, 2); g(x.y); [3]'
  want:
    - 'a'
    - 'b'
    - 'x'

- name: selector identifier ~ number
  language: js
  rule: {rule: {kind: 'identifier ~ number'}}
  code: 'f(a, 1, b, 2); g(x.y); [3]'
  want:
    - '1'
    - '2'

- name: selector array property_identifier
  language: js
  rule: {rule: {kind: 'array, property_identifier'}}
  code: 'f(a, 1, b, 2); g(x.y); [3]'
  want:
    - 'y'
    - '[3]'

- name: selector call_expression has(> arguments has(number))
  language: js
  rule: {rule: {kind: 'call_expression:has(> arguments:has(number))'}}
  code: 'f(a, 1, b, 2); g(x.y); [3]'
  want:
    - 'f(a, 1, b, 2)'

- name: selector identifier not(arguments > identifier)
  language: js
  rule: {rule: {kind: 'identifier:not(arguments > identifier)'}}
  code: 'f(a, 1, b, 2); g(x.y); [3]'
  want:
    - 'f'
    - 'g'
    - 'x'

- name: selector  is(array arguments) > number
  language: js
  rule: {rule: {kind: ':is(array, arguments) > number'}}
  code: 'f(a, 1, b, 2); g(x.y); [3]'
  want:
    - '1'
    - '2'
    - '3'

- name: selector number nth-child(2 of number)
  language: js
  rule: {rule: {kind: 'number:nth-child(2 of number)'}}
  code: 'f(a, 1, b, 2); g(x.y); [3]'
  want:
    - '2'

- name: selector number nth-last-child(1)
  language: js
  rule: {rule: {kind: 'number:nth-last-child(1)'}}
  code: 'f(a, 1, b, 2); g(x.y); [3]'
  want:
    - '2'
    - '3'

- name: selector for the next sibling
  language: js
  rule: {rule: {kind: comment + number}}
  code: '[1, /*c*/ 2]'
  want:
    - '2'
