# Each `want` is what ast-grep 0.51.3 reports.

- name: a local util shares metavariables
  language: js
  rule: {rule: {pattern: '[$A, $B]', has: {matches: call}}, utils: {call: {pattern: f($A)}}}
  code: '[1, f(1)]; [2, f(1)]'
  want:
    - '[1, f(1)] | A=1 | B=f(1)'

- name: a util may call itself on another node
  language: js
  rule: {rule: {matches: deep}, utils: {deep: {any: [{kind: number}, {kind: array, has: {matches: deep}}]}}}
  code: '[[1]]; [a]'
  want:
    - '[[1]]'
    - '[1]'
    - '1'

- name: a global util keeps its metavariables to itself
  language: js
  utils:
    - {language: js, id: call, rule: {pattern: f($A)}, constraints: {A: {kind: number}}}
  rule: {rule: {pattern: '[$A, $B]', has: {matches: call}}}
  code: '[2, f(1)]; [a, f(a)]'
  want:
    - '[2, f(1)] | A=2 | B=f(1)'

- name: a local util hides a global one
  language: js
  utils:
    - {language: js, id: call, rule: {pattern: f($A)}, constraints: {A: {kind: number}}}
  rule: {rule: {matches: call}, utils: {call: {kind: string}}}
  code: 'f(1); "a"'
  want:
    - '"a"'

- name: an argument binds for its caller
  language: js
  utils:
    - {language: js, id: holding, arguments: [item], rule: {kind: array, has: {matches: item}}}
  rule: {rule: {matches: {holding: {item: {pattern: f($A)}}}}, fix: $A}
  code: '[f(1)]; [g(1)]'
  want:
    - '[f(1)] | A=1 | [f(1)] => 1'

- name: an argument binds first and is compared afterwards
  language: js
  utils:
    - {language: js, id: holding, arguments: [item], rule: {kind: array, has: {matches: item}}}
  rule: {rule: {pattern: 'f($A, $B)', has: {has: {matches: {holding: {item: {pattern: $A}}}}}}}
  code: 'f(1, [1, 2]); f(1, [2, 1])'
  want:
    - 'f(1, [1, 2]) | A=1 | B=[1, 2]'

- name: each use of an argument sees the others
  language: js
  utils:
    - {language: js, id: twice, arguments: [x], rule: {pattern: 'f($P, $Q)'}, constraints: {P: {matches: x}, Q: {matches: x}}}
  rule: {rule: {matches: {twice: {x: {pattern: $A}}}}}
  code: 'f(1, 2); f(1, 1)'
  want:
    - 'f(1, 1) | A=1'
