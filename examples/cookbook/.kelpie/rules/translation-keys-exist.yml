id: translation-keys-exist
language: [TypeScript, Tsx]
severity: error
message: Add the key $NAME to locales/en.json.
files: [src/**]
rule:
  kind: call_expression
  all:
    - has: {field: function, regex: ^t$}
    - has: {kind: arguments, has: {pattern: $NAME, nthChild: {position: 1, ofRule: {not: {kind: comment}}}}}
constraints:
  NAME: {any: [kind: string, regex: "^`[^`$]*`$"]}
missingFrom:
  files: locales/en.json
  language: Json
  rule: {kind: document > object > pair, has: {field: key, pattern: $NAME}}
