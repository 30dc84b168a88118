id: keep-tests
language: Python
severity: error
message: Keep each test in its file, under its name.
files: [tests/**]
change: [removed, renamed, moved]
rule:
  kind: function_definition
  has: {field: name, regex: ^test_}
