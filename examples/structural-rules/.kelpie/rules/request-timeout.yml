id: request-timeout
language: Python
severity: warning
message: A request without a timeout can hang for ever.
prompt: Give requests.$METHOD a timeout in seconds.
rule:
  pattern: requests.$METHOD($$$)
  not:
    has:
      field: arguments
      has: {kind: keyword_argument, has: {field: name, regex: ^timeout$}}
constraints:
  METHOD: {regex: ^(get|post|put|patch|delete|head)$}
