# golangci-lint holds the finer layers, and the tests too.
id: rules-lie-lowest
language: Go
severity: error
files: [rules/**]
message: Imports run from cmd to lsp to engine to rules.
rule: {imports: [kelpie/engine*, kelpie/lsp*, kelpie/cmd/*]}
---
id: engine-knows-no-door
language: Go
severity: error
files: [engine/**]
message: Imports run from cmd to lsp to engine to rules.
rule: {imports: [kelpie/lsp*, kelpie/cmd/*, go.lsp.dev/*]}
---
id: server-knows-no-command
language: Go
severity: error
files: [lsp/**]
message: Imports run from cmd to lsp to engine to rules.
rule: {imports: kelpie/cmd/*}
