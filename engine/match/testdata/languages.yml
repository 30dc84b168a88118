# Each `want` is what ast-grep 0.51.3 reports.

- name: Bash
  language: bash
  rule: {rule: {pattern: 'curl $$$A | sh'}}
  code: "curl -s x | sh\ncurl x | wc"
  want:
    - 'curl -s x | sh | A=[-s x]'

- name: Bash calls $0 a plain variable
  language: bash
  rule: {rule: {kind: variable_name}}
  code: 'echo $0 $@'
  want:
    - '0'

- name: C
  language: c
  rule: {rule: {pattern: 'int $F($$$A) { $$$B }'}}
  code: 'int f(int a) { return a; }'
  want:
    - 'int f(int a) { return a; } | A=[int a] | B=[return a;] | F=f'

- name: C++
  language: cpp
  rule: {rule: {pattern: 'auto $B = std::move($A);'}}
  code: 'auto b = std::move(a);'
  want:
    - 'auto b = std::move(a); | A=a | B=b'

- name: C#
  language: cs
  rule: {rule: {pattern: 'Console.WriteLine($A)'}}
  code: 'class C { void M() { Console.WriteLine("x"); } }'
  want:
    - 'Console.WriteLine("x") | A="x"'

- name: CSS
  language: css
  rule: {rule: {pattern: 'a { color: $V }'}}
  code: 'a { color: red }'
  want:
    - 'a { color: red } | V=red'

- name: CSS has content in strings and class names
  language: css
  rule: {rule: {kind: "string_content, identifier"}}
  code: '.a { b: "c" }'
  want:
    - 'a'
    - 'c'

- name: Elixir
  language: ex
  rule: {rule: {pattern: 'IO.inspect($A)'}}
  code: 'IO.inspect(x)'
  want:
    - 'IO.inspect(x) | A=x'

- name: Go
  language: go
  rule: {rule: {pattern: 'if $E != nil { return $$$R }'}}
  code: "package p\nfunc f() {\n\tif err != nil {\n\t\treturn nil, err\n\t}\n}"
  want:
    - "if err != nil {\n\t\treturn nil, err\n\t} | E=err | R=[nil, err]"

- name: Go has statement lists
  language: go
  rule: {rule: {kind: statement_list > defer_statement}}
  code: "package p\nfunc f() { defer g() }"
  want:
    - 'defer g()'

- name: Go has content in strings
  language: go
  rule: {rule: {kind: "interpreted_string_literal_content, raw_string_literal_content"}}
  code: "package p\nvar a = \"x\\ny\" + `z`"
  want:
    - 'x'
    - 'y'
    - 'z'

- name: Go has keys and values
  language: go
  rule: {rule: {kind: keyed_element, has: {field: value, pattern: $V}}}
  code: "package p\nvar a = T{k: 1}"
  want:
    - 'k: 1 | V=1'

- name: HCL
  language: hcl
  rule: {rule: {pattern: 'acl = $V'}}
  code: "resource \"a\" \"b\" {\n  acl = \"public\"\n}"
  want:
    - 'acl = "public" | V="public"'

- name: HTML
  language: html
  rule: {rule: {pattern: '<a href="$U">$$$T</a>'}}
  code: '<p><a href="x">y</a></p>'
  want:
    - '<a href="x">y</a> | T=[y] | U=x'

- name: Java
  language: java
  rule: {rule: {pattern: 'System.out.println($A)'}}
  code: 'class C { void m() { System.out.println(1); } }'
  want:
    - 'System.out.println(1) | A=1'

- name: JavaScript has bare loop conditions
  language: js
  rule: {rule: {kind: for_statement, has: {field: condition, pattern: $A < $B}}}
  code: 'for (i = 0; i < n; i++) {}'
  want:
    - 'for (i = 0; i < n; i++) {} | A=i | B=n'

- name: JSON
  language: json
  rule: {rule: {pattern: {context: '{"version": "$V"}', selector: pair}}}
  code: '{"a": {"version": "1.0", "n": "\n"}, /* c */ "b": [1.5e3, true, null]}'
  want:
    - '"version": "1.0" | V=1.0'

- name: Kotlin has null literals and conditions
  language: kt
  rule: {rule: {kind: if_expression, has: {field: condition, has: {kind: null_literal}}}}
  code: 'fun f(a: Int?) { if (a == null) g() }'
  want:
    - 'if (a == null) g()'

- name: Lua
  language: lua
  rule: {rule: {pattern: 'ngx.log($L, $A .. $B)'}}
  code: "local function f(x)\n  ngx.log(ngx.ERR, \"a\" .. x) --[==[ ]] ]==]\nend"
  want:
    - 'ngx.log(ngx.ERR, "a" .. x) | A="a" | B=x | L=ngx.ERR'

- name: Lua has long strings
  language: lua
  rule: {rule: {kind: string_content}}
  code: 's = [=[a]]b]=] .. "c\n"'
  want:
    - 'a]]b'
    - 'c\n'

- name: Markdown
  language: md
  rule: {rule: {kind: atx_heading > inline}}
  code: "# Title\n\ntext\n"
  want:
    - 'Title'

- name: PHP
  language: php
  rule: {rule: {pattern: 'var_dump($A)'}}
  code: '<?php var_dump($x);'
  want:
    - 'var_dump($x) | A=$x'

- name: Python
  language: py
  rule: {rule: {pattern: 'print($$$A)'}}
  code: "def f():\n    print(a, end=\"\")"
  want:
    - 'print(a, end="") | A=[a , end=""]'

- name: Python reads a lone except
  language: py
  rule: {rule: {kind: except_clause, pattern: "except:\n  $$$"}}
  code: "try: a\nexcept E: b\nexcept: c"
  want:
    - 'except: c'

- name: Python reads a lone try
  language: py
  rule: {rule: {pattern: "try:\n  $$$B"}}
  code: "try:\n  a\nexcept E:\n  b"
  want:
    - "try:\n  a\nexcept E:\n  b | B=[a except E:\n  b]"

- name: Go indexes where the grammar sees generics
  language: go
  rule: {rule: {pattern: {context: 'var _ = $M[$K]', selector: index_expression}}}
  code: 'var _ = seen[p.keys[i]] + handlers[name](x, y) + Map[K, V](m) + Of[pkg.T]()'
  want:
    - 'seen[p.keys[i]] | K=p.keys[i] | M=seen'
    - 'p.keys[i] | K=i | M=p.keys'
    - 'handlers[name] | K=name | M=handlers'

- name: PHP reads a throw with no semicolon
  language: php
  rule: {rule: {pattern: 'throw new $E($$$)'}}
  code: '<?php throw new Fault(1);'
  want:
    - 'throw new Fault(1) | E=Fault'

- name: C++ reads a lone qualified name as a type
  language: cpp
  rule: {rule: {pattern: 'net::Socket'}}
  code: 'void f(net::Socket s);'
  want:
    - 'net::Socket'

- name: Kotlin's call takes in its trailing lambda
  language: kotlin
  rule: {rule: {kind: call_expression}}
  code: 'val x = run(a) { f(b) { c } }.g { d } { e }'
  want:
    - 'run(a) { f(b) { c } }.g { d } { e }'
    - 'run(a) { f(b) { c } }.g { d }'
    - 'run(a) { f(b) { c } }'
    - 'f(b) { c }'

- name: Kotlin's imports leave out the comment after them
  language: kotlin
  rule: {rule: {any: [{kind: package_header}, {kind: import_header}, {kind: multiline_comment, inside: {kind: source_file}}]}}
  code: "package p\n\nimport a.b;\n\n/** Doc. */\nclass C"
  want:
    - 'package p'
    - 'import a.b;'
    - '/** Doc. */'

- name: Ruby
  language: rb
  rule: {rule: {pattern: '$A.each { |$V| $$$B }'}}
  code: 'xs.each { |x| p x }'
  want:
    - 'xs.each { |x| p x } | A=xs | B=[p x] | V=x'

- name: Rust
  language: rs
  rule: {rule: {pattern: '$A.unwrap()'}}
  code: 'fn f<T>() { let a = g().unwrap(); }'
  want:
    - 'g().unwrap() | A=g()'

- name: Scala
  language: scala
  rule: {rule: {pattern: 'println($A)'}}
  code: 'object O { println(1) }'
  want:
    - 'println(1) | A=1'

- name: Swift
  language: swift
  rule: {rule: {pattern: 'print($A)'}}
  code: 'print(nil)'
  want:
    - 'print(nil) | A=nil'

- name: TSX
  language: tsx
  rule: {rule: {pattern: '<div>{$A}</div>'}}
  code: 'const a = <div>{b}</div>'
  want:
    - '<div>{b}</div> | A=b'

- name: TypeScript
  language: ts
  rule: {rule: {pattern: '$A as any'}}
  code: 'f(a as any)'
  want:
    - 'a as any | A=a'

- name: YAML
  language: yaml
  rule: {rule: {pattern: 'image: $I'}}
  code: "a:\n  image: x:latest"
  want:
    - 'image: x:latest | I=x:latest'
