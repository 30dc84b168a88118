# Each `want` is what ast-grep 0.51.3 reports.

- name: a message takes metavariables and drops unknown ones
  language: js
  rule: {rule: {pattern: 'f($A, $$$B)'}, message: '$A, $$$B, $B, $C, $a, $1, $$$$B'}
  code: 'f(x, y, z)'
  want:
    - 'f(x, y, z) | A=x | B=[y , z] | says x, y, z, , , $a, $1, $y, z'

- name: a fix keeps the indentation of the match
  language: js
  rule: {rule: {pattern: f($A)}, fix: "g(\n  $A\n)"}
  code: "if (x) {\n    f(function () {\n      a;\n    });\n}"
  want:
    - "f(function () {\n      a;\n    }) | A=function () {\n      a;\n    } | f(function () {\n      a;\n    }) => g(\n      function () {\n        a;\n      }\n    )"

- name: a transformed value is indented like a node
  language: js
  rule: {rule: {pattern: f($A)}, transform: {T: "replace($A, replace=a, by=b)"}, fix: "g(\n  $T)"}
  code: "if (x) {\n    f(function () {\n      a;\n    });\n}"
  want:
    - "f(function () {\n      a;\n    }) | A=function () {\n      a;\n    } | T=function () {\n  b;\n} | f(function () {\n      a;\n    }) => g(\n      function () {\n        b;\n      })"

- name: a tab is not indentation
  language: js
  rule: {rule: {pattern: f($A)}, fix: "g(\n  $A)"}
  code: "\tf([\n\t\t1])"
  want:
    - "f([\n\t\t1]) | A=[\n\t\t1] | f([\n\t\t1]) => g(\n  [\n  \t\t1])"

- name: expandEnd takes the comma
  language: js
  rule: {rule: {kind: pair, regex: ^debug}, fix: {template: '', expandEnd: {regex: ','}}}
  code: 'f({debug: true, n: 1}); f({debug: 1})'
  want:
    - 'debug: true | debug: true, => '
    - 'debug: 1 | debug: 1 => '

- name: expandStart may go far
  language: js
  rule: {rule: {kind: string}, fix: {template: x, expandStart: {kind: number, stopBy: end}}}
  code: '[0, 1, a, "s"]'
  want:
    - '"s" | 1, a, "s" => x'

- name: the first of several fixes is the default
  language: js
  rule: {rule: {kind: number}, fix: [{title: a, template: one}, {title: b, template: two}]}
  code: '1'
  want:
    - '1 | 1 => one'

- name: substring counts characters
  language: js
  rule: {rule: {pattern: f($A)}, transform: {U: 'substring($T, startChar=-2)', T: {substring: {source: $A, startChar: 1, endChar: -1}}}}
  code: 'f("héllé")'
  want:
    - 'f("héllé") | A="héllé" | T=héllé | U=lé'

- name: replace fills in groups
  language: js
  rule: {rule: {pattern: f($A)}, transform: {T: {replace: {source: $A, replace: '(?<first>\w)(\w*)\b', by: '$2${first}$$'}}}}
  code: 'f("ab cd"); f("éa bé")'
  want:
    - 'f("ab cd") | A="ab cd" | T="ba$ dc$"'
    - 'f("éa bé") | A="éa bé" | T="aé$ éb$"'

- name: a quoted argument may hold a comma
  language: js
  rule: {rule: {pattern: f($A)}, transform: {T: "replace($A, replace='o{1,2}', by=', ')"}}
  code: 'f(food)'
  want:
    - 'f(food) | A=food | T=f, d'

- name: a transform of nothing is empty
  language: js
  rule: {rule: {pattern: f($$$A)}, transform: {T: 'replace($$$A, replace=^, by=x)'}}
  code: 'f(); f(a)'
  want:
    - 'f() | A=[] | T='
    - 'f(a) | A=[a] | T=xa'

- name: convert to lowerCase
  language: js
  rule: {rule: {kind: string_fragment, pattern: $A}, transform: {T: 'convert($A, toCase=lowerCase)'}}
  code: '["XMLHttpRequest", "foo_bar-baz.q/a b", "a1B2c", "ÉcoleÉté", "FOO_BAR", "ßa"]'
  want:
    - 'XMLHttpRequest | A=XMLHttpRequest | T=xmlhttprequest'
    - 'foo_bar-baz.q/a b | A=foo_bar-baz.q/a b | T=foo_bar-baz.q/a b'
    - 'a1B2c | A=a1B2c | T=a1b2c'
    - 'ÉcoleÉté | A=ÉcoleÉté | T=écoleété'
    - 'FOO_BAR | A=FOO_BAR | T=foo_bar'
    - 'ßa | A=ßa | T=ßa'

- name: convert to upperCase
  language: js
  rule: {rule: {kind: string_fragment, pattern: $A}, transform: {T: 'convert($A, toCase=upperCase)'}}
  code: '["XMLHttpRequest", "foo_bar-baz.q/a b", "a1B2c", "ÉcoleÉté", "FOO_BAR", "ßa"]'
  want:
    - 'XMLHttpRequest | A=XMLHttpRequest | T=XMLHTTPREQUEST'
    - 'foo_bar-baz.q/a b | A=foo_bar-baz.q/a b | T=FOO_BAR-BAZ.Q/A B'
    - 'a1B2c | A=a1B2c | T=A1B2C'
    - 'ÉcoleÉté | A=ÉcoleÉté | T=ÉCOLEÉTÉ'
    - 'FOO_BAR | A=FOO_BAR | T=FOO_BAR'
    - 'ßa | A=ßa | T=SSA'

- name: convert to capitalize
  language: js
  rule: {rule: {kind: string_fragment, pattern: $A}, transform: {T: 'convert($A, toCase=capitalize)'}}
  code: '["XMLHttpRequest", "foo_bar-baz.q/a b", "a1B2c", "ÉcoleÉté", "FOO_BAR", "ßa"]'
  want:
    - 'XMLHttpRequest | A=XMLHttpRequest | T=XMLHttpRequest'
    - 'foo_bar-baz.q/a b | A=foo_bar-baz.q/a b | T=Foo_bar-baz.q/a b'
    - 'a1B2c | A=a1B2c | T=A1B2c'
    - 'ÉcoleÉté | A=ÉcoleÉté | T=ÉcoleÉté'
    - 'FOO_BAR | A=FOO_BAR | T=FOO_BAR'
    - 'ßa | A=ßa | T=SSa'

- name: convert to camelCase
  language: js
  rule: {rule: {kind: string_fragment, pattern: $A}, transform: {T: 'convert($A, toCase=camelCase)'}}
  code: '["XMLHttpRequest", "foo_bar-baz.q/a b", "a1B2c", "ÉcoleÉté", "FOO_BAR", "ßa"]'
  want:
    - 'XMLHttpRequest | A=XMLHttpRequest | T=xmlHttpRequest'
    - 'foo_bar-baz.q/a b | A=foo_bar-baz.q/a b | T=fooBarBazQAB'
    - 'a1B2c | A=a1B2c | T=a1b2c'
    - 'ÉcoleÉté | A=ÉcoleÉté | T=écoleÉté'
    - 'FOO_BAR | A=FOO_BAR | T=fooBAR'
    - 'ßa | A=ßa | T=ßa'

- name: convert to snakeCase
  language: js
  rule: {rule: {kind: string_fragment, pattern: $A}, transform: {T: 'convert($A, toCase=snakeCase)'}}
  code: '["XMLHttpRequest", "foo_bar-baz.q/a b", "a1B2c", "ÉcoleÉté", "FOO_BAR", "ßa"]'
  want:
    - 'XMLHttpRequest | A=XMLHttpRequest | T=xml_http_request'
    - 'foo_bar-baz.q/a b | A=foo_bar-baz.q/a b | T=foo_bar_baz_q_a_b'
    - 'a1B2c | A=a1B2c | T=a1b_2c'
    - 'ÉcoleÉté | A=ÉcoleÉté | T=école_été'
    - 'FOO_BAR | A=FOO_BAR | T=foo_bar'
    - 'ßa | A=ßa | T=ßa'

- name: convert to kebabCase
  language: js
  rule: {rule: {kind: string_fragment, pattern: $A}, transform: {T: 'convert($A, toCase=kebabCase)'}}
  code: '["XMLHttpRequest", "foo_bar-baz.q/a b", "a1B2c", "ÉcoleÉté", "FOO_BAR", "ßa"]'
  want:
    - 'XMLHttpRequest | A=XMLHttpRequest | T=xml-http-request'
    - 'foo_bar-baz.q/a b | A=foo_bar-baz.q/a b | T=foo-bar-baz-q-a-b'
    - 'a1B2c | A=a1B2c | T=a1b-2c'
    - 'ÉcoleÉté | A=ÉcoleÉté | T=école-été'
    - 'FOO_BAR | A=FOO_BAR | T=foo-bar'
    - 'ßa | A=ßa | T=ßa'

- name: convert to pascalCase
  language: js
  rule: {rule: {kind: string_fragment, pattern: $A}, transform: {T: 'convert($A, toCase=pascalCase)'}}
  code: '["XMLHttpRequest", "foo_bar-baz.q/a b", "a1B2c", "ÉcoleÉté", "FOO_BAR", "ßa"]'
  want:
    - 'XMLHttpRequest | A=XMLHttpRequest | T=XMLHttpRequest'
    - 'foo_bar-baz.q/a b | A=foo_bar-baz.q/a b | T=FooBarBazQAB'
    - 'a1B2c | A=a1B2c | T=A1B2c'
    - 'ÉcoleÉté | A=ÉcoleÉté | T=ÉcoleÉté'
    - 'FOO_BAR | A=FOO_BAR | T=FOOBAR'
    - 'ßa | A=ßa | T=SSa'

- name: convert splits only where it is told
  language: js
  rule: {rule: {kind: string_fragment, pattern: $A}, transform: {T: 'convert($A, toCase=kebabCase, separatedBy=[underscore, dot])'}}
  code: '"a_bC.d e"'
  want:
    - 'a_bC.d e | A=a_bC.d e | T=a-bc-d e'

- name: rewrite edits in place
  language: js
  rule: {rule: {pattern: f($$$A)}, rewriters: [{id: number, rule: {kind: number, pattern: $N}, fix: '<$N>'}], transform: {T: 'rewrite($$$A, rewriters=[number])'}}
  code: 'f(1, [2, x])'
  want:
    - 'f(1, [2, x]) | A=[1 , [2, x]] | T=<1>, [<2>, x]'

- name: joinBy keeps only the edits
  language: js
  rule: {rule: {pattern: f($$$A)}, rewriters: [{id: number, rule: {kind: number, pattern: $N}, fix: '<$N>'}], transform: {T: {rewrite: {source: $$$A, rewriters: [number], joinBy: +}}}}
  code: 'f(1, [2, x])'
  want:
    - 'f(1, [2, x]) | A=[1 , [2, x]] | T=<1>+<2>'

- name: a rewriter may call itself
  language: js
  rule: {rule: {pattern: f($A)}, rewriters: [{id: list, rule: {pattern: '[$I]'}, transform: {J: 'rewrite($I, rewriters=[list])'}, fix: ($J)}], transform: {T: 'rewrite($A, rewriters=[list])'}}
  code: 'f([[[1]]])'
  want:
    - 'f([[[1]]]) | A=[[[1]]] | T=(((1)))'

- name: a rewriter sees the metavariables of its rule
  language: js
  rule: {rule: {pattern: $F($$$A)}, rewriters: [{id: self, rule: {pattern: $F}, fix: this.$F}], transform: {T: 'rewrite($$$A, rewriters=[self])'}}
  code: 'f(g, f)'
  want:
    - 'f(g, f) | A=[g , f] | F=f | T=g, this.f'
