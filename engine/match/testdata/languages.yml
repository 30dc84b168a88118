# Each `want` is what ast-grep 0.51.1 reports.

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
