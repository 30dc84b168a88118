id: request-timeout
language: Python
severity: warning
message: A request without a timeout can hang for ever.
prompt: Give $METHOD a timeout in seconds.
rule:
  calls: requests.{get,post,put,patch,delete,head}
  pattern: $METHOD($$$)
  not:
    has:
      field: arguments
      has: {kind: keyword_argument, has: {field: name, regex: ^timeout$}}
