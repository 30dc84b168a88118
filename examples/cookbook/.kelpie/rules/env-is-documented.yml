id: env-is-documented
language: TypeScript
severity: error
message: Give $NAME a line in .env.example.
files: [src/**]
rule:
  any: [pattern: process.env.$NAME, pattern: "process.env?.$NAME", pattern: "process.env[$NAME]"]
  not: {inside: {kind: assignment_expression, field: left}}
constraints:
  NAME: {any: [kind: property_identifier, kind: string, regex: "^`\\w+`$"]}
missingFrom:
  files: .env.example
  text: ^(?<NAME>[^\s=]+)=
