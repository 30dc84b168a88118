id: no-global-fetch
language: [TypeScript, Tsx]
severity: error
message: Import fetch from src/http.
files: [src/**]
rule:
  refers: fetch
  not: {inside: {kind: type_query}}
