id: stable-signatures
language: Go
severity: error
message: Others call this function. Leave its signature, and add a new one.
files: [sdk/**]
ignores: ["*_test.go"]
change: {is: [removed, renamed, moved, altered], apartFrom: body}
rule:
  kind: function_declaration
  has: {field: name, regex: '^\p{Lu}'}
